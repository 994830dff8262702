from types import SimpleNamespace

import pytest

from analysis.commonsense_steps import (
    Source,
    attended_turns,
    attention_sentence,
    example_of,
    inference_table,
    lambda_sentence,
    store_reading,
    stored_reading,
    word_steps,
)
from coffee.cache import Results
from coffee.corpus import read_text
from coffee.knowledge.reading import Reading
from coffee.knowledge.relations import Inference
from coffee.language.tokens import Token
from tests.tables import prediction_table, table_of

READING = Reading(
    "Dev mujhe darr zxq!",
    (
        Token("Dev", 0, "name", "dev"),
        Token("mujhe", 4, "hi", "mujhe", "मुझे", "me", stop=True),
        Token("darr", 10, "hi", "darr", "डर", "fear", "fear"),
        Token("zxq", 15, "hi", "zxq"),
        Token("!", 18, "other", "!"),
    ),
    ("fear",),
    {"xWant": [Inference("to hide", 0.2, 9.0), Inference("to go home", 0.1, 0.8)]},
)


def test_each_word_says_why_it_was_dropped():
    steps = word_steps(READING)
    assert steps["3 Cleaning"].tolist() == ["name", "stop word", "kept", "not known", "symbol"]
    assert steps.iloc[2].tolist() == ["darr", "Hindi", "डर", "kept", "fear", "fear"]


def test_generic_inferences_are_marked():
    assert inference_table(READING).set_index("inference")["generic"].to_dict() == {
        "to hide": False,
        "to go home": True,
    }


def test_a_kept_reading_comes_back_whole():
    pipeline = SimpleNamespace(infer=lambda events: [READING.inferences])
    model = SimpleNamespace(read=lambda turns: [{READING.text: READING}[turns[0].text]], pipeline=pipeline)
    results = Results(read_text(f"Dev: Kya hua?\nAnu: {READING.text}"), lambda: model)
    assert stored_reading(results, 1) is None
    store_reading(results, 1)
    assert stored_reading(results, 1) == READING


def test_the_example_has_topics_and_both_languages():
    assert example_of(table_of(["kya", "ok", "?", "mujhe result ka bahut darr hai", "hai"])) == 3
    assert example_of(table_of(["?"], gold=None)) == 0


def test_attention_runs_backwards_from_the_turn():
    table = prediction_table(2, 4)
    turns = attended_turns(table, 6)
    assert turns.index.tolist() == [4, 5, 6]
    assert turns["weight"].tolist() == table["attention"][6][::-1]


@pytest.mark.parametrize(
    ("attention", "words"),
    [
        ([1.0], "Nothing comes before"),
        ([0.7, 0.3], "this turn itself draws the most attention (70%)"),
        ([0.2, 0.5, 0.3], "the turn before"),
        ([0.2, 0.3, 0.5], "the turn 2 back"),
        ([0.51, 0.49], "almost evenly"),
    ],
)
def test_attention_in_words(attention, words):
    assert words in attention_sentence(attention)


def test_lambda_in_words():
    assert "25% of this turn's key" in lambda_sentence(0.25, 0.001, True)
    assert "under 1% of its value" in lambda_sentence(0.25, 0.001, True)
    assert "no topics" in lambda_sentence(0, 0, False)


def test_the_bundled_source_is_not_passed_off_as_comet():
    assert "not AI2's COMET" in str(Source("bundled", "lexicon"))
    assert str(Source("a/comet", "b/marian")) == "the checkpoint a/comet, with English from the translator b/marian"
