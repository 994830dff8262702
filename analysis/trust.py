"""How far to trust the model's probabilities, and the gold labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.scores import is_right, labelled
from coffee.table import SYSTEMS, labels_of, probabilities

_EDGES = np.arange(11) / 10


@dataclass(frozen=True, slots=True)
class Reliability:
    bins: pd.DataFrame
    """A row for each tenth of confidence that occurs: `low`, `high`, `n`, mean `confidence`, and `accuracy`."""
    ece: float
    """Expected calibration error: the mean gap between a bin's confidence and its accuracy, weighted by n."""
    rows: dict[int, pd.Index]
    """For each index of `bins`, the index of its utterances in the table."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """Both systems' `Reliability` in one."""

    bins: pd.DataFrame
    """Numbered from 0, with a column `system`."""
    ece: dict[str, float]
    rows: list[pd.Index]


def calibration(table: pd.DataFrame) -> Calibration:
    found = {system: reliability(table, system) for system in SYSTEMS}
    bins = pd.concat([one.bins.assign(system=system) for system, one in found.items()], ignore_index=True)
    rows = [index for one in found.values() for index in one.rows.values()]
    return Calibration(bins, {system: one.ece for system, one in found.items()}, rows)


def reliability(table: pd.DataFrame, system: str) -> Reliability:
    """Whether the system is right as often as its probability says. A bin includes its upper edge."""
    rows = labelled(table)
    confidence = probabilities(rows, system).max(axis="columns")
    tenth = np.digitize(confidence, _EDGES[1:-1], right=True)
    answers = pd.DataFrame({"low": _EDGES[tenth], "high": _EDGES[tenth + 1], "confidence": confidence})
    grouped = answers.assign(accuracy=is_right(rows, system)).groupby(tenth)
    bins = grouped.agg({"low": "first", "high": "first", "confidence": "mean", "accuracy": "mean"})
    bins.insert(2, "n", grouped.size())
    ece = float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["n"]))
    return Reliability(bins, ece, {number: rows.index[tenth == number] for number in bins.index})


def doubtful_gold(table: pd.DataFrame) -> pd.DataFrame:
    """The rows where both systems choose one label and gold has another, most doubtful first, with their index.

    Adds `suggested`, and the systems' mean `suggested_probability` and `gold_probability`, whose difference is the
    `margin` that ranks them. It is a queue for a person to review: the model may well be the one that is wrong.
    Gold labels that the model does not know are left out, as it could never agree with them.

    The systems share a backbone and so agree on most errors. As in confident learning (Northcutt et al. 2021), the
    suggestion must therefore be at least as probable as it is, on average, where it is the gold label.
    """
    rows = labelled(table)
    labels = pd.Index(labels_of(rows))
    rows = rows[rows["gold"].isin(labels)]
    mean = np.mean([probabilities(rows, system) for system in SYSTEMS], axis=0)
    suggested, gold = (mean[np.arange(len(rows)), labels.get_indexer(pd.Index(rows[c]))] for c in ("coffee", "gold"))
    queue = rows.assign(suggested=rows["coffee"], suggested_probability=suggested, gold_probability=gold)
    usual = rows["coffee"].map(queue.groupby("gold")["gold_probability"].mean()).fillna(0)
    disputed = (rows["plain"] == rows["coffee"]) & ~is_right(rows, "coffee") & (usual <= suggested)
    return queue.assign(margin=suggested - gold)[disputed].sort_values("margin", ascending=False, kind="stable")
