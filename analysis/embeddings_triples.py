"""One sentence in English, Hindi and mixed form, before and after fine-tuning (the paper's Figure 5)."""

import hashlib
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.caveats import backbone_reads
from analysis.embeddings_pca import pca
from coffee.cache import Results
from coffee.corpus import Turn
from coffee.errors import CoffeeError
from coffee.model.config import ModelConfig

Triples = tuple[tuple[str, ...], ...]

FORMS = ("English", "Hindi", "Mixed")
STAGES = ("Before fine-tuning", "After fine-tuning")
MOST_TRIPLES = 8
TRIPLES: Triples = (
    (
        "I am very scared of tomorrow's exam",
        "Mujhe kal ki pariksha se bahut darr lag raha hai",
        "Kal ke exam se main bahut scared hoon",
    ),
    (
        "This is the best gift of my life!",
        "Yeh meri zindagi ka sabse accha tohfa hai!",
        "Yeh meri life ka best gift hai!",
    ),
    ("Why did you lie to me again?", "Tumne mujhse phir jhooth kyun bola?", "Tumne mujhse again lie kyun kiya?"),
    (
        "The shop opens at ten in the morning",
        "Dukaan subah das baje khulti hai",
        "Shop morning mein das baje open hoti hai",
    ),
)
"""Model-written."""

_STORED = "triples-" + hashlib.sha256(repr(TRIPLES).encode()).hexdigest()[:8]


def triples_of(typed: pd.DataFrame) -> Triples:
    """The rows that have all three `FORMS`."""
    rows = (tuple(text.strip() for text in row) for row in typed[list(FORMS)].fillna("").to_numpy())
    triples = tuple(dict.fromkeys(row for row in rows if all(row)))
    if not 2 <= len(triples) <= MOST_TRIPLES:
        raise CoffeeError(
            f"Distances are measured against other sentences: fill in all three forms of 2 to {MOST_TRIPLES} sentences."
        )
    return triples


def stored_vectors(results: Results, triples: Triples) -> NDArray[Any] | None:
    """Only the example triples are ever stored."""
    return results.get(_STORED) if triples == TRIPLES else None


def triple_vectors(results: Results, triples: Triples) -> NDArray[Any]:
    """[stage, sentence, form, width]"""
    turns = [Turn("", text) for triple in triples for text in triple]
    stages = [results.load_model().vectors(turns, pretrained) for pretrained in (True, False)]
    vectors = np.reshape(stages, (len(STAGES), len(triples), len(FORMS), -1))
    return results.put(_STORED, vectors) if triples == TRIPLES else vectors


def triple_points(triples: Triples, vectors: NDArray[Any]) -> pd.DataFrame:
    """A row for each `stage`, `sentence` and `form`. Each stage has its own principal components, scaled alike."""
    places = [pca(stage.reshape(-1, stage.shape[-1]), 2).coordinates for stage in vectors]
    x, y = np.concatenate([place / (place[:, 0].std() or 1) for place in places]).T
    index = pd.MultiIndex.from_product([STAGES, range(1, len(triples) + 1), FORMS], names=["stage", "sentence", "form"])
    return pd.DataFrame({"text": np.tile(np.ravel(triples), len(STAGES)), "x": x, "y": y}, index).reset_index()


def relative_distances(vectors: NDArray[Any]) -> pd.DataFrame:
    """A row a pair of forms, a column a stage: the distance within a sentence over that between different sentences.

    Fine-tuning stretches the whole space, so bare distances before and after cannot be compared.
    """
    same = np.eye(vectors.shape[1], dtype=bool)
    rows = {}
    for first, second in combinations(range(len(FORMS)), 2):
        gaps = np.linalg.norm(vectors[:, :, None, first].astype(float) - vectors[:, None, :, second], axis=-1)
        within, between = gaps[:, same].mean(axis=1), gaps[:, ~same].mean(axis=1)
        ratio = np.divide(within, between, out=np.ones_like(within), where=between > 0)
        rows[f"{FORMS[first]} and {FORMS[second]}"] = ratio
    return pd.DataFrame.from_dict(rows, orient="index", columns=list(STAGES)).rename_axis("Forms")


def distance_sentence(distances: pd.DataFrame, sentences: int) -> str:
    before, after = distances.mean()
    change = "drew them closer" if after < before else "moved them apart"
    return (
        f"A sentence's forms lie {before:.0%} as far apart as different sentences before fine-tuning, and {after:.0%} "
        f"after: it {'changed little' if abs(after - before) < 0.05 else change} (n = {sentences})."
    )


def input_sentence(config: ModelConfig) -> str:
    owed = " Some of the closeness may be owed to that English." * (config.text_form != "text")
    return f"Before and after fine-tuning alike, the backbone reads {backbone_reads(config, in_dialogue=False)}.{owed}"
