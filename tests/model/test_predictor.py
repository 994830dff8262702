from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import coffee
from coffee import CoffeeError, Corpus, Dialogue, Turn
from coffee.cache import Results, forget
from coffee.knowledge.relations import Inference
from coffee.paths import SHIPPED_MODEL
from coffee.table import labels_of, probabilities

DIALOGUE = [("Anu", "Result aa gaya!"), ("Dev", "Mujhe darr lag raha hai"), ("Anu", "Tu pass ho gaya, party de!")]


def odds(turns, system="coffee"):
    return np.array([list(getattr(turn, system).probabilities.values()) for turn in turns])


def test_evident_emotions(model):
    said = {
        "fear": "Mujhe bahut darr lag raha hai",
        "joy": "Aaj main bahut khush hoon, maza aa gaya!",
        "sadness": "Dadi nahi rahi, mujhe rona aa raha hai",
        "anger": "Chup raho! Mujhe bahut gussa aa raha hai",
    }
    assert {emotion: model.predict([("A", text)])[0].coffee.label for emotion, text in said.items()} == {
        e: e for e in said
    }


def test_changing_the_inferences_moves_coffee_and_not_plain(model):
    readings = model.read([Turn(*turn) for turn in DIALOGUE])
    other = {"xWant": [Inference("to celebrate", 0.5, 2)], "oReact": [Inference("happy", 0.5, 2)]}
    speakers = [speaker for speaker, _ in DIALOGUE]
    before = model.predict_read([list(zip(speakers, readings, strict=True))])
    readings[1] = replace(readings[1], inferences=other)
    after = model.predict_read([list(zip(speakers, readings, strict=True))])
    np.testing.assert_array_equal(odds(before, "plain"), odds(after, "plain"))
    moved = np.abs(odds(before) - odds(after)).max(axis=1)
    assert moved[0] == 0
    assert moved[1] > 0.005
    assert moved[2] > 0, "a later turn attends to the edited one"


def afresh(model):
    """The model, with nothing remembered of earlier calls."""
    for memo in model._read, model._encode, model.pipeline._inferred, model.pipeline.encoder._memo:
        memo._values.clear()
    return model


def test_later_turns_change_nothing(model):
    whole = odds(model.predict(DIALOGUE))
    np.testing.assert_allclose(odds(model.predict(iter(DIALOGUE[:2]))), whole[:2], atol=1e-5)
    np.testing.assert_allclose(odds(afresh(model).predict(DIALOGUE[:2])), whole[:2], atol=0.02)


def test_names_count_only_when_two_of_the_training_cast_meet(model):
    def named(**names):
        return odds(model.predict([(names.get(speaker, speaker), text) for speaker, text in DIALOGUE]))

    first, second = model.config.cast[:2]
    np.testing.assert_array_equal(named(Anu=first, Dev="सीमा"), named())
    assert np.abs(named(Anu=first, Dev=second) - named()).max() > 0.005


def test_earlier_turns_matter(model):
    assert np.abs(odds(model.predict(DIALOGUE))[2] - odds(model.predict(DIALOGUE[2:]))[0]).max() > 0.005


def test_a_turn_with_no_topics_has_no_inferences(model):
    for turn in model.predict([("A", "haan toh"), ("B", ""), ("A", "?")]):
        assert turn.commonsense == {"xWant": [], "oReact": []}
        assert (turn.lambda_k, turn.lambda_v) == (0, 0)
        assert sum(turn.coffee.probabilities.values()) == pytest.approx(1)
    assert model.predict([]) == []


def test_gold_labels_reach_no_prediction(model):
    def table(gold):
        return model.table(Corpus("c", (Dialogue("d", tuple(Turn(*turn, gold) for turn in DIALOGUE)),)))

    assert table("joy").drop(columns="gold").astype(str).equals(table("anger").drop(columns="gold").astype(str))


def test_a_corpus_gives_what_its_dialogues_give_alone(model, monkeypatch):
    monkeypatch.setattr("coffee.predictor._GROUP", 4)
    monkeypatch.setattr(model, "_part", 2)
    turns = [Turn(*turn, extras={"age": "30"}) for turn in DIALOGUE] + [Turn("Dev", "bakwas " * 400)]
    corpus = Corpus("c", (Dialogue("a", tuple(turns[:2])), Dialogue("b", tuple(turns[:3])), Dialogue("c", (turns[3],))))
    table = model.table(corpus)
    assert table["turn"].tolist() == [0, 1, 0, 1, 2, 0]
    assert table["cut"].tolist() == [False] * 5 + [True]
    assert table["user.age"].fillna("").tolist() == ["30"] * 5 + [""]
    assert labels_of(table) == list(model.config.labels)
    np.testing.assert_allclose(probabilities(table, "coffee")[2:5], odds(model.predict(DIALOGUE)), atol=1e-5)
    assert table["coffee"].tolist() == probabilities(table, "coffee").idxmax(axis="columns").tolist()


def test_ten_threads_get_their_own_answers(model):
    dialogues = [[("A", f"{number} baar bola, {text}")] for number in range(5) for _, text in DIALOGUE[:2]]
    with ThreadPoolExecutor(10) as pool:
        together = list(pool.map(model.predict, dialogues))
    assert [turns[0].text for turns in together] == [dialogue[0][1] for dialogue in dialogues]
    for turns, dialogue in zip(together, dialogues, strict=True):
        np.testing.assert_allclose(odds(turns), odds(afresh(model).predict(dialogue)), atol=1e-4)


def test_the_stored_demo_results_are_what_the_model_gives(model):
    demo = coffee.read("demo")
    stored = Results(
        demo, load_model=lambda: pytest.fail("rebuild them: python -m scripts.rebuild DATA results")
    ).table()
    fresh = model.table(replace(demo, dialogues=demo.dialogues[:6]))
    # The stored ones may come from another processor, with another number format.
    np.testing.assert_allclose(probabilities(stored, "coffee")[: len(fresh)], probabilities(fresh, "coffee"), atol=0.03)


def test_results_are_computed_once_and_can_be_forgotten(model):
    corpus, loads = coffee.read_text("A: chai banao\nB: abhi nahi"), []
    results = Results(corpus, lambda: loads.append(1) or model)
    assert results.table().astype(str).equals(results.table().astype(str))
    assert results.vectors("fused").shape == (2, model.config.width)
    assert len(loads) == 1
    assert not Results(coffee.read_text("A: chai banao\nB: abhi lo"), lambda: model).has_table()
    forget(results.corpus_fingerprint)
    assert not results.has_table()


def test_only_the_caches_own_entries_are_cleared_out(coffee_home, monkeypatch):
    monkeypatch.setattr("coffee.cache.ENTRIES", 1)
    (coffee_home / "cache" / "thesis").mkdir(parents=True)
    for text in "A: ek", "A: do":
        results = Results(coffee.read_text(text), load_model=None)
        results.put("numbers", np.ones(2))
    assert sorted(path.name for path in (coffee_home / "cache").iterdir()) == sorted([results.key, "thesis"])


def test_mistakes_are_named(model, tmp_path):
    for turn in "hi", ("Anu", None), coffee.Turn("Anu", "hi"):
        with pytest.raises(CoffeeError, match="pairs"):
            model.predict([turn])
    with pytest.raises(CoffeeError, match=r"no readable model\.json"):
        coffee.load(tmp_path)
    card = (SHIPPED_MODEL / "model.json").read_text()
    (tmp_path / "model.json").write_text(card)
    with pytest.raises(CoffeeError, match="missing or damaged"):
        coffee.load(tmp_path)
    save_file({"classifier.other": torch.zeros(1)}, tmp_path / "weights.safetensors")
    with pytest.raises(CoffeeError, match="of another model"):
        coffee.load(tmp_path)
    (tmp_path / "model.json").write_text(card.replace('"version": ', '"version": 9'))
    with pytest.raises(CoffeeError, match="newer COFFEE"):
        coffee.load(tmp_path)
