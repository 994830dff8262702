import json

import pytest

from analysis.features import NONE, add_features, attributes_of, groups
from analysis.filter import Filter
from analysis.scores import NO_ANSWER
from coffee.errors import CoffeeError
from tests.tables import prediction_table, table_of

TABLE = add_features(prediction_table()).assign(tag=["sarcasm", None, ""] * 80).iloc[::-1]
TEXTS = ["Mujhe DARR hai", "डर नहीं", "dar nhi yaar", "darling party", "kya? (really) a.b", "bahut khush 😀"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("darr", [0, 1, 2]),
        ("डर", [0, 1, 2]),
        ("nahi dar", [1, 2]),
        ("nahin", [1, 2]),
        ("darrrr", [0, 1, 2]),
        ("यार", [2]),
        ("ख़ुश", [5]),
        ("😀", [5]),
        ("PARTY", [3]),
        ("part", []),
        ("darl", []),
        ("yaaron", []),
        ("(", [4]),
        (".*", []),
        ("d.r", []),
        ("  ", [0, 1, 2, 3, 4, 5]),
    ],
)
def test_words_are_whole_literal_and_in_any_spelling(words, expected):
    assert Filter(words=words).apply(table_of(TEXTS)).index.tolist() == expected


def test_a_spelling_from_rows_that_are_filtered_out_still_finds_its_word():
    table = table_of(["bohot", "बहुत"], speaker=["Anu", "Dev"])
    assert Filter(words="bohot", speaker="Dev").apply(table).index.tolist() == [1]


def test_conditions_combine():
    chosen = Filter(
        gold=["joy", "neutral"],
        prediction=["joy", "neutral", "fear"],
        system="plain",
        length=(3, None),
        position=(2, 7),
        confidence=(0.3, 0.7),
        user=[("user.setting", ["home"])],
    )
    expected = [
        index
        for index, row in TABLE.iterrows()
        if row["gold"] in ("joy", "neutral")
        and row["plain"] in ("joy", "neutral", "fear")
        and sum(word.isalpha() or not word.isascii() for word in row["words"]) >= 3
        and 1 <= row["turn"] <= 6
        and 0.295 <= row[f"plain.{row['plain']}"] < 0.705
        and row["user.setting"] == "home"
    ]
    assert len(expected) > 5
    assert chosen.apply(TABLE).index.tolist() == expected


@pytest.mark.parametrize("attribute", attributes_of(TABLE))
def test_narrowing_selects_exactly_a_group_and_survives_json(attribute):
    where = Filter(length=(2, 9), speaker=("Anu", "Dev"), words="hai", system="plain")
    rows = where.apply(TABLE)
    for label, group in rows.groupby(groups(rows, attribute, "plain")):
        narrowed = where.narrowed(attribute, label)
        assert narrowed.apply(TABLE).index.equals(group.index)
        assert {Filter.from_dict(json.loads(json.dumps(narrowed.to_dict())))} == {narrowed}


def test_missing_values_can_be_chosen():
    table = table_of(["a", "b"], gold=[None, "joy"], llm=["joy", None])
    assert Filter(gold=NONE).apply(table).index.tolist() == [0]
    assert Filter(prediction=NO_ANSWER, system="llm").apply(table).index.tolist() == [1]
    assert Filter(tag="sarcasm").apply(table).empty
    assert Filter(words="darr", outcome="fixed", cmi=(0, 9)).apply(table_of([])).empty


def test_description():
    assert not Filter(system="plain")
    assert Filter().to_dict() == {}
    assert Filter().describe() == "All utterances"
    chosen = Filter.from_dict({"gold": ["joy", "fear"], "confidence": [0.8, None], "user.age": "9", "words": "darr"})
    assert chosen.describe() == "Gold: fear or joy; confidence with commonsense: 0.8 or more; age: 9; words: “darr”"


@pytest.mark.parametrize(
    "settings",
    [{"colour": ["red"]}, {"gold": 3}, {"length": [1]}, {"cmi": [float("nan"), 3]}, {"words": 1}, {"user.age": "9"}],
)
def test_a_bad_filter_is_the_users_to_mend(settings):
    with pytest.raises(CoffeeError, match="filter"):
        Filter.from_dict(settings).apply(TABLE)
