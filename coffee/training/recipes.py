"""Named ways to train."""

from dataclasses import dataclass, field, replace
from typing import Any

from coffee.knowledge.relations import RELATIONS
from coffee.model.config import ModelConfig
from coffee.names import SENTENCE_ENCODER
from coffee.table import SYSTEMS

CONTROLS = ("detached", "shuffled", "topics-only")
"""Heads that show what a gain is made of. They leave the backbone alone, as does `detached`, their COFFEE."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    model: ModelConfig = field(default_factory=ModelConfig)
    seed: int = 0
    epochs: int = 4
    batch: int = 28
    """Turns in a step, at least."""
    adapter_rate: float = 4e-4
    """For whatever of the backbone is trained. At zero, the backbone is tuned by `ROBERTA` first and then fixed."""
    head_rate: float = 5e-4
    masking: float = 0.05
    """The share of word pieces hidden in training."""
    class_weighting: float = 0.3
    """A label's weight is its frequency to the minus this power."""
    averaging: float = 0.995
    """Decay of the moving average of the weights. The average is what gets scored and saved."""
    offsets: bool = True
    """Whether each label's score gets an offset, set on validation."""
    teaching: float = 0.7
    """The teachers' share, if there are any, in a labelled turn's target."""

    def on(self, **changes: Any) -> "Recipe":
        """The same recipe for a model that differs in these fields."""
        return replace(self, model=replace(self.model, **changes))


ROBERTA = Recipe(model=ModelConfig(text_form="text", topics=False, ngrams=False), offsets=False)
"""What the paper's systems start from: the Hinglish as it is, and none of the default model's own aids."""

_ALONE = ("plain",)
_UNTRAINED = replace(ROBERTA, batch=56, adapter_rate=5e-4, head_rate=7e-4, masking=0, averaging=0.99).on(
    backbone=SENTENCE_ENCODER, leading=_ALONE
)
"""For systems with no pretrained backbone."""
_FLOOR = replace(_UNTRAINED, epochs=1, head_rate=1e-2).on(architecture="blind", width=16)
_PAPER = replace(
    ROBERTA, epochs=5, batch=8, adapter_rate=1e-5, head_rate=1e-4, masking=0, class_weighting=1, averaging=0
).on(architecture="history", rank=0, width=768)

RECIPES = {
    "default": Recipe(),
    "small": Recipe(model=ModelConfig(backbone=SENTENCE_ENCODER), epochs=3, adapter_rate=1e-3, head_rate=1e-3),
    "paper": _PAPER.on(leading=("coffee",)),
    "paper-plain": _PAPER.on(leading=_ALONE),
    "roberta": ROBERTA.on(heads=(*SYSTEMS, *CONTROLS, "concat", "dpa", *RELATIONS)),
    "bert": ROBERTA.on(backbone="google-bert/bert-base-uncased"),
    "mbert": ROBERTA.on(backbone="google-bert/bert-base-multilingual-cased"),
    "muril": ROBERTA.on(backbone="google/muril-base-cased"),
    "english-only": ROBERTA.on(without="hi"),
    "hindi-only": replace(ROBERTA, adapter_rate=2e-4).on(without="en"),
    "compm": replace(ROBERTA, epochs=2).on(architecture="compm", context_pieces=128),
    "dialogxl": ROBERTA.on(architecture="dialogxl", width=300),
    "cosmic": replace(ROBERTA, adapter_rate=0, masking=0).on(architecture="cosmic", leading=_ALONE),
    "ket": replace(_UNTRAINED, epochs=8, adapter_rate=1e-3).on(architecture="ket"),
    "tfidf": _FLOOR.on(ngrams=True),
    "neutral": _FLOOR,
}
