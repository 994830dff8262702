"""A corpus's scores and confusion matrices without its text: how the E-MaSaC test results ship."""

import json
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.scores import confusion_matrix, evaluate
from coffee.errors import CoffeeError
from coffee.paths import ASSETS
from coffee.table import SYSTEMS

VERSION = 1
SHIPPED_RESULTS = ASSETS / "results" / "shipped.json"


@dataclass(frozen=True)
class Summary:
    evaluation: dict[str, Any]
    """As `scores.evaluate` gives it."""
    matrices: dict[str, pd.DataFrame]
    """Counts for each system, gold down and predictions across."""
    predictions: dict[str, list[str]] = field(default_factory=dict)
    """Each system's labels in order, when read from a file."""

    @property
    def labels(self) -> list[str]:
        return self.matrices["plain"].index.tolist()

    def per_emotion(self) -> pd.DataFrame:
        """A row a label: `support`, each system's scores as `plain.recall` and so on, and the `gain` in F1."""
        plain, coffee = (pd.DataFrame.from_dict(self.evaluation[s]["per_emotion"], orient="index") for s in SYSTEMS)
        measures = ["precision", "recall", "f1"]
        parts = [plain[["support"]], plain[measures].add_prefix("plain."), coffee[measures].add_prefix("coffee.")]
        return pd.concat(parts, axis="columns").assign(gain=coffee["f1"] - plain["f1"]).rename_axis("emotion")

    def confusions(self, system: str) -> list[tuple[str, str]]:
        return commonest_cells(self.matrices[system])


def commonest_cells(matrix: pd.DataFrame) -> list[tuple[str, str]]:
    """Every pair of a gold label and a prediction: mistakes first, and the commonest first."""
    cells = dict(zip(product(matrix.index, matrix.columns), matrix.to_numpy().flat, strict=True))
    return sorted(cells, key=lambda cell: (not cells[cell], cell[0] == cell[1], -cells[cell]))


def summarise(table: pd.DataFrame) -> Summary:
    return Summary(evaluate(table), {system: confusion_matrix(table, system) for system in SYSTEMS})


def write(table: pd.DataFrame, path: Path = SHIPPED_RESULTS) -> None:
    """The summary, and each system's predictions in order. No text, speaker or gold label of an utterance is kept."""
    summary = summarise(table)
    stored = {
        "version": VERSION,
        "labels": summary.labels,
        "evaluation": summary.evaluation,
        "matrices": {system: counts.to_numpy().tolist() for system, counts in summary.matrices.items()},
        "predictions": {system: table[system].tolist() for system in SYSTEMS},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(stored) + "\n", encoding="utf-8")


def read(path: Path = SHIPPED_RESULTS) -> Summary:
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["version"] != VERSION:
            raise CoffeeError(f"Another version of COFFEE wrote {path.name}: install COFFEE again.")
        gold, predicted = (pd.Index(stored["labels"], name=name) for name in ("gold", "predicted"))
        matrices = {system: pd.DataFrame(stored["matrices"][system], gold, predicted) for system in SYSTEMS}
        return Summary(stored["evaluation"], matrices, stored["predictions"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise CoffeeError(f"The stored results in {path.name} are missing or damaged: install COFFEE again.") from error
