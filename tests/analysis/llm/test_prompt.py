import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.llm.prompt import Prompt, questions
from analysis.llm.selection import choose
from coffee.errors import CoffeeError
from tests.tables import prediction_table, table_of

TABLE = prediction_table(dialogues=6, turns=5)


def test_the_default_is_the_papers_prompt_with_no_later_turn():
    table = table_of(["Hi Maya.", "Hello!", "Bye"], speaker=["Baldev", "Maya", "Baldev"])
    assert questions(table, table.iloc[[1]], Prompt())[0].text == (
        "Out of the following emotion set : {Anger, Contempt, Disgust, Fear, Joy, Neutral, Sadness, Surprise}, find out"
        " the emotion for the last utterance given the following conversation. Baldev: Hi Maya.\nMaya: Hello!"
    )


def test_context_is_limited_and_stays_inside_the_dialogue():
    table = table_of(["a", "b", "c", "d\n<Conv> {x}", "e"], dialogue=list("00001"), speaker="")
    asked = questions(table, table.iloc[[3, 4]], Prompt("[<Conv>]", context=2))
    assert [(q.dialogue, q.turn, q.text) for q in asked] == [("0", 3, "[b\nc\nd <Conv> {x}]"), ("1", 0, "[e]")]


def test_no_label_reaches_a_prompt():
    relabelled = TABLE.assign(gold="fear", plain="joy", coffee="anger")
    assert questions(relabelled, relabelled, Prompt()) == questions(TABLE, TABLE, Prompt())


@pytest.mark.parametrize(("settings", "cause"), [({"template": "Emotion?"}, "<Conv>"), ({"context": -1}, "context")])
def test_an_unusable_prompt_is_refused(settings, cause):
    with pytest.raises(CoffeeError, match=cause):
        Prompt(**settings)


def test_rows_are_chosen_by_dialogue_or_by_turn_in_input_order():
    assert choose(TABLE, dialogues=["2", "0"]).index.tolist() == [0, 1, 2, 3, 4, 10, 11, 12, 13, 14]
    assert choose(TABLE, turns=[("3", 1), ("0", 4)]).index.tolist() == [4, 16]
    assert choose(TABLE, dialogues=["1"], sample=3)["dialogue"].tolist() == ["1"] * 3


@given(st.integers(1, 40), st.integers(0, 1000))
def test_a_larger_sample_contains_the_smaller(size, seed):
    small, large = (choose(TABLE, sample=n, seed=seed).index for n in (size, size + 3))
    assert len(set(small)) == min(size, 30)
    assert small.is_monotonic_increasing
    assert set(small) <= set(large)


def test_the_seed_changes_the_sample():
    assert set(choose(TABLE, sample=10, seed=1).index) != set(choose(TABLE, sample=10, seed=2).index)


@pytest.mark.parametrize("choice", [{"dialogues": ["0", "99"]}, {"dialogues": []}, {"turns": []}, {"sample": -1}])
def test_an_impossible_choice_is_refused(choice):
    with pytest.raises(CoffeeError):
        choose(TABLE, **choice)
