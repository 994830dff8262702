"""Why results may look better or worse than they are."""

from analysis.palette import LANGUAGE_NAMES, SYSTEM_NAMES
from coffee.corpus import Corpus, fingerprint
from coffee.model.card import Card
from coffee.model.config import ModelConfig

WRITTEN = "This corpus is model-written and model-labelled, so scores on it are optimistic."
TRAINED_ON = "The model was trained on this corpus, so these scores say nothing about new dialogue."
CHOSEN_ON = "The model was chosen and calibrated on this corpus, so these scores are a little optimistic."
UNKNOWN_GOLD = "This model never answers {}, so utterances with that gold label count as errors."
NO_BACKBONE = "This model is a floor with no backbone, so it makes no vectors of utterances."

_FORMS = {
    "text": "each utterance in lower case and one Roman spelling",
    "text+gloss": "each utterance in one Roman spelling, followed by the English of its Hindi content words",
    "english": "a word-by-word English gloss of each utterance, not the Hindi itself",
}
_EARLIER = {
    "history": "after up to five earlier turns",
    "compm": "after as many earlier turns as fit",
    "dialogxl": "with a memory of earlier turns",
    "ket": "after up to six earlier turns",
}
_OWN_KNOWLEDGE = {"ket": "KET draws on ConceptNet", "cosmic": "COSMIC draws on five relations of its own"}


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
    return found + model_caveats(card.config)


def model_caveats(config: ModelConfig) -> list[str]:
    """Where a recipe's two answers are not what their names suggest. The default recipe has none."""
    found = []
    if not has_backbone(config):
        reads = "counts words and letters" if config.ngrams else "reads no words, but for their inferences"
        found.append(f"This model is a floor: it has no backbone, and {reads}.")
    elif len(config.leading) == 1:
        found.append(
            f"This model was trained for its answer {SYSTEM_NAMES[config.leading[0]].lower()}. "
            "The other answer comes from a head on top that shaped nothing below it, so the two are not on equal terms."
        )
    if knowledge := _OWN_KNOWLEDGE.get(config.architecture):
        found.append(f"{knowledge} for both answers: “without commonsense” means only without COFFEE's.")
    if sees_later_turns(config):
        found.append("It reads later turns too, so a turn's answer can change as the dialogue goes on.")
    if config.without:
        found.append(f"This model drops {LANGUAGE_NAMES[config.without]} words before it reads or infers anything.")
    return found


def has_backbone(config: ModelConfig) -> bool:
    return config.architecture != "blind"


def sees_later_turns(config: ModelConfig) -> bool:
    return config.architecture == "cosmic"


def turn_context(config: ModelConfig) -> str:
    """What the backbone reads with a turn of a dialogue, as words to follow "each utterance"."""
    return _EARLIER.get(config.architecture, "alone")


def backbone_reads(config: ModelConfig, in_dialogue: bool = True) -> str:
    """Words to follow "the backbone reads"."""
    parts = [_FORMS[config.text_form]]
    if config.without:
        parts.append(f"less its {LANGUAGE_NAMES[config.without]} words")
    if in_dialogue and config.architecture in _EARLIER:
        parts.append(turn_context(config))
    return ", ".join(parts)
