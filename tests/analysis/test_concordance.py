import pytest

from analysis.concordance import concordance, most_varied_word, switch_points
from analysis.filter import Filter
from analysis.mixing import mixing
from tests.tables import prediction_table, table_of

TEXTS = ["😀 mujhe  DARR hai, yaar", "डर नहीं", "bahut dar", "nahi darling, darr ghar"]
TABLE = table_of(TEXTS, speaker=["Anu", "Dev"] * 2, gold=None).set_axis([10, 20, 30, 40])


def lines(found):
    return found[["row", "left", "match", "right"]].to_numpy().tolist()


def test_every_spelling_is_shown_as_typed():
    assert lines(concordance(TABLE, "darr")) == [
        [10, "😀 mujhe", "DARR", "hai, yaar"],
        [20, "", "डर", "नहीं"],
        [30, "bahut", "dar", ""],
        [40, "nahi darling,", "darr", "ghar"],
    ]


def test_a_phrase_stays_inside_one_utterance():
    assert lines(concordance(TABLE, "darr nahi")) == [[20, "", "डर नहीं", ""]]


@pytest.mark.parametrize(
    ("order", "rows"), [("left", [20, 40, 30, 10]), ("right", [30, 40, 10, 20]), ("match", [10, 30, 40, 20])]
)
def test_orders(order, rows):
    assert concordance(TABLE, "darr", order=order)["row"].tolist() == rows


def test_a_filter_and_the_width_of_the_context():
    assert concordance(TABLE, "डर", Filter(speaker="Anu"))["row"].tolist() == [10, 30]
    found = concordance(table_of([" ".join("abcdefghijklmnopqrstu")]), "k")
    assert lines(found) == [[0, "c d e f g h i j", "k", "l m n o p q r s"]]


def test_switch_points_skip_names_and_punctuation():
    found = switch_points(table_of(["ghar, Anu party hai", "sorry"]))
    assert lines(found) == [[0, "ghar, Anu", "party", "hai"], [0, "ghar, Anu party", "hai", ""]]
    assert found["language"].tolist() == ["en", "hi"]
    assert found["word"].tolist() == [3, 4]
    table = prediction_table(5)
    assert len(switch_points(table, order="left")) == mixing(table)["switches"].sum()


@pytest.mark.parametrize("order", ["corpus", "left", "match"])
@pytest.mark.parametrize(("texts", "query"), [([], "darr"), ([""], "darr"), (["ghar"], ""), (["ghar"], "[a-z]+")])
def test_nothing_found_keeps_the_columns(texts, query, order):
    for found in (concordance(table_of(texts), query, order=order), switch_points(table_of(texts), order=order)):
        assert found.empty
        assert found.columns.equals(concordance(TABLE, "darr").columns)


def test_the_first_query_is_the_word_with_most_spellings():
    assert most_varied_word(table_of(["Ghar ghar GHAR ghar", "nhi नहीं"])) == "nahi"
    assert most_varied_word(table_of(["!"])) == ""
