"""A model folder's `model.json`. Reading it loads no heavy library."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from coffee.emotions import EMOTIONS
from coffee.errors import CoffeeError
from coffee.model.config import ModelConfig

VERSION = 2
"""Version 1 has fewer fields in its config, whose defaults describe it."""
CARD = "model.json"
WEIGHTS = "weights.safetensors"
CONTROLS = "controls.safetensors"


@dataclass(frozen=True)
class Card:
    config: ModelConfig
    blends: dict[str, dict[str, Any]]
    training: dict[str, Any] = field(default_factory=dict)
    """The recipe, the chosen epoch, validation scores, and the fingerprints of the corpora used."""

    @property
    def gold_labels(self) -> list[str]:
        """The labels that a file for this model may carry: the eight emotions, and the model's own."""
        return list(dict.fromkeys([*EMOTIONS, *self.config.labels]))

    def write(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps({"version": VERSION, **asdict(self)}, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Card":
        try:
            stored = json.loads((folder / CARD).read_text(encoding="utf-8"))
            if stored["version"] > VERSION:
                raise CoffeeError(f"A newer COFFEE wrote the model in {folder}: upgrade COFFEE to open it.")
            config: dict[str, Any] = {
                name: tuple(value) if isinstance(value, list) else value for name, value in stored["config"].items()
            }
            return cls(ModelConfig(**config), stored["blends"], stored["training"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise CoffeeError(f"{folder} has no readable {CARD}: give a folder that `coffee train` wrote.") from error
