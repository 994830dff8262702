import pandas as pd
import pytest

from analysis.bins import binned
from analysis.features import NONE, add_features, attributes_of, groups
from coffee.table import labels_of, relations_of
from tests.tables import prediction_table, table_of


def test_derived_columns():
    table = table_of(["Anu, ghar 5 party hai!", "?", "sorry", "kya party"], plain="joy", dialogue=list("aaab"))
    found = add_features(table.set_axis([9, 7, 5, 3]))
    assert found["length"].tolist() == [4, 0, 1, 2]
    assert found["position"].tolist() == [1, 2, 3, 1]
    assert found["cmi"].tolist() == pytest.approx([100 / 3, 0, 0, 50])
    assert found["dominant"].tolist() == ["Hindi", "neither", "English", "balanced"]
    assert found["outcome"].tolist() == ["fixed"] * 4
    assert found["confidence"].tolist() == table["coffee.neutral"].tolist()
    assert found["plain_confidence"].tolist() == table["plain.joy"].tolist()
    assert (labels_of(found), relations_of(found)) == (labels_of(table), relations_of(table))


def test_a_flip_is_against_the_same_speaker_in_the_same_dialogue_by_gold_else_prediction():
    table = table_of(
        ["a"] * 8,
        dialogue=list("11111222"),
        speaker=["Anu", "Dev", "Anu", "Dev", "Dev", "Anu", "", ""],
        gold=["joy", "fear", "joy", None, "anger", "fear", "joy", "fear"],
        coffee="anger",
    )
    expected = ["first turn", "first turn", "no flip", "flip", "no flip", "first turn", NONE, NONE]
    assert groups(add_features(table), "flip").tolist() == expected


def test_bins_leave_no_gaps():
    assert binned(pd.Series([0.394, 0.396, 1]), "confidence").tolist() == ["0 to 0.39", "0.4 to 0.59", "0.8 to 1"]
    assert binned(pd.Series([0, 15.4, 15.6, 50]), "cmi").tolist() == ["0", "1 to 15", "16 to 30", "31 to 50"]
    assert binned(pd.Series([3, 4, 900]), "length").tolist() == ["0 to 3", "4 to 7", "16 or more"]


@pytest.mark.parametrize("table", [table_of([]), table_of([""]), prediction_table(2, gold=False)])
def test_every_row_is_in_a_group_of_every_attribute(table):
    table = add_features(table)
    for attribute in attributes_of(table):
        assert groups(table, attribute).value_counts().sum() == len(table)


def test_lists_may_come_back_from_parquet_as_arrays(tmp_path):
    table = prediction_table(3)
    table.to_parquet(tmp_path / "table.parquet")
    restored = add_features(pd.read_parquet(tmp_path / "table.parquet"))
    pd.testing.assert_frame_equal(restored[["length", "cmi"]], add_features(table)[["length", "cmi"]])
