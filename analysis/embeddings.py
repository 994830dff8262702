"""Maps of a corpus's vectors. The whole corpus is projected first and filtered afterwards, so points never move."""

from threading import Lock

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.caveats import turn_context
from analysis.embeddings_pca import SAMPLE, Projection, require, seeded_sample
from analysis.embeddings_triples import TRIPLES, triple_vectors
from analysis.features import values
from coffee.cache import SPACES, Results
from coffee.model.config import ModelConfig
from coffee.progress import Progress, silent

FEWEST_FOR_UMAP = 30
MOST_SPEAKERS = 7
OTHERS = "(others)"

_WIDEST_GAP = 1.0
"""In UMAP's units, in which neighbours lie within about one of each other."""
_FITTING = Lock()  # Two UMAP fits at once can end the process.


def spaces(config: ModelConfig) -> dict[str, str]:
    """Those of `SPACES` that a model with a backbone has, each with what it holds."""
    found = {
        "pretrained": "Each utterance alone, as the backbone read it before it learnt emotions.",
        "fine-tuned": f"Each utterance {turn_context(config)}, as the backbone reads it after learning emotions.",
        "fused": "Each utterance after its dialogue and its commonsense have been mixed in.",
    }
    if config.architecture == "ket":
        del found["pretrained"]
    return found


def stored_umap(results: Results, space: str, dimensions: int) -> Projection | None:
    """None until `fit_umap` has run."""
    require(sum(len(dialogue.turns) for dialogue in results.corpus.dialogues), FEWEST_FOR_UMAP, "UMAP")
    stored = results.get(_umap_name(space, dimensions))
    return None if stored is None else _umap_projection(stored)


def fit_umap(results: Results, space: str, dimensions: int, progress: Progress = silent) -> Projection:
    """Slow: call it off the page's thread. It waits for any other fit."""
    progress("Waiting to fit UMAP", 0, 0)
    with _FITTING:
        if stored := stored_umap(results, space, dimensions):
            return stored
        vectors = results.vectors(space, progress)
        progress("Starting UMAP, which takes about a minute the first time", 0, 0)
        from umap import UMAP

        progress("Fitting UMAP", 1, 2)
        chosen = seeded_sample(len(vectors), SAMPLE)
        umap = UMAP(
            n_components=dimensions, metric="cosine", init="pca", random_state=0, n_jobs=1, compatibility_layout=True
        )
        coordinates = np.full((len(vectors), dimensions), np.nan, np.float32)
        coordinates[chosen] = umap.fit_transform(vectors[chosen].astype(np.float32))
        return _umap_projection(results.put(_umap_name(space, dimensions), coordinates))


def precompute(results: Results, progress: Progress = silent) -> None:
    """Store all that the Embeddings page would compute: each space, its UMAP in 2D and 3D, and the example triples."""
    for space in SPACES:
        results.vectors(space, progress)
        for dimensions in (2, 3):
            fit_umap(results, space, dimensions, progress)
    triple_vectors(results, TRIPLES)


def colourings(table: pd.DataFrame) -> list[str]:
    """What this corpus can be coloured by."""
    return ["gold", "prediction", "error", "speaker"] if table["gold"].notna().any() else ["prediction", "speaker"]


def map_points(rows: pd.DataFrame, projection: Projection, colouring: str, system: str) -> pd.DataFrame:
    """The rows to draw, with their `group` and their place as `x`, `y` and perhaps `z`."""
    placed = rows[~np.isnan(projection.coordinates[rows.index, 0])]
    drawn = placed.iloc[seeded_sample(len(placed), SAMPLE)]
    places = dict(zip("xyz", projection.coordinates[drawn.index].T, strict=False))
    return drawn.assign(group=_groups(drawn, colouring, system), **places)


def _groups(rows: pd.DataFrame, colouring: str, system: str) -> pd.Series:
    if colouring == "error":
        verdicts = (rows[system] == rows["gold"]).map({True: "right", False: "wrong"})
        return verdicts.where(rows["gold"].notna(), "no gold label")
    found = values(rows, colouring, system)
    if colouring == "speaker":
        return found.where(found.isin(found.value_counts().index[:MOST_SPEAKERS]), OTHERS)
    return found


def _umap_projection(coordinates: NDArray[np.float32]) -> Projection:
    """With empty stretches of each axis shortened: UMAP puts an island at any distance, which crushes the rest."""
    closed, placed = np.array(coordinates), np.flatnonzero(~np.isnan(coordinates[:, 0]))
    for axis in closed.T:
        order = placed[axis[placed].argsort()]
        axis[order] = np.diff(axis[order], prepend=axis[order[0]]).clip(max=_WIDEST_GAP).cumsum()
    return Projection(closed, tuple(f"UMAP {n + 1}" for n in range(closed.shape[1])))


def _umap_name(space: str, dimensions: int) -> str:
    return f"umap-{space}-{dimensions}d"
