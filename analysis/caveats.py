"""Why results may look better or worse than they are."""

from coffee.corpus import Corpus, fingerprint
from coffee.model.card import Card

WRITTEN = "This corpus is model-written and model-labelled, so scores on it are optimistic."
TRAINED_ON = "The model was trained on this corpus, so these scores say nothing about new dialogue."
CHOSEN_ON = "The model was chosen and calibrated on this corpus, so these scores are a little optimistic."
UNKNOWN_GOLD = "This model never answers {}, so utterances with that gold label count as errors."
BACKBONE_READS = {
    "text": "each utterance in lower case and one Roman spelling",
    "text+gloss": "each utterance in one Roman spelling, followed by the English of its Hindi content words",
    "english": "a word-by-word English gloss of each utterance, not the Hindi itself",
}
"""By a model's `text_form`."""


def caveats(corpus: Corpus, card: Card) -> list[str]:
    identity, found = fingerprint(corpus), []
    if corpus.name in ("demo", "written"):
        found.append(WRITTEN)
    if any(source["fingerprint"] == identity for source in card.training.get("trained_on", [])):
        found.append(TRAINED_ON)
    elif card.training.get("chosen_on", {}).get("fingerprint") == identity:
        found.append(CHOSEN_ON)
    if unknown := {turn.gold for turn in corpus.turns() if turn.gold}.difference(card.config.labels):
        found.append(UNKNOWN_GOLD.format(" or ".join(sorted(unknown))))
    return found
