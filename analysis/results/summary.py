"""Scoring a folder of runs once, so that showing them needs no gold label."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from analysis import scores
from analysis.export import read_rows
from analysis.results.systems import COMPARISONS, MAIN
from coffee.corpus import Corpus, fingerprint
from coffee.drafts import drafted
from coffee.errors import CoffeeError
from coffee.reproduction.record import Record, read_records, record_path

VERSION = 1
SUMMARY = "summary.json"


@dataclass(frozen=True, kw_only=True)
class Run:
    seed: int
    weighted_f1: float
    epoch: int
    hardware: str


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """Scores are means over the runs. `matrix` and `recipe` are the first run's."""

    weighted_f1: float
    interval: scores.Interval | None
    macro_f1: float
    per_emotion: dict[str, float]
    matrix: list[list[int]]
    """Gold down and predictions across, in the order of `per_emotion`."""
    runs: list[Run]
    """Empty for the shipped model, which `coffee reproduce` does not train."""
    recipe: dict[str, Any] | None

    def confusions(self) -> pd.DataFrame:
        labels = pd.Index(self.per_emotion)
        return pd.DataFrame(self.matrix, labels.rename("gold"), labels.rename("predicted"))

    def fits(self, rows: pd.DataFrame, predictions: list[str]) -> bool:
        """Whether these are the utterances that were scored: their gold labels give the same matrix."""
        if len(rows) != len(predictions) or rows["gold"].isna().all():
            return False
        return _matrix(rows[["gold"]].assign(said=predictions), "said", list(self.per_emotion)) == self.matrix


def summarise(folder: Path, test: Corpus) -> None:
    """Write the scores of every record in the folder. No text and no utterance's gold label is kept."""
    table, content = pd.DataFrame(read_rows(test))[["dialogue", "gold"]], fingerprint(test)
    records = sorted(read_records(folder), key=lambda record: record.seed)
    runs: dict[str, dict[str, Record]] = defaultdict(dict)  # By system, and by the column that holds its answers.
    answers = {}
    for record in records:
        path = record_path(folder, record.experiment, record.seed)
        if record.test != content:
            raise CoffeeError(f"{path} was measured on another corpus than {test.name}: delete it, or change --out.")
        for system, digits in record.predictions.items():
            if len(digits) != len(table) or not {*digits} <= {*map(str, range(len(record.labels)))}:
                raise CoffeeError(f"{path} does not label each utterance: delete it, and run `coffee reproduce` again.")
            column = f"{system} {record.seed}"
            runs[system][column], answers[column] = record, record.predicted(system)
    table = scores.labelled(table.join(pd.DataFrame(answers)))
    labels = sorted({*table["gold"], *(label for record in records for label in record.labels)})
    measured = {system: _measure(table, columns, labels) for system, columns in runs.items()}
    summary = {
        "version": VERSION,
        "test": {"name": test.name, "fingerprint": content, "n": len(table), "dialogues": table["dialogue"].nunique()},
        "systems": {system: asdict(measurement) for system, measurement in measured.items()},
        "differences": [
            {"against": first, "system": second} | asdict(scores.compare_means(table, [*runs[first]], [*runs[second]]))
            for first, second in COMPARISONS
            if first in runs and second in runs
        ],
        "t_test_p": _t_test(*(measured[system] for system in MAIN)) if measured.keys() >= {*MAIN} else None,
    }
    folder.mkdir(parents=True, exist_ok=True)
    with drafted(folder / SUMMARY) as draft:
        draft.write_text(json.dumps(summary) + "\n", encoding="utf-8")


def _measure(table: pd.DataFrame, runs: Mapping[str, Record], labels: list[str]) -> Measurement:
    scored = [scores.score(table, column) for column in runs]
    f1 = pd.DataFrame([scores.per_emotion(table, column)["f1"].reindex(labels, fill_value=0.0) for column in runs])
    first = next(iter(runs))
    return Measurement(
        weighted_f1=fmean(score.weighted_f1 for score in scored),
        interval=scores.mean_interval(table, list(runs)),
        macro_f1=fmean(score.macro_f1 for score in scored),
        per_emotion=dict(zip(labels, f1.mean().tolist(), strict=True)),
        matrix=_matrix(table, first, labels),
        runs=[
            Run(seed=record.seed, weighted_f1=score.weighted_f1, epoch=record.epoch, hardware=record.hardware)
            for record, score in zip(runs.values(), scored, strict=True)
        ],
        recipe=runs[first].recipe,
    )


def _matrix(table: pd.DataFrame, column: str, labels: list[str]) -> list[list[int]]:
    return scores.confusion_matrix(table, column).reindex(labels, columns=labels, fill_value=0).to_numpy().tolist()


def _t_test(first: Measurement, second: Measurement) -> float | None:
    """Two-sided and paired by seed: both heads train in one run. Without a spread over seeds there is no test."""
    from scipy.stats import ttest_1samp

    gains = [after.weighted_f1 - before.weighted_f1 for before, after in zip(first.runs, second.runs, strict=True)]
    return float(ttest_1samp(gains, 0).pvalue) if np.ptp(gains) > 1e-12 else None
