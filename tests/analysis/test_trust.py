import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve

from analysis.trust import doubtful_gold, reliability
from coffee.errors import CoffeeError
from tests.tables import prediction_table, table_of


def joy_or_fear(gold, plain, coffee):
    """From each system's probability of joy."""
    table = pd.DataFrame({"gold": gold}, index=range(10, 10 + len(gold)))
    for system, joy in {"plain": np.array(plain), "coffee": np.array(coffee)}.items():
        table[system] = np.where(joy > 0.5, "joy", "fear")
        table[f"{system}.joy"], table[f"{system}.fear"] = joy, 1 - joy
    return table


def test_bins_match_scikit_learn():
    table = prediction_table()
    confidence = [row[f"plain.{row['plain']}"] for _, row in table.iterrows()]
    expected = calibration_curve(table["gold"] == table["plain"], confidence, n_bins=10)
    np.testing.assert_allclose(reliability(table, "plain").bins[["accuracy", "confidence"]].T, expected)


def test_calibration_error_by_hand():
    joy = [1, 0.95, 0.05, 0.6, 0.7]
    found = reliability(joy_or_fear(["joy", "fear", "fear", "joy", None], joy, joy), "coffee")
    assert found.ece == pytest.approx(3 / 4 * (2.9 / 3 - 2 / 3) + 1 / 4 * 0.4)
    assert found.bins[["low", "high", "n"]].to_numpy().tolist() == [[0.5, 0.6, 1], [0.9, 1, 3]]
    assert [found.rows[number].tolist() for number in found.bins.index] == [[13], [10, 11, 12]]


def test_the_queue_holds_what_both_systems_dispute_most_doubtful_first():
    gold = ["fear", "joy", "joy", "fear", "boredom", None]
    queue = doubtful_gold(joy_or_fear(gold, [0.6, 0.1, 0.9, 0.4, 0.9, 0.9], [0.8, 0.0, 0.9, 0.9, 0.9, 0.9]))
    assert queue["suggested"].to_dict() == {11: "fear", 10: "joy"}
    assert queue["margin"].tolist() == pytest.approx([0.9, 0.4])
    assert doubtful_gold(table_of(["ghar"])).empty


def test_a_suggestion_less_sure_than_usual_for_its_label_is_no_reason_for_doubt():
    joy = [0.9, 0.7, 0.75, 0.85]  # Where gold is joy, the mean is 0.8.
    assert doubtful_gold(joy_or_fear(["joy", "joy", "fear", "fear"], joy, joy)).index.tolist() == [13]


@pytest.mark.parametrize("table", [table_of([]), table_of(["ghar"], gold=None)])
def test_trust_needs_gold(table):
    with pytest.raises(CoffeeError, match="gold"):
        reliability(table, "plain")
    with pytest.raises(CoffeeError, match="gold"):
        doubtful_gold(table)
