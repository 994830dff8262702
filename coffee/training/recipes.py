"""Named ways to train."""

from dataclasses import dataclass, field

from coffee.model.config import ModelConfig
from coffee.names import SENTENCE_ENCODER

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
    head_rate: float = 5e-4
    masking: float = 0.05
    """The share of word pieces hidden in training."""
    class_weighting: float = 0.3
    """A label's weight is its frequency to the minus this power."""
    averaging: float = 0.995
    """Decay of the moving average of the weights. The average is what gets scored and saved."""


RECIPES = {
    "default": Recipe(),
    "small": Recipe(model=ModelConfig(backbone=SENTENCE_ENCODER), epochs=3, adapter_rate=1e-3, head_rate=1e-3),
}
