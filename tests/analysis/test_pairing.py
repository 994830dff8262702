import pandas as pd
import pytest
from sklearn.metrics import f1_score

from analysis.pairing import differing, evaluate_pair, paired
from analysis.scores import NO_ANSWER
from coffee.errors import CoffeeError
from tests.tables import prediction_table, table_of


def test_only_rows_that_both_answered_are_scored():
    table = prediction_table()
    other = table["coffee"].sample(150, random_state=0)
    rows = table[table["speaker"] != "Anu"]
    found = evaluate_pair(paired(rows, table["plain"], other))
    shared = rows[rows.index.isin(other.index)]
    plain, coffee = (f1_score(shared["gold"], shared[s], average="weighted") for s in ("plain", "coffee"))
    assert found["difference"]["n"] == len(shared)
    assert [found[side]["weighted_f1"] for side in ("A", "B", "difference")] == pytest.approx(
        [plain, coffee, coffee - plain]
    )


def test_a_missing_answer_differs_from_a_label_but_not_from_another():
    table = table_of(["a"] * 4, gold=["joy", "joy", "joy", None])
    first, second = (pd.Series(x, dtype="str") for x in (["joy", None, "fear", "joy"], [None, None, "joy", "fear"]))
    rows = differing(paired(table, first, second))
    assert rows["B"].to_dict() == {0: NO_ANSWER, 2: "joy", 3: "fear"}
    assert rows["outcome"].dropna().tolist() == ["broke", "fixed"]


def test_no_shared_rows():
    table = table_of(["a", "b"])
    with pytest.raises(CoffeeError, match="both"):
        paired(table, table["plain"][:1], table["coffee"][1:])
