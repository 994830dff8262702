"""What was computed for one corpus under one model, kept on disk. The package ships some entries too."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from numpy.typing import NDArray

from coffee.corpus import Corpus, fingerprint
from coffee.drafts import drafted
from coffee.model.card import CARD, WEIGHTS, Card
from coffee.paths import ASSETS, SHIPPED_MODEL, home
from coffee.progress import Progress, silent

if TYPE_CHECKING:
    from coffee.predictor import Model

VERSION = 1
"""Raise it with any change of code that changes predictions or the table's columns."""
SHIPPED = ASSETS / "cache"
ENTRIES = 30
"""How many are kept. Older ones are computed again when needed."""
SPACES = ("pretrained", "fine-tuned", "fused")

_TABLE = "table.parquet"
_HASH = "[0-9a-f]" * 16
_DAMAGE = (OSError, ValueError, EOFError)
"""What reading raises for a file that was cut short or deleted meanwhile. It is then computed again."""


@lru_cache
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    digest = hashlib.sha256(str(VERSION).encode())
    for path, _ in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def pipeline_fingerprint(*further: Path) -> str:
    files = [*further, *sorted(ASSETS.glob("*.safetensors")), ASSETS / "lexicon.tsv", ASSETS / "names.txt"]
    return _digest(tuple((path, path.stat().st_mtime_ns) for path in files))


def model_fingerprint(folder: Path) -> str:
    """Of the model and of the pipeline that feeds it."""
    Card.read(folder)
    return pipeline_fingerprint(folder / CARD, *folder.glob(WEIGHTS))


def forget(corpus_fingerprint: str) -> None:
    """Remove what any model made of a corpus, since it holds the corpus's words."""
    for folder in (home() / "cache").glob(f"{corpus_fingerprint[:16]}-*"):
        shutil.rmtree(folder, ignore_errors=True)


class Results:
    """`load_model` is called only for something that is not on disk yet."""

    def __init__(self, corpus: Corpus, load_model: Callable[[], "Model"], model_folder: Path = SHIPPED_MODEL) -> None:
        self.corpus, self.load_model = corpus, load_model
        self.corpus_fingerprint = fingerprint(corpus)
        self.key = f"{self.corpus_fingerprint[:16]}-{model_fingerprint(model_folder)[:16]}"
        self.folder = home() / "cache" / self.key

    def has_table(self) -> bool:
        return self._find(_TABLE) is not None

    def table(self, progress: Progress = silent) -> pd.DataFrame:
        """The table that `coffee.table` describes."""
        if path := self._find(_TABLE):
            with suppress(*_DAMAGE):
                return pq.read_table(path).to_pandas()
        predicted = self.load_model().predict_corpus(self.corpus, progress)
        for space, vectors in predicted.vectors.items():
            self.put(space, vectors)
        self._write(_TABLE, lambda path: pq.write_table(predicted.table, path, compression="zstd"))
        return predicted.table.to_pandas()

    def vectors(self, space: str, progress: Progress = silent) -> NDArray[np.float16]:
        """A row an utterance, in one of `SPACES`."""
        if (stored := self.get(space)) is not None:
            return stored
        if space == "pretrained":
            return self.put(space, self.load_model().vectors(list(self.corpus.turns()), True, progress))
        return self.put(space, self.load_model().predict_corpus(self.corpus, progress).vectors[space])

    def get(self, name: str) -> NDArray[Any] | None:
        """An array that was `put` under this name."""
        if path := self._find(f"{name}.npy"):
            with suppress(*_DAMAGE):
                # Windows deletes no file that is mapped, so it would outlast its corpus.
                return np.load(path, mmap_mode=None if sys.platform == "win32" else "r")
        return None

    def put(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        self._write(f"{name}.npy", lambda path: np.save(path, array))
        return array

    def _find(self, file: str) -> Path | None:
        return next((path for path in (SHIPPED / self.key / file, self.folder / file) if path.exists()), None)

    def _write(self, file: str, write: Callable[[Path], None]) -> None:
        with suppress(OSError):  # On a full or read-only disk the result is still given, only not kept.
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(exist_ok=True)
            with drafted(self.folder / file) as draft:
                write(draft)
            for old in sorted(self.folder.parent.glob(f"{_HASH}-{_HASH}"), key=os.path.getmtime)[:-ENTRIES]:
                shutil.rmtree(old, ignore_errors=True)
