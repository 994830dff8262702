"""Principal components, in NumPy so that a map never waits for scikit-learn to load."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coffee.errors import CoffeeError

SAMPLE = 4000
"""The most utterances that a projection is fitted on, or a map draws. Up to here UMAP finds neighbours exactly."""
FEWEST_FOR_PCA = 4


@dataclass(frozen=True, slots=True)
class Projection:
    coordinates: NDArray[np.float32]
    """A row an utterance; NaN for one outside UMAP's sample."""
    axes: tuple[str, ...]


def seeded_sample(size: int, most: int) -> NDArray[np.int64]:
    """Positions in order: all of them, or the same `most` every time."""
    return np.sort(np.random.default_rng(0).permutation(size)[:most])


def pca(vectors: NDArray[Any], dimensions: int) -> Projection:
    require(len(vectors), FEWEST_FOR_PCA, "A map")
    sample = vectors[seeded_sample(len(vectors), SAMPLE)].astype(np.float32)
    centre = sample.mean(axis=0)
    sample -= centre
    variances, directions = np.linalg.eigh(sample.T @ sample)
    axes = directions[:, ::-1][:, :dimensions]
    # An axis's sign is arbitrary: fix it, so that the map is the same on every machine.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(dimensions)])
    shares = variances[::-1][:dimensions].clip(0) / (variances.sum() or 1)
    parts = [(vectors[start : start + SAMPLE] - centre) @ axes for start in range(0, len(vectors), SAMPLE)]
    names = tuple(f"PC {number} ({share:.0%} of variance)" for number, share in enumerate(shares, 1))
    return Projection(np.concatenate(parts, dtype=np.float32), names)


def require(utterances: int, fewest: int, what: str) -> None:
    if utterances < fewest:
        raise CoffeeError(
            f"{what} needs at least {fewest} utterances and this corpus has {utterances}: open a larger one."
        )
