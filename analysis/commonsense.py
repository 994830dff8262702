"""What the inferences say about the emotions of a corpus (the paper's Figure 4, by an order-free measure)."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.commonsense_steps import example_of, store_reading
from analysis.embeddings_pca import seeded_sample
from coffee.cache import Results
from coffee.errors import CoffeeError
from coffee.knowledge.relations import RELATIONS
from coffee.progress import Progress, in_parts, silent

SAMPLE = 3000
"""The most utterances for which all nine relations are asked."""
FEWEST = 30
"""Utterances below which nothing can be told from chance."""
SHUFFLES = 200
LEAST_COUNT = 3
"""How often an inference must meet an emotion to be said to go with it."""

NO_INFERENCE = "(none)"

_MOST_SHOWN = 14
_ANSWERS = "first-inferences"


def stored_inferences(results: Results) -> pd.DataFrame | None:
    """The best inference for each relation, indexed like the table. Utterances with no topics are left out."""
    stored = results.get(_ANSWERS)
    return None if stored is None else _as_frame(stored)


def infer_all(results: Results, progress: Progress = silent) -> pd.DataFrame:
    """Ask the knowledge model what `stored_inferences` gives, for a seeded sample of a large corpus."""
    topics = results.table(progress)["topics"]
    topics = topics[topics.str.len() > 0]
    events = topics.iloc[seeded_sample(len(topics), SAMPLE)].map(" ".join)
    progress("Loading the model", 0, 0)
    pipeline = results.load_model().pipeline
    answers = (
        [found[relation][0].text if found[relation] else NO_INFERENCE for relation in RELATIONS]
        for part in in_parts(events.tolist(), 32, "Inferring all nine relations", progress)
        for found in pipeline.infer(part)
    )
    rows = [[at, *row] for row, at in zip(answers, events.index, strict=True)]
    return _as_frame(results.put(_ANSWERS, np.array(rows, dtype=str).reshape(-1, 1 + len(RELATIONS))))


def precompute(results: Results, progress: Progress = silent) -> None:
    """Store all that the Commonsense page needs to open without the model. It includes one utterance's words."""
    store_reading(results, example_of(results.table(progress)))
    if stored_inferences(results) is None:
        infer_all(results, progress)


def label_column(table: pd.DataFrame) -> str:
    """Gold, or else the prediction without commonsense: the one with it was made from these very inferences."""
    return "gold" if table["gold"].notna().any() else "plain"


def with_labels(inferences: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    """The inferences of the utterances that have one of these labels, with a further column `label`."""
    joined = inferences.join(labels.dropna().rename("label"), how="inner")
    if len(joined) < FEWEST or joined["label"].nunique() < 2:
        raise CoffeeError(
            f"Comparing inferences with emotions needs {FEWEST} utterances with topics (here {len(joined)}) "
            f"and two emotions among them (here {joined['label'].nunique()}): "
            "widen the filter or open a larger corpus."
        )
    return joined


def relation_information(labelled: pd.DataFrame) -> pd.DataFrame:
    """A row a relation, most telling first, from `with_labels`.

    `information` is adjusted mutual information (Vinh et al. 2010) over the labels' entropy: 0 for what shuffled labels
    score with these very answers, however many there are, and 1 when the answer settles the label. `chance` is what
    the luckiest twentieth of shuffles exceed.
    """
    labels = pd.factorize(labelled["label"])[0]
    orders = np.vstack([labels, np.random.default_rng(0).permuted(np.tile(labels, (SHUFFLES, 1)), axis=1)])
    size = labels.max() + 1
    rows = {}
    for relation in labelled.columns.drop("label"):
        answers, distinct = pd.factorize(labelled[relation])
        # The uncertainty about the label that the answer leaves.
        left = np.array([_entropy(answers * size + order) for order in orders]) - _entropy(answers)
        expected = left[1:].mean()
        gain = 1 - left / expected if expected > 1e-9 else np.zeros_like(left)
        chance = np.quantile(gain[1:], 0.95)
        rows[relation] = gain[0], chance, bool(gain[0] > chance + 1e-9), len(distinct), len(labels)
    columns = ["information", "chance", "above_chance", "distinct_answers", "n"]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("relation")
    return table.sort_values("information", ascending=False, kind="stable")


def information_sentence(information: pd.DataFrame) -> str:
    n, telling = information["n"].iloc[0], information[information["above_chance"]]
    if telling.empty:
        return f"In these {n:,} utterances no relation tells more about the emotion than chance would."
    best = str(telling.index[0])
    return (
        f"{best} ({RELATIONS[best].lower()}) tells the most: it removes {telling['information'].iloc[0]:.1%} of the "
        f"uncertainty about the emotion. {len(telling)} of {len(information)} beat chance (n = {n:,})."
    )


def associations(labelled: pd.DataFrame, relation: str) -> pd.DataFrame:
    """A row for each pair of `inference` and `emotion`: its `count`, the count `expected` were they unrelated, and
    the gap in standard deviations, `residual` (Haberman's adjusted residual). `close` pairs meet well above chance."""
    counts = pd.crosstab(labelled[relation].rename("inference"), labelled["label"].rename("emotion"))
    observed, n = counts.to_numpy(), len(labelled)
    down, across = observed.sum(axis=1, keepdims=True) / n, observed.sum(axis=0) / n
    expected = n * down * across
    spread = np.sqrt(expected * (1 - down) * (1 - across))
    residual = np.divide(observed - expected, spread, out=np.zeros_like(expected), where=spread > 0)
    columns = {"count": observed.ravel(), "expected": expected.ravel(), "residual": residual.ravel()}
    pairs = pd.DataFrame(columns, pd.MultiIndex.from_product([counts.index, counts.columns])).reset_index()
    return pairs.assign(close=(pairs["count"] >= LEAST_COUNT) & (pairs["residual"] >= 2))


def leading_inferences(pairs: pd.DataFrame) -> list[str]:
    """Of `associations`: each emotion's two closest inferences, then the commonest, until a figure is full."""
    close = (
        pairs[pairs["close"]].sort_values(["emotion", "residual"], ascending=[True, False]).groupby("emotion").head(2)
    )
    common = pairs.groupby("inference")["count"].sum().sort_values(ascending=False, kind="stable")
    return list(dict.fromkeys([*close["inference"], *common.index]))[: max(_MOST_SHOWN, close["inference"].nunique())]


def closest_pair(pairs: pd.DataFrame) -> dict[str, str]:
    """Its `inference` and its `emotion`."""
    best = pairs.sort_values(["close", "residual"]).iloc[-1]
    return {name: best[name] for name in ("inference", "emotion")}


def pair_rows(rows: pd.DataFrame, labelled: pd.DataFrame, relation: str, inference: str, emotion: str) -> pd.DataFrame:
    """The utterances behind one of `associations`."""
    return rows.loc[labelled.index[(labelled[relation] == inference) & (labelled["label"] == emotion)]]


def _as_frame(stored: NDArray[Any]) -> pd.DataFrame:
    """The first column numbers the rows."""
    return pd.DataFrame(stored[:, 1:], stored[:, 0].astype(int), pd.Index(RELATIONS), dtype="str")


def _entropy(codes: NDArray[Any]) -> float:
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    return float(-shares @ np.log(shares))
