"""KET's vocabulary, word vectors, ConceptNet neighbours and affect."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.decomposition import PCA
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from coffee.errors import CoffeeError
from coffee.knowledge.sentences import SentenceEncoder
from coffee.model.ket import NEIGHBOURS, START, WORD_WIDTH, Ket, words_of

Graph = dict[str, list[tuple[str, float]]]
"""A word's neighbours and their edges' weights, from 0 to 1, heaviest first."""


def _table(path: Path, columns: list[str], layout: str) -> pd.DataFrame:
    try:
        return pd.read_csv(path, sep="\t", names=columns, dtype=str, quoting=csv.QUOTE_NONE, keep_default_na=False)
    except (OSError, ValueError) as error:
        raise CoffeeError(f"{path} could not be read: give a file of tab-separated {layout}.") from error


def read_conceptnet(path: Path) -> Graph:
    layout = "relation, head, tail and, if you have it, weight"
    edges = _table(path, ["relation", "head", "tail", "weight"], layout).fillna("")
    edges = edges[edges["tail"] != ""]
    if edges.empty:
        raise CoffeeError(f"{path} has no edges: give a file of tab-separated {layout}.")
    weights = pd.to_numeric(edges["weight"], errors="coerce").fillna(1)
    edges = edges.assign(weight=weights / weights.max()).sort_values("weight", ascending=False, kind="stable")
    graph: Graph = {}
    for _, head, tail, weight in edges.drop_duplicates(["head", "tail"]).itertuples(index=False):
        if len(found := graph.setdefault(head.lower(), [])) < NEIGHBOURS:
            found.append((tail.lower(), weight))
    return graph


def read_affect(path: Path | None) -> dict[str, float]:
    """The length of (valence - 0.5, arousal / 2), rescaled to run from 0 to 1.

    `path` is NRC-VAD. Without it VADER stands in, and as it has no arousal, the strength of its valence does.
    """
    if path:
        layout = "word, valence, arousal and dominance"
        table = _table(path, ["word", "valence", "arousal", "dominance"], layout).set_index("word")
        table = table[["valence", "arousal"]].apply(pd.to_numeric, errors="coerce").dropna()
        if len(table) < 2:
            raise CoffeeError(f"{path} has no scores: give a file of tab-separated {layout}.")
        if table.min(axis=None) < 0:  # Its second version runs from -1 to 1.
            table = (table + 1) / 2
        valence, arousal = table["valence"], table["arousal"]
    else:
        rating = pd.Series(SentimentIntensityAnalyzer().lexicon) / 4
        valence, arousal = 0.5 + rating / 2, rating.abs()
    length = np.hypot(valence - 0.5, arousal / 2)
    return ((length - length.min()) / (length.max() - length.min())).to_dict()


def vocabulary_of(utterances: Iterable[str], graph: Graph) -> tuple[str, ...]:
    """The words said twice or known to the graph, and their neighbours."""
    counts = Counter(word for text in utterances for word in words_of(text))
    words = {word for word, count in counts.items() if count > 1 or word in graph}
    return tuple(sorted(words | {concept for word in words for concept, _ in graph.get(word, [])}))


@torch.no_grad()
def furnish(ket: Ket, vocabulary: Sequence[str], graph: Graph, affect: dict[str, float], of: SentenceEncoder) -> None:
    vectors = PCA(min(WORD_WIDTH, len(vocabulary)), random_state=0).fit_transform(of.encode(vocabulary).numpy())
    ket.vectors.weight[START + 1 :, : vectors.shape[1]] = torch.from_numpy(vectors / vectors.std())
    ket.affect[START + 1 :] = torch.tensor([affect.get(word, 0.5) for word in vocabulary])
    for word, number in ket.numbers.items():
        known = [(ket.numbers[concept], weight) for concept, weight in graph.get(word, []) if concept in ket.numbers]
        ket.neighbours[number, : len(known)] = torch.tensor([concept for concept, _ in known])
        ket.edge_weights[number, : len(known)] = torch.tensor([weight for _, weight in known])
