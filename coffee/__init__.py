"""Emotions in Hindi-English dialogue, without and with commonsense (Kumar et al., EMNLP 2023).

>>> model = coffee.load()
>>> turns = model.predict([("Anu", "Result aa gaya!"), ("Dev", "Mujhe darr lag raha hai")])
"""

from pathlib import Path
from typing import TYPE_CHECKING

from coffee.corpus import Corpus, Dialogue, Turn, read, read_text
from coffee.errors import CoffeeError
from coffee.paths import SHIPPED_MODEL
from coffee.progress import Progress, silent

if TYPE_CHECKING:
    from coffee.predictor import Model

__all__ = ["CoffeeError", "Corpus", "Dialogue", "Turn", "load", "read", "read_text"]


def load(folder: str | Path = SHIPPED_MODEL, progress: Progress = silent) -> "Model":
    """The shipped model, or one that `coffee train` wrote. Its pretrained parts are downloaded the first time."""
    from coffee.predictor import Model

    return Model(Path(folder), progress)
