import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from analysis.features import add_features
from analysis.filter import Filter
from analysis.slices import MOST_GROUPS, commonsense_matters, scores_by, weakest
from coffee.errors import CoffeeError
from tests.tables import prediction_table, table_of

TABLE = add_features(prediction_table(dialogues=80, turns=15))


def answering(table, plain, coffee):
    """The table with each system right in just these rows."""
    return table.assign(plain=table["gold"].where(plain, "wrong"), coffee=table["gold"].where(coffee, "wrong"))


@pytest.mark.parametrize("attribute", ["speaker", "length", "user.setting"])
def test_scores_by_an_attribute(attribute):
    where = Filter(position=(2, 9))
    found = scores_by(TABLE, attribute, where)
    assert found["n"].sum() == 80 * 8
    for label, row in found.iterrows():
        rows = where.narrowed(attribute, label).apply(TABLE)
        plain, coffee = (f1_score(rows["gold"], rows[s], average="weighted") for s in ("plain", "coffee"))
        assert row[["plain", "coffee", "difference"]].tolist() == pytest.approx([plain, coffee, coffee - plain])
        assert row["dialogues"] == rows["dialogue"].nunique()
        assert row["coffee_low"] < coffee < row["coffee_high"]


def test_bins_keep_their_order_and_a_column_of_ids_is_cut_short():
    assert scores_by(TABLE, "position").index.tolist() == ["1", "2 to 4", "5 to 10", "11 or more"]
    found = scores_by(TABLE.assign(**{"user.id": TABLE["dialogue"]}), "user.id")
    assert len(found) == MOST_GROUPS
    assert found["plain_low"].isna().all()


def test_a_planted_weakness_is_found_once():
    planted = (TABLE["speaker"] == "Dev") & (TABLE["user.setting"] == "office")
    right = np.random.default_rng(1).random(len(TABLE)) < np.where(planted, 0.15, 0.6)
    table = answering(TABLE, np.ones_like(right), right)
    first, *others = weakest(table)
    assert first.filter == Filter.from_dict({"speaker": "Dev", "user.setting": "office"})
    assert (first.n, first.value, first.rest) == (planted.sum(), right[planted].mean(), right[~planted].mean())
    assert first.reliable
    assert not any(other.reliable for other in others)
    assert weakest(table, "plain") == []


def test_where_commonsense_helps_and_where_it_harms():
    chance = np.random.default_rng(1).random(len(TABLE))
    shift = 0.3 * (TABLE["speaker"] == "Anu") - 0.3 * (TABLE["speaker"] == "Dev")
    table = answering(TABLE, chance < 0.5, chance < 0.5 + shift)
    where = Filter(position=(2, None))
    found = {s.filter: np.sign(s.value) for s in commonsense_matters(table, where) if s.reliable}
    assert found == {where.narrowed("speaker", "Anu"): 1, where.narrowed("speaker", "Dev"): -1}


def test_with_independent_rows_p_is_about_that_of_a_chi_squared_test_times_the_slices_tried():
    right = np.r_[np.arange(100) < 35, np.arange(100) < 65]
    table = table_of(["a"] * 200, dialogue=[str(i) for i in range(200)], speaker=["Anu"] * 100 + ["Dev"] * 100)
    (found,) = weakest(answering(table, right, right))
    two_sided = stats.chi2_contingency([[35, 65], [65, 35]], correction=False).pvalue
    assert found.p == pytest.approx(2 * two_sided / 2)


def test_noise_that_clusters_in_dialogues_is_seldom_called_reliable():
    dialogue = TABLE["dialogue"].astype(int)
    alarms = 0
    for seed in range(1, 13):
        rng = np.random.default_rng(seed)
        table = answering(TABLE, *(rng.random(len(TABLE)) < rng.beta(0.5, 0.5, 80)[dialogue] for _ in range(2)))
        alarms += any(s.reliable for s in weakest(table)) + any(s.reliable for s in commonsense_matters(table))
    assert alarms <= 2


def test_too_little_data():
    one = table_of(["ghar"], coffee="joy")
    assert weakest(one) == commonsense_matters(one) == weakest(prediction_table(9, 30)) == []
    assert scores_by(one, "speaker")[["n", "broke"]].to_numpy().tolist() == [[1, 1]]
    for table in (table_of([]), prediction_table(2, gold=False)):
        with pytest.raises(CoffeeError, match="gold"):
            weakest(table)
