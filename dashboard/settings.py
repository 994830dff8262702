"""What the command line asked for. `launch.serve` sets it once, before any page runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from coffee.corpus import Corpus
from coffee.paths import SHIPPED_MODEL


@dataclass
class Settings:
    files: Mapping[str, Corpus] = field(default_factory=dict)
    """By the id that a URL may carry, in the order given."""
    model: Path = SHIPPED_MODEL
    public: bool = False
    """A showcase for other machines: only the demo corpus, nothing stored, and nothing of the host's within reach."""
    base_url: str | None = None
    """The one LLM server, besides the environment's, to which the environment's key may go."""


SETTINGS = Settings()
