"""Ranges of the numeric attributes. They are fixed, so that a bin means the same in every corpus and in a filter."""

import numpy as np
import pandas as pd

Range = tuple[float, float | None]
"""Both ends count. None leaves the top open."""

BINS: dict[str, tuple[Range, ...]] = {
    "confidence": ((0, 0.39), (0.4, 0.59), (0.6, 0.79), (0.8, 1)),
    "length": ((0, 3), (4, 7), (8, 15), (16, None)),
    "position": ((1, 1), (2, 4), (5, 10), (11, None)),
    "cmi": ((0, 0), (1, 15), (16, 30), (31, 50)),
}


def range_label(span: Range) -> str:
    low, high = span
    if high is None:
        return f"{low:g} or more"
    return f"{low:g}" if low == high else f"{low:g} to {high:g}"


def within(values: pd.Series, attribute: str, span: Range) -> pd.Series:
    """Values are compared as they are shown, confidence to two places and CMI whole, so bins leave no gaps."""
    low, high = span
    return values.round(2 if attribute == "confidence" else 0).between(low, np.inf if high is None else high)


def binned(values: pd.Series, attribute: str) -> pd.Series:
    """Each value's range label, as an ordered categorical."""
    spans = BINS[attribute]
    codes = np.select([within(values, attribute, span) for span in spans], range(len(spans)), -1)
    labels = pd.Index([range_label(span) for span in spans])
    return pd.Series(pd.Categorical.from_codes(codes, labels, ordered=True), values.index)
