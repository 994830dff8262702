"""Every recipe trains through the one loop, and what it saves answers as it did in training."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import coffee
from analysis.caveats import TRAINED_ON, caveats
from coffee import CoffeeError
from coffee.model.card import Card
from coffee.predictor import Model
from coffee.reproduction.experiments import EXPERIMENTS
from coffee.table import SYSTEMS, probabilities
from coffee.training import loop, teaching
from coffee.training.examples import UNLABELLED, Examples
from coffee.training.recipes import RECIPES
from coffee.training.train import Materials, train

LINES = "A: aag lag gayi, fire [panic]\nB: chai time [calm]\nA: sab theek hai [calm]\n\n"
CORPUS = coffee.read_text(LINES * 4, labels=None)


def tiny(name, backbone):
    recipe = replace(RECIPES[name], batch=3, head_rate=2e-2, epochs=2)
    return recipe.on(backbone=backbone, width=8)


@pytest.mark.parametrize("name", ["paper", "roberta", "compm", "dialogxl", "cosmic", "ket", "tfidf", "neutral"])
def test_a_saved_model_answers_as_it_did_in_training(name, tiny_backbone, tmp_path, monkeypatch):
    seen, validate = [], loop.Learner.logits
    monkeypatch.setattr(loop.Learner, "logits", lambda *args: seen.append(validate(*args)) or seen[-1])
    monkeypatch.setattr("coffee.training.learner.best_dtype", lambda device: torch.float32)
    (edges := tmp_path / "edges.tsv").write_text("Causes\tfire\tdanger\n")
    recipe = tiny(name, tiny_backbone)
    recipe = replace(recipe, adapter_rate=recipe.adapter_rate and 1e-3)
    card = train([CORPUS], CORPUS, tmp_path / "model", recipe, materials=Materials(conceptnet=edges))
    edges.unlink()
    assert [path.name for path in tmp_path.iterdir()] == ["model"]

    model = Model(tmp_path / "model", dtype=torch.float32)
    table, logits = model.table(CORPUS), seen[card.training["epoch"] - 1 - recipe.epochs]
    for system in SYSTEMS:
        expected = model.classifier.blends[system](*logits[system])
        np.testing.assert_allclose(probabilities(table, system), expected, atol=0.02)
    assert [len(model.vectors(list(CORPUS.turns()), before)) for before in (True, False)] == [12, 12]
    if name in ("neutral", "tfidf"):
        assert table["plain"].tolist() == (["calm"] * 12 if name == "neutral" else table["gold"].tolist())
    if name == "paper":
        assert "backbone.transformer.embeddings.word_embeddings.weight" in load_file(
            model.folder / "weights.safetensors"
        )


def test_every_experiment_has_a_recipe_with_its_heads():
    for experiment in EXPERIMENTS:
        assert set(experiment.systems.values()) <= set(RECIPES[experiment.name].model.heads)


def test_ket_asks_for_conceptnet_before_it_starts(tmp_path):
    with pytest.raises(CoffeeError, match="--conceptnet"):
        train([CORPUS], CORPUS, tmp_path / "model", RECIPES["ket"])


def test_targets_mix_weighted_gold_with_the_teachers():
    taught = torch.tensor([[0.5, 0.5], [0.1, 0.9]])
    examples, weights = Examples([], [], None, torch.tensor([1, UNLABELLED]), []), torch.tensor([1.0, 2])
    assert examples.weighted_targets(weights, 0.8).tolist() == [[0, 2], [0, 0]]
    mixed = replace(examples, taught=taught).weighted_targets(weights, 0.8)
    torch.testing.assert_close(mixed, torch.tensor([[0.4, 0.8], [0.1, 0.9]]))


def test_remixes_follow_the_originals_and_carry_no_label():
    turns = list(teaching.with_remixes([CORPUS]).turns())
    assert turns[:12] == list(CORPUS.turns())
    assert [turn.gold for turn in turns[12:]] == [None] * 12 * teaching.REMIXES
    assert {word for turn in turns[12:] for word in turn.text.split()} <= set(LINES.split())
    assert {turn.text for turn in turns[12:]} - {turn.text for turn in turns[:12]}


def test_a_pupil_follows_its_teacher_even_against_the_gold_labels(tiny_backbone, tmp_path):
    contrary = coffee.read_text(
        (LINES * 4).replace("calm", "x").replace("panic", "calm").replace("x", "panic"), labels=None
    )
    train([contrary], contrary, tmp_path / "teacher", tiny("tfidf", tiny_backbone))
    recipe = replace(tiny("default", tiny_backbone), teaching=1, offsets=False, epochs=1).on(ngrams=False)
    train([CORPUS], contrary, tmp_path / "pupil", recipe, materials=Materials(teachers=(tmp_path / "teacher",)))
    table = coffee.load(tmp_path / "pupil").table(contrary)
    assert (table["plain"] == table["gold"]).all()
    assert TRAINED_ON in caveats(contrary, Card.read(tmp_path / "pupil"))
