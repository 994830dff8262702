import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from analysis import scores
from coffee.errors import CoffeeError
from tests.tables import LABELS, prediction_table, table_of


def stored(gold, plain, coffee=None, turns=1):
    """Labels alone, as stored results have them."""
    dialogue = np.arange(len(gold)) // turns
    return pd.DataFrame({"dialogue": dialogue, "gold": gold, "plain": plain, "coffee": coffee or plain})


@pytest.mark.parametrize("seed", range(6))
def test_scores_match_scikit_learn_with_gaps_and_unknown_labels(seed):
    rng = np.random.default_rng(seed)
    table = prediction_table(dialogues=2 + 3 * seed, turns=5, seed=seed)
    table.loc[rng.random(len(table)) < 0.1, "gold"] = None
    table.loc[rng.random(len(table)) < 0.1, "gold"] = "boredom"
    table["llm"] = table["coffee"].mask(rng.random(len(table)) < 0.2)
    rows = table.dropna(subset="gold")
    gold, answers = list(rows["gold"]), list(rows["llm"].fillna(scores.NO_ANSWER))
    seen = sorted({*gold, *answers} - {scores.NO_ANSWER})

    score = scores.score(table, "llm")
    assert score.n == len(rows)
    assert score.accuracy == pytest.approx(metrics.accuracy_score(gold, answers))
    assert score.weighted_f1 == pytest.approx(metrics.f1_score(gold, answers, labels=seen, average="weighted"))
    assert score.macro_f1 == pytest.approx(metrics.f1_score(gold, answers, labels=seen, average="macro"))

    emotions = scores.per_emotion(table, "llm")
    expected = metrics.precision_recall_fscore_support(gold, answers, labels=list(emotions.index), zero_division=0)
    np.testing.assert_allclose(emotions.to_numpy().T, expected)

    matrix = scores.confusion_matrix(table, "llm")
    expected = metrics.confusion_matrix(gold, answers, labels=list(matrix.columns))
    np.testing.assert_array_equal(matrix, expected[: len(matrix)])
    for (truth, answer), count in matrix.stack().items():
        assert len(scores.cell_rows(table[["gold", "llm"]], "llm", truth, answer)) == count


def test_a_missing_emotion_keeps_its_place():
    table = table_of(["a"] * 4, gold=["joy"] * 4, plain=["joy", "joy", "joy", "fear"])
    counts = scores.confusion_matrix(table, "plain")
    assert tuple(counts.index) == tuple(counts.columns) == LABELS
    assert counts.loc["joy", ["joy", "fear"]].tolist() == [3, 1]
    assert counts.to_numpy().sum() == 4


def test_both_systems_matrices_have_the_same_labels_without_probability_columns():
    table = stored(["joy", "joy"], ["joy", "fear"], ["anger", "joy"])
    change = scores.confusion_matrix(table, "coffee") - scores.confusion_matrix(table, "plain")
    assert change.loc["joy"].to_dict() == {"anger": 1, "fear": -1, "joy": 0}


def test_outcomes():
    table = stored(["a", "a", "a", "a", None, "a"], ["b", "a", "a", "b", None, "a"], ["a", "b", "a", "c", None, None])
    assert scores.outcome(table).fillna("-").tolist() == [*scores.OUTCOMES, "-", "broke"]


def weighted_f1(gold, predicted):
    f1 = [2 * np.sum((gold == k) & (predicted == k)) / (np.sum(gold == k) + np.sum(predicted == k)) for k in set(gold)]
    return np.average(f1, weights=[np.sum(gold == k) for k in set(gold)])


def test_intervals_and_p_match_scipy_over_dialogues():
    table = prediction_table(dialogues=40, turns=6, seed=3)
    gold, plain, coffee = (table[c].map(LABELS.index).to_numpy().reshape(40, 6) for c in ("gold", "plain", "coffee"))

    def both(chosen):
        before, after = (weighted_f1(gold[chosen].ravel(), system[chosen].ravel()) for system in (plain, coffee))
        return np.array([before, after - before])

    def swapped(first, second):
        answers = np.concatenate([plain, coffee])
        return weighted_f1(gold.ravel(), answers[second].ravel()) - weighted_f1(gold.ravel(), answers[first].ravel())

    ids = np.arange(40)
    low, high = stats.bootstrap([ids], both, n_resamples=1000, method="percentile", rng=0).confidence_interval
    test = stats.permutation_test([ids, ids + 40], swapped, permutation_type="samples", n_resamples=1000, rng=0)
    comparison = scores.compare(table)
    assert scores.score(table, "plain").interval == pytest.approx((low[0], high[0]), abs=0.01)
    assert comparison.interval == pytest.approx((low[1], high[1]), abs=0.01)
    assert comparison.weighted_f1 == pytest.approx(test.statistic)
    assert comparison.p == pytest.approx(test.pvalue, abs=0.05)
    assert comparison == scores.compare(table)


@pytest.mark.parametrize("dialogues", [100, 4000])
def test_a_dialogue_of_copies_counts_once(dialogues):
    answers = np.repeat(["joy", "fear"], 10 * dialogues // 2).tolist()
    low, high = scores.score(stored(["joy"] * len(answers), answers, turns=10), "plain").accuracy_interval
    assert (high - low) / 2 == pytest.approx(1.96 * np.sqrt(0.25 / dialogues), rel=0.12)


@pytest.mark.parametrize(
    ("fixed", "broke", "turns", "verdict"),
    [
        (31, 27, 1, "no reliable difference"),
        (4, 0, 1, "no reliable difference"),
        (0, 0, 1, "no reliable difference"),
        (30, 2, 1, "reliably better"),
        (2, 30, 1, "reliably worse"),
        (30, 0, 10, "no reliable difference"),
        (30, 2, 20, "too few dialogues to tell"),
    ],
)
def test_sentence(fixed, broke, turns, verdict):
    rest = ["a"] * (100 - fixed - broke)
    table = stored(["a"] * 100, ["b"] * fixed + ["a"] * broke + rest, ["a"] * fixed + ["b"] * broke + rest, turns)
    assert scores.compare(table).sentence == f"Commonsense fixed {fixed}, broke {broke}: {verdict}"


def test_a_system_that_never_answers_scores_nothing():
    table = prediction_table().assign(llm=None)
    comparison = scores.compare(table, "coffee", "llm", name="The LLM")
    assert scores.score(table, "llm").weighted_f1 == 0
    assert comparison.sentence == f"The LLM fixed 0, broke {(table['gold'] == table['coffee']).sum()}: reliably worse"


def test_evaluate_is_strict_json_even_for_one_utterance():
    report = json.loads(json.dumps(scores.evaluate(stored(["joy"], ["fear"], ["joy"])), allow_nan=False))
    assert [report[key]["weighted_f1"] for key in ("plain", "coffee", "difference")] == [0, 1, 1]
    assert report["coffee"]["interval"] is None
    assert report["coffee"]["per_emotion"]["joy"] == {"precision": 1, "recall": 1, "f1": 1, "support": 1}


@pytest.mark.parametrize("table", [prediction_table(2, gold=False), table_of([])])
def test_scores_need_gold(table):
    with pytest.raises(CoffeeError, match="gold label"):
        scores.evaluate(table)
