"""Why a corpus's scores may look better than they are."""

from coffee.corpus import Corpus, fingerprint
from coffee.model.card import Card


def caveats(corpus: Corpus, card: Card) -> list[str]:
    identity, found = fingerprint(corpus), []
    if corpus.name in ("demo", "written"):
        found.append("This corpus is model-written and model-labelled, so scores on it are optimistic.")
    if any(source["fingerprint"] == identity for source in card.training["trained_on"]):
        found.append("The model was trained on this corpus, so these scores say nothing about new dialogue.")
    elif card.training["chosen_on"]["fingerprint"] == identity:
        found.append("The model was chosen and calibrated on this corpus, so these scores are a little optimistic.")
    return found
