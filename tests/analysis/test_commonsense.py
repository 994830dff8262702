from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import adjusted_mutual_info_score

from analysis import commonsense
from analysis.commonsense import (
    associations,
    closest_pair,
    infer_all,
    information_sentence,
    label_column,
    leading_inferences,
    pair_rows,
    relation_information,
    stored_inferences,
    with_labels,
)
from coffee.cache import Results
from coffee.corpus import read_text
from coffee.errors import CoffeeError
from coffee.knowledge.relations import RELATIONS, Inference
from tests.tables import prediction_table, table_of


def answers(seed=0, n=600):
    """xWant often follows the label, xReact is the label, and the rest is noise of many kinds."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(4, size=n)
    columns = {
        "xWant": np.where(rng.random(n) < 0.5, labels, rng.integers(12, size=n)),
        "xReact": labels,
        "xNeed": rng.integers(3, size=n),
        "xAttr": rng.integers(200, size=n),
        "oWant": np.arange(n),
        "oEffect": 0,
        "label": labels,
    }
    return pd.DataFrame(columns).astype("str")


@pytest.mark.parametrize("seed", range(3))
def test_information_is_adjusted_mutual_information(seed):
    rows = answers(seed)
    found = relation_information(rows)
    for relation in ("xWant", "xReact", "xAttr"):
        expected = adjusted_mutual_info_score(rows["label"], rows[relation], average_method="min")
        assert found.loc[relation, "information"] == pytest.approx(expected, abs=0.01)
    assert list(found.index[:2]) == ["xReact", "xWant"]


def test_many_distinct_answers_earn_nothing():
    found = relation_information(answers())
    assert found.index[found["above_chance"]].tolist() == ["xReact", "xWant"]
    assert found.loc[["oWant", "oEffect"], "information"].tolist() == pytest.approx([0, 0], abs=1e-9)
    assert found.loc["oWant", ["distinct_answers", "n"]].tolist() == [600, 600]
    assert "removes 100.0%" in information_sentence(found)
    assert "no relation" in information_sentence(found.loc[["xNeed", "oWant"]])


def test_information_does_not_depend_on_the_order_of_labels():
    rows = answers()
    renamed = rows.assign(label=rows["label"].map({"0": "c", "1": "a", "2": "d", "3": "b"}))
    pd.testing.assert_frame_equal(relation_information(rows), relation_information(renamed))


def test_associations_of_a_two_by_two_table():
    rows = pd.DataFrame(
        [("to hide", "fear")] * 8 + [("to hide", "joy")] * 2 + [("to sing", "fear")] * 7 + [("to sing", "joy")] * 23,
        columns=["xWant", "label"],
    )
    pairs = associations(rows, "xWant")
    oracle = chi2_contingency([[8, 2], [7, 23]], correction=False)
    assert pairs["expected"].tolist() == pytest.approx(oracle.expected_freq.ravel())
    assert pairs["residual"].tolist() == pytest.approx(oracle.statistic**0.5 * np.array([1, -1, -1, 1]))
    assert pairs["close"].tolist() == [True, False, False, True]
    assert leading_inferences(pairs) == ["to hide", "to sing"]
    assert closest_pair(pairs.iloc[1:]) == {"inference": "to sing", "emotion": "joy"}
    assert pair_rows(table_of(["x"] * 40), rows, "xWant", "to hide", "joy").index.tolist() == [8, 9]


def test_only_labelled_rows_of_the_filter_count():
    rows = answers()
    labels = rows["label"].where(rows.index % 2 == 0).iloc[:100]
    assert with_labels(rows.drop(columns="label"), labels).index.tolist() == list(range(0, 100, 2))
    for few in (labels.iloc[:0], labels.iloc[:10], rows["label"][rows["label"] == "1"]):
        with pytest.raises(CoffeeError, match="widen the filter"):
            with_labels(rows.drop(columns="label"), few)


def test_without_gold_the_labels_owe_nothing_to_the_inferences():
    assert label_column(prediction_table(2)) == "gold"
    assert label_column(prediction_table(2, gold=False)) == "plain"


def results_for(texts):
    def infer(events):
        return [
            {r: [Inference(f"{r} {event}", 0.5, 2)] if r != "oEffect" else [] for r in RELATIONS} for event in events
        ]

    results = Results(read_text("Anu: hi"), lambda: SimpleNamespace(pipeline=SimpleNamespace(infer=infer)))
    results.table = lambda progress: table_of(texts)
    return results


def test_stored_inferences_keep_their_rows():
    results = results_for(["kya hai", "ghar party", "?", "डर"])
    assert stored_inferences(results) is None
    infer_all(results)
    stored = stored_inferences(results)
    assert stored["xNeed"].to_dict() == {1: "xNeed home party", 3: "xNeed fear"}
    assert stored["oEffect"].tolist() == ["(none)", "(none)"]


@pytest.mark.parametrize(("texts", "kept"), [(["party"] * 20, 5), (["kya"], 0)])
def test_a_large_corpus_is_sampled_and_one_without_topics_is_empty(monkeypatch, texts, kept):
    monkeypatch.setattr(commonsense, "SAMPLE", 5)
    results = results_for(texts)
    infer_all(results)
    assert stored_inferences(results).shape == (kept, 9)
