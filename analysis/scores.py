"""Scores of label columns against gold, with intervals from resampling whole dialogues.

Only `dialogue`, `gold` and the label columns are needed. Rows with no gold label are left out. A missing prediction,
such as an LLM's refusal, is wrong and belongs to no class.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coffee.errors import CoffeeError
from coffee.table import SYSTEMS, labels_of

NO_ANSWER = "(no answer)"
OUTCOMES = ("fixed", "broke", "both right", "both wrong")
FEWEST_DIALOGUES = 10
"""With fewer, a bootstrap interval is far too narrow, so none is given."""
SIGNIFICANCE = 0.05

_RESAMPLES = 2000
_MOST_BLOCKS = 500

Interval = tuple[float, float]
Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Score:
    n: int
    dialogues: int
    weighted_f1: float
    macro_f1: float
    """Over the labels that occur in gold or in the predictions."""
    accuracy: float
    interval: Interval | None
    """95%, of weighted F1."""
    macro_interval: Interval | None
    accuracy_interval: Interval | None


@dataclass(frozen=True, slots=True)
class Comparison:
    """The second system against the first, on the same rows."""

    n: int
    dialogues: int
    weighted_f1: float
    """The second's minus the first's, like `macro_f1` and `accuracy`."""
    macro_f1: float
    accuracy: float
    interval: Interval | None
    """95%, of the difference in weighted F1."""
    p: float | None
    """Two-sided, from swapping the systems' answers in whole dialogues at random."""
    reliable: bool
    """Whether p is below 0.05 and the interval leaves out zero."""
    fixed: int
    broke: int
    sentence: str


@dataclass(frozen=True, slots=True)
class MeanDifference:
    """Like `Comparison`, between two means of weighted F1 over seeds."""

    weighted_f1: float
    interval: Interval | None
    p: float | None
    reliable: bool
    bootstrap_p: float | None = None
    """Two-sided: twice the share of resamples on the far side of zero."""


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a gold label, of which there must be some."""
    known = table["gold"].notna()
    if not known.any():
        raise CoffeeError("None of these utterances has a gold label: choose ones that do, or add an emotion column.")
    return table if known.all() else table[known]


def label_order(table: pd.DataFrame, *systems: str) -> list[str]:
    """The model's labels, then any others that gold or these label columns hold."""
    known = labels_of(table)
    seen = {label for column in ("gold", *systems) for label in table[column].dropna().unique()}
    return known + sorted(seen.difference(known))


def is_right(table: pd.DataFrame, system: str) -> pd.Series:
    """False where gold or the prediction is missing."""
    return table[system].astype("str") == table["gold"].astype("str")


def outcome(table: pd.DataFrame, first: str = "plain", second: str = "coffee") -> pd.Series:
    """What the second system did to each of the first's answers: one of `OUTCOMES`, or missing without gold."""
    before, after = is_right(table, first), is_right(table, second)
    codes = np.select([table["gold"].isna(), after & ~before, before & ~after, before], [-1, 0, 1, 2], 3)
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(OUTCOMES)), table.index, name="outcome").astype("str")


def confusion_matrix(table: pd.DataFrame, system: str) -> pd.DataFrame:
    """Gold down, predictions across, with a last column `NO_ANSWER` if some are missing."""
    rows = labelled(table)
    labels = label_order(rows, system, *(s for s in SYSTEMS if s in rows))  # so that the two matrices subtract
    size = len(labels)
    cells = _codes(rows["gold"], labels) * (size + 1) + _codes(rows[system], labels)
    counts = pd.DataFrame(
        np.bincount(cells, minlength=size * (size + 1)).reshape(size, size + 1),
        pd.Index(labels, name="gold"),
        pd.Index([*labels, NO_ANSWER], name="predicted"),
    )
    if not counts[NO_ANSWER].any():
        return counts.drop(columns=NO_ANSWER)
    return counts


def cell_rows(table: pd.DataFrame, system: str, gold: str, predicted: str) -> pd.DataFrame:
    """The utterances behind one cell of the confusion matrix."""
    return table[(table["gold"] == gold) & (table[system].astype("str").fillna(NO_ANSWER) == predicted)]


def per_emotion(table: pd.DataFrame, system: str) -> pd.DataFrame:
    """`precision`, `recall`, `f1` and `support`, a row a label. A share of nothing is 0."""
    counts = confusion_matrix(table, system)
    hits, gold = np.diag(counts), counts.to_numpy().sum(axis=1)
    predicted = counts.to_numpy().sum(axis=0)[: len(gold)]
    columns = {"precision": _share(hits, predicted), "recall": _share(hits, gold)}
    columns |= {"f1": _share(2 * hits, gold + predicted), "support": gold}
    return pd.DataFrame(columns, counts.index.rename("emotion"))


def score(table: pd.DataFrame, system: str) -> Score:
    rows = labelled(table)
    dialogues, tallies = _tallies(rows, system)
    weighted, macro, accuracy = _metrics(tallies[0].sum(axis=0)).tolist()
    intervals: list[Interval | None] = [None] * 3
    if dialogues >= FEWEST_DIALOGUES:
        intervals = [_interval(metric) for metric in _resampled(tallies)[:, 0]]
    return Score(len(rows), dialogues, weighted, macro, accuracy, *intervals)


def compare(table: pd.DataFrame, first: str = "plain", second: str = "coffee", name: str = "") -> Comparison:
    """Any two label columns, paired by dialogue. `name` is what the sentence calls the second."""
    rows = labelled(table)
    dialogues, tallies = _tallies(rows, first, second)
    weighted, macro, accuracy = np.diff(_metrics(tallies.sum(axis=1)))[:, 0].tolist()
    interval, p, reliable, verdict = None, None, False, "too few dialogues to tell"
    if dialogues >= FEWEST_DIALOGUES:
        before, after = _resampled(tallies)[0]
        interval, p = _interval(after - before), _swap_test(tallies[:1], tallies[1:], weighted)
        reliable = _reliable(interval, p)
        verdict = f"reliably {'better' if weighted > 0 else 'worse'}" if reliable else "no reliable difference"
    outcomes = outcome(rows, first, second)
    fixed, broke = int((outcomes == "fixed").sum()), int((outcomes == "broke").sum())
    name = name or ("Commonsense" if (first, second) == SYSTEMS else second)
    sentence = f"{name} fixed {fixed:,}, broke {broke:,}: {verdict}"
    return Comparison(len(rows), dialogues, weighted, macro, accuracy, interval, p, reliable, fixed, broke, sentence)


def mean_interval(table: pd.DataFrame, seeds: Sequence[str]) -> Interval | None:
    """Of the mean weighted F1 of these label columns. The dialogues are resampled; the seeds are taken as given."""
    dialogues, tallies = _tallies(labelled(table), *seeds)
    return _interval(_resampled(tallies)[0].mean(axis=0)) if dialogues >= FEWEST_DIALOGUES else None


def compare_means(table: pd.DataFrame, first: Sequence[str], second: Sequence[str]) -> MeanDifference:
    """Two systems, each with a label column for each of its seeds, on the same samples of dialogues."""
    dialogues, tallies = _tallies(labelled(table), *first, *second)

    def gain(scores: Floats) -> Floats:
        return scores[len(first) :].mean(axis=0) - scores[: len(first)].mean(axis=0)

    difference = float(gain(_metrics(tallies.sum(axis=1))[0]))
    if dialogues < FEWEST_DIALOGUES:
        return MeanDifference(difference, None, None, False)
    gains = gain(_resampled(tallies)[0])
    interval, p = _interval(gains), _swap_test(tallies[: len(first)], tallies[len(first) :], difference)
    beyond = int(min((gains <= 0).sum(), (gains >= 0).sum()))
    return MeanDifference(difference, interval, p, _reliable(interval, p), min(2 * (1 + beyond) / (1 + _RESAMPLES), 1))


def evaluate(table: pd.DataFrame) -> dict[str, Any]:
    """What `coffee evaluate --json` prints: each system's `Score` with `per_emotion`, and their `Comparison`."""
    report = {s: asdict(score(table, s)) | {"per_emotion": per_emotion(table, s).to_dict("index")} for s in SYSTEMS}
    return report | {"difference": asdict(compare(table))}


def measure_interval(measure: Floats, dialogue: NDArray[Any]) -> Interval | None:
    """95%, of the mean of any measure of utterances, from the dialogue that each is in."""
    dialogues, block = _blocks(dialogue)
    if dialogues < FEWEST_DIALOGUES:
        return None
    sums, sizes = np.bincount(block, measure), np.bincount(block)
    draws = _draws(len(sums))
    return _interval(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1))


def _codes(column: pd.Series, labels: list[str]) -> NDArray[np.intp]:
    """Each row's place among the labels; a missing one comes after them all."""
    codes, values = pd.factorize(column)
    return np.array([*map(labels.index, values), len(labels)])[codes]


def _blocks(dialogue: pd.Series | NDArray[Any]) -> tuple[int, NDArray[np.intp]]:
    """The number of dialogues, and each row's block.

    A block is one dialogue. In a large corpus it is several whole dialogues dealt at random: blocks are still
    independent, so the intervals mean the same, and their cost stops growing.
    """
    codes, ids = pd.factorize(dialogue)
    return len(ids), (np.random.default_rng(0).permutation(len(ids)) % _MOST_BLOCKS)[codes]


def _draws(blocks: int) -> NDArray[np.int64]:
    return np.random.default_rng(1).integers(blocks, size=(_RESAMPLES, blocks))


def _tallies(rows: pd.DataFrame, *systems: str) -> tuple[int, Floats]:
    """The number of dialogues, and counts shaped (system, block, hits | gold | predicted, label)."""
    labels = label_order(rows, *systems)
    dialogues, block = _blocks(rows["dialogue"])
    blocks, width = min(dialogues, _MOST_BLOCKS), len(labels) + 1
    start = block * width
    gold = _codes(rows["gold"], labels)

    def count(cells: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.bincount(cells, minlength=blocks * width).reshape(blocks, width)[:, :-1]

    tallies = [
        np.stack([count((start + gold)[gold == predicted]), count(start + gold), count(start + predicted)], axis=1)
        for predicted in (_codes(rows[system], labels) for system in systems)
    ]
    return dialogues, np.array(tallies, dtype=float)


def _share(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    return part / np.maximum(whole, 1)


def _metrics(tallies: Floats) -> Floats:
    """Weighted F1, macro F1 and accuracy along a new first axis, from counts shaped (..., 3, label)."""
    hits, gold, predicted = np.moveaxis(tallies, -2, 0)
    f1, n = _share(2 * hits, gold + predicted), gold.sum(axis=-1)
    macro = f1.sum(axis=-1) / (gold + predicted > 0).sum(axis=-1)
    return np.stack([(f1 * gold).sum(axis=-1) / n, macro, hits.sum(axis=-1) / n])


def _resampled(tallies: Floats) -> Floats:
    """Shaped (metric, system, resample). Every system gets the same draws."""
    blocks = tallies.shape[1]
    draws = _draws(blocks) + np.arange(_RESAMPLES)[:, None] * blocks
    times = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
    return _metrics(np.stack([np.tensordot(times, system, 1) for system in tallies]))


def _interval(resamples: Floats) -> Interval:
    low, high = np.quantile(resamples, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2]).tolist()
    return low, high


def _reliable(interval: Interval, p: float) -> bool:
    return p < SIGNIFICANCE and not interval[0] <= 0 <= interval[1]


def _swap_test(firsts: Floats, seconds: Floats, difference: float) -> float:
    """A bootstrap p would call four fixes and no breaks significant; this one stays right when few rows differ.

    Each side has the tallies of one seed or more. A dialogue is swapped for all of them at once.
    """
    swapped = np.random.default_rng(2).integers(2, size=(_RESAMPLES, firsts.shape[1])).astype(float)

    def gains(first: Floats, second: Floats) -> Floats:
        moved = np.tensordot(swapped, second - first, 1)
        return _metrics(second.sum(axis=0) - moved)[0] - _metrics(first.sum(axis=0) + moved)[0]

    by_chance = np.mean([gains(*pair) for pair in product(firsts, seconds)], axis=0)
    return float((1 + (np.abs(by_chance) >= abs(difference) - 1e-12).sum()) / (1 + _RESAMPLES))
