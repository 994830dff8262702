"""The utterances that the model finds most alike."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SPACE = "fine-tuned"
"""In the default model it holds each utterance alone, whatever came before it."""

_PART = 4096
"""Rows that are widened from half precision together."""


def most_similar(vectors: NDArray[Any], at: int, count: int) -> pd.Series:
    """The cosine similarity of the nearest other rows to row `at`, by row, highest first."""
    target = _unit(vectors[at : at + 1])[0]
    parts = [_unit(vectors[start : start + _PART]) @ target for start in range(0, len(vectors), _PART)]
    return pd.Series(np.concatenate(parts), name="similarity").drop(at).nlargest(count)


def _unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    wide = np.array(vectors, np.float32)
    wide /= np.linalg.norm(wide, axis=1, keepdims=True).clip(1e-12)
    return wide
