"""The oracle is `Model.predict` on dialogues that are written out by hand."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from analysis import explain
from analysis.explain_similar import most_similar
from analysis.figures.removals import removals_figure
from coffee.corpus import Turn
from coffee.language.tokens import Token
from coffee.table import SYSTEMS, probabilities

FIRST, SECOND, LAST = ("Anu", "Result aa gaya!"), ("Maya", "Tum fail ho"), ("Dev", "Mujhe darr laga")
TURNS = [Turn(*turn) for turn in (FIRST, SECOND, LAST)]


def test_removals_match_predicting_each_shorter_dialogue(model):
    effects = explain.removals(model, TURNS)
    shorter = {
        "Mujhe": [FIRST, SECOND, ("Dev", "darr laga")],
        "darr": [FIRST, SECOND, ("Dev", "Mujhe laga")],
        "laga": [FIRST, SECOND, ("Dev", "Mujhe darr")],
        SECOND[1]: [FIRST, LAST],
        FIRST[1]: [SECOND, LAST],
    }
    assert effects["text"].tolist() == list(shorter)
    assert effects["place"].tolist() == [0, 1, 2, 1, 2]
    for system in SYSTEMS:
        whole, *rest = (getattr(model.predict(d)[-1], system) for d in ([FIRST, SECOND, LAST], *shorter.values()))
        falls = [whole.probabilities[whole.label] - one.probabilities[whole.label] for one in rest]
        assert effects[system].tolist() == pytest.approx(falls, abs=1e-4)
        assert max(map(abs, falls)) > 1e-3


def test_removals_cope_with_one_word_and_are_bounded(model):
    assert explain.removals(model, [Turn("", "डर")])["text"].tolist() == ["डर"]
    long = explain.removals(model, [Turn("Anu", "haan")] * 500 + [Turn("Dev", "na " * 70)])
    assert long["kind"].value_counts().to_dict() == {"word": 60, "turn": 10}


def test_a_removed_word_takes_its_language_along_and_joins_nothing():
    turn = Turn("", "to,main to", languages={0: "hi", 3: "en", 8: "hi"})
    assert explain.without_word(turn, Token("main", 3, "en", "main")) == Turn(
        "", "to, to", languages={0: "hi", 4: "hi"}
    )
    without_comma = explain.without_word(turn, Token(",", 2, "other", ","))
    assert (without_comma.text, without_comma.languages) == ("to main to", turn.languages)


def test_the_sentence_and_figure_name_the_strongest_support():
    effects = pd.DataFrame(
        {"kind": ["word", "word", "turn"], "place": [0, 1, 2], "text": ["<b>", "darr", "Kya"], "plain": 0.0}
    ).assign(**{"coffee": [-0.5, 0.123, 0.05], "plain.label": "joy", "coffee.label": "fear"})
    assert "fear rests most on “darr”: without that it is 12 points" in explain.removal_sentence(effects)
    assert "the turn 2 back" in explain.removal_sentence(effects.drop(1))
    assert explain.removal_sentence(effects.head(1)).startswith("No single word")
    figure = removals_figure(effects)
    assert figure.layout.yaxis.ticktext == ("darr", "<i>2 back:</i> Kya", "&#60;b&#62;")
    assert figure.data[1].x == pytest.approx((12.3, 5, -50))


def test_another_text_is_predicted_in_the_same_context(model):
    both = explain.predict_instead(model, TURNS, model.read([Turn("", "Main khush hoon")])[0])
    for place, last in enumerate([LAST, ("Dev", "Main khush hoon")]):
        expected = model.predict([FIRST, SECOND, last])[-1].coffee.probabilities
        assert probabilities(both, "coffee").iloc[place].to_dict() == pytest.approx(expected, abs=1e-4)


def test_other_topics_bring_their_own_inferences(model):
    fear, party = model.read([TURNS[-1], Turn("", "party")])
    changed = explain.with_topics(model, fear, ["party"])
    assert (changed.tokens, changed.inferences) == (fear.tokens, party.inferences)
    assert not any(explain.with_topics(model, fear, []).inferences.values())


@pytest.mark.parametrize("texts", [["to celebrate", "happy"], []])
def test_other_inferences_move_only_the_prediction_with_commonsense(model, texts):
    reading = model.read(TURNS)[-1]
    kept = {relation: [one.text for one in found] for relation, found in reading.inferences.items()}
    assert explain.with_inferences(reading, kept) == reading
    both = explain.predict_instead(model, TURNS, explain.with_inferences(reading, dict.fromkeys(kept, texts)))
    plain, coffee = (np.abs(np.diff(probabilities(both, system), axis=0)).max() for system in SYSTEMS)
    assert plain < 1e-5 < coffee


def test_the_most_similar_match_scikit_learn():
    vectors = np.random.default_rng(0).normal(size=(5000, 16)).astype(np.float16)
    vectors[7] = 0
    expected = cosine_similarity(vectors[[4500]].astype(float), vectors.astype(float))[0]
    found = most_similar(vectors, 4500, 5)
    assert found.index.tolist() == np.argsort(-expected)[1:6].tolist()
    assert found.tolist() == pytest.approx(expected[found.index].tolist(), abs=1e-5)
    assert most_similar(vectors[:1], 0, 5).empty
