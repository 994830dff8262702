"""Scores by any attribute, and a search for the slices that stand out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.features import NONE, attributes_of, groups
from analysis.filter import EVERYTHING, Filter
from analysis.scores import FEWEST_DIALOGUES, SIGNIFICANCE, Floats, Interval, compare, is_right, labelled, score
from coffee.table import SYSTEMS

MOST_GROUPS = 30
_MOST_SLICES = 8
FEWEST_ROWS = 20
"""The search tries no slice with fewer utterances, or in fewer than `FEWEST_DIALOGUES` dialogues."""

# These follow from a system's answers, so that slices by them would find errors by definition.
CIRCULAR = ("prediction", "outcome", "confidence", "tag")


@dataclass(frozen=True, slots=True)
class Slice:
    filter: Filter
    n: int
    dialogues: int
    value: float
    """Accuracy in `weakest`; accuracy with commonsense minus that without in `commonsense_matters`."""
    rest: float
    """The same for the other rows."""
    p: float
    """Multiplied by the number of slices tried (Bonferroni)."""

    @property
    def reliable(self) -> bool:
        return self.p < SIGNIFICANCE


def scores_by(table: pd.DataFrame, attribute: str, where: Filter = EVERYTHING) -> pd.DataFrame:
    """A row for each of the attribute's groups, largest first or bins in order, and at most `MOST_GROUPS`.

    Columns: `n`, `dialogues`, `fixed`, `broke`; weighted F1 as `plain`, `coffee` and `difference`; `plain_accuracy`
    and `coffee_accuracy`. Each score has a `_low` and a `_high`, missing with too few dialogues. By gold or
    prediction, read accuracy, which is then recall or precision. `where.narrowed(attribute, label)` selects a group.
    """
    rows = labelled(where.apply(table))
    group = groups(rows, attribute, where.system)
    sizes = group.value_counts().head(MOST_GROUPS)
    sizes = sizes.sort_index() if group.cat.ordered else sizes
    rows = rows[["dialogue", "gold", *SYSTEMS]]
    records = {label: _scores(rows[group == label]) for label in sizes.index[sizes > 0]}
    return pd.DataFrame.from_dict(records, orient="index").rename_axis(attribute)


def weakest(table: pd.DataFrame, system: str = "coffee", where: Filter = EVERYTHING) -> list[Slice]:
    """Slices of one or two conditions where the system is less often right than elsewhere, surest first."""
    rows = labelled(where.apply(table))
    return _search(rows, is_right(rows, system).to_numpy(float), where, below_rest=True)


def commonsense_matters(table: pd.DataFrame, where: Filter = EVERYTHING) -> list[Slice]:
    """Slices of one or two conditions where commonsense fixes more than it breaks, or the reverse, surest first."""
    rows = labelled(where.apply(table))
    gain = is_right(rows, "coffee").to_numpy(float) - is_right(rows, "plain").to_numpy(float)
    return _search(rows, gain, where, below_rest=False)


def members(table: pd.DataFrame, where: Filter, scored: bool = True) -> pd.Index:
    """The index of a slice's rows. Only those with a gold label are `scored`."""
    rows = where.apply(table)
    return rows.index[rows["gold"].notna()] if scored else rows.index


def _scores(rows: pd.DataFrame) -> dict[str, float]:
    def bounded(name: str, value: float, interval: Interval | None) -> dict[str, float]:
        low, high = interval or (np.nan, np.nan)
        return {name: value, f"{name}_low": low, f"{name}_high": high}

    change = compare(rows)
    record: dict[str, float] = {"n": change.n, "dialogues": change.dialogues}
    for system in SYSTEMS:
        result = score(rows, system)
        record |= bounded(system, result.weighted_f1, result.interval)
        record |= bounded(f"{system}_accuracy", result.accuracy, result.accuracy_interval)
    record |= bounded("difference", change.weighted_f1, change.interval)
    return record | {"fixed": change.fixed, "broke": change.broke}


def _search(rows: pd.DataFrame, measure: Floats, where: Filter, below_rest: bool) -> list[Slice]:
    """Slices whose mean measure is below that of the rest, or else differs from zero either way."""
    residual = measure - measure.mean() if below_rest else measure
    if not residual.any():
        return []
    dialogue = pd.factorize(rows["dialogue"])[0]
    grouped = {name: groups(rows, name) for name in attributes_of(rows) if name not in CIRCULAR}
    codes = {name: _usable_codes(group) for name, group in grouped.items()}
    codes = {name: code for name, code in codes.items() if code.any()}
    tried = [
        (z if below_rest else -abs(z), names, example)
        for names in [*combinations(codes, 1), *combinations(codes, 2)]
        for z, example in _z_scores([codes[name] for name in names], dialogue, residual, below_rest)
    ]

    found: list[Slice] = []
    unlisted = np.ones(len(rows), dtype=bool)
    for z, names, example in sorted(tried, key=lambda candidate: candidate[0]):
        # Above -2, a slice would not stand out even if it were the only one tried.
        if len(found) == _MOST_SLICES or z > -2:
            break
        inside = np.logical_and.reduce([codes[name] == codes[name][example] for name in names])
        if residual[inside & unlisted].sum() / residual[inside].sum() < 0.5:
            continue  # Most of its effect comes from rows of slices already listed.
        unlisted &= ~inside
        narrowed = where
        for name in names:
            narrowed = narrowed.narrowed(name, grouped[name].iloc[example])
        p = min(1, len(tried) * math.erfc(-z / math.sqrt(2)) / (2 if below_rest else 1))
        value, rest = float(measure[inside].mean()), float(measure[~inside].mean())
        found.append(Slice(narrowed, int(inside.sum()), len(np.unique(dialogue[inside])), value, rest, p))
    return found


def _usable_codes(group: pd.Series) -> NDArray[np.int64]:
    """Each row's group from 1, or 0 if the group is too small, is everything, or is a missing value."""
    code = group.cat.codes.to_numpy(np.int64)
    size = np.bincount(code)[code]
    return np.where((size >= FEWEST_ROWS) & (size < len(code)) & (group != NONE), code + 1, 0)


def _z_scores(
    codes: list[NDArray[np.int64]], dialogue: NDArray[Any], residual: Floats, against_rest: bool
) -> Iterator[tuple[float, int]]:
    """For each large enough combination of the codes, its summed residual in standard errors, and one of its rows.

    The variance is the larger of two: from each dialogue's sum, since its turns are alike, and from independent rows,
    since a small slice that happens to be uniform would otherwise look certain.
    """
    cell = pd.factorize(codes[0] * (codes[-1].max() + 1) + codes[-1])[0]
    example = np.zeros(cell.max() + 1, dtype=np.intp)
    example[cell] = np.arange(len(cell))
    by_dialogue = np.bincount(dialogue, residual)
    part, parts = pd.factorize(cell * len(by_dialogue) + dialogue)  # A part is one slice's rows in one dialogue.
    part_cell, part_dialogue = np.divmod(parts, len(by_dialogue))
    part_sum, n = np.bincount(part, residual), np.bincount(cell)

    # A dialogue adds (its sum inside the slice) - share * (its whole sum); the square is expanded to keep this sparse.
    share = n / len(cell) if against_rest else np.zeros(len(n))
    clustered = np.bincount(part_cell, part_sum**2) + share**2 * (by_dialogue**2).sum()
    clustered -= 2 * share * np.bincount(part_cell, part_sum * by_dialogue[part_dialogue])
    variance = np.maximum(clustered, n * (1 - share) * (residual**2).mean())

    large = (n >= FEWEST_ROWS) & (np.bincount(part_cell) >= FEWEST_DIALOGUES)
    large &= (codes[0][example] > 0) & (codes[-1][example] > 0)
    z = np.bincount(cell, residual)[large] / np.sqrt(variance[large])
    return zip(z.tolist(), example[large].tolist(), strict=True)
