import json
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from rapidfuzz import fuzz, process
from safetensors.torch import load_file
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

import coffee
from benchmarks.everyday import everyday_rows
from coffee import CoffeeError
from coffee.model.config import ModelConfig
from coffee.model.inputs import cast_vectors
from coffee.model.ngrams import BUCKETS, NgramBranch
from coffee.predictor import Model
from coffee.table import SYSTEMS, probabilities
from coffee.training import loop
from coffee.training.calibration import calibrate
from coffee.training.recipes import CONTROLS, Recipe
from coffee.training.regression import fit_branch
from coffee.training.train import train

SAID = {
    "calm": ["chai peete hain", "aaram se baitho", "sab theek hai"],
    "panic": ["aag lag gayi", "bachao", "chor aaya"],
}


def corpus(seed, dialogues=8):
    chance = random.Random(seed)

    def line():
        label = chance.choice(list(SAID))
        return f"{chance.choice('AB')}: {chance.choice(SAID[label])} {chance.choice(['yaar', 'bhai', 'ji'])} [{label}]"

    text = "\n\n".join("\n".join([*(line() for _ in range(6)), "A: hmm"]) for _ in range(dialogues))
    return coffee.read_text(text, labels=None)


@pytest.fixture(scope="module")
def recipe(tiny_backbone):
    return Recipe(
        model=ModelConfig(backbone=tiny_backbone, width=16, rank=2),
        epochs=3,
        batch=14,
        adapter_rate=2e-2,
        head_rate=5e-3,
    )


@pytest.fixture(scope="module")
def trained(recipe, tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "model"
    train([corpus(0)], corpus(1), out, recipe)
    return out


def test_a_model_learns_the_labels_of_its_data(trained):
    assert sorted(path.name for path in trained.parent.rglob("*")) == ["model", "model.json", "weights.safetensors"]
    table = coffee.load(trained).table(corpus(2)).dropna(subset="gold")
    assert list(probabilities(table, "plain")) == ["calm", "panic"]
    assert (table["coffee"] == table["gold"]).all()


@pytest.mark.parametrize("best", [1, 3], ids=["best before the kill", "best after it"])
def test_a_killed_run_resumes_to_the_same_weights(best, recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(loop.Run, "_merit", lambda run, epoch: epoch["epoch"] == best)
    train([corpus(0)], corpus(1), trained := tmp_path / "whole", recipe)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def kill(task, done, total):
        if task == "Training" and done == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train([corpus(0)], corpus(1), tmp_path / "model", recipe, kill)
    assert not (tmp_path / "model").exists()
    lines = []
    train([corpus(0)], corpus(1), tmp_path / "model", recipe, log=lines.append)
    assert "Resuming after step 6." in lines
    torch.testing.assert_close(
        *(load_file(out / "weights.safetensors") for out in (trained, tmp_path / "model")), atol=0, rtol=0
    )
    assert (trained / "model.json").read_text() == (tmp_path / "model" / "model.json").read_text()


def test_the_saved_model_is_the_best_epoch_with_its_adapter_merged(recipe, tmp_path, monkeypatch):
    merits, seen, validate = {1: 0.1, 2: 0.9, 3: 0.5}, [], loop.Learner.logits
    monkeypatch.setattr(loop.Run, "_merit", lambda run, epoch: merits[epoch["epoch"]])
    monkeypatch.setattr(loop.Learner, "logits", lambda *args: seen.append(validate(*args)) or seen[-1])
    monkeypatch.setattr("coffee.training.learner.best_dtype", lambda device: torch.float32)
    with_controls = replace(recipe, model=replace(recipe.model, heads=SYSTEMS + CONTROLS))
    card = train([corpus(0)], corpus(1), tmp_path / "model", with_controls)
    assert card.training["epoch"] == 2
    assert set(card.training["validation"][0]) == {*SYSTEMS, *CONTROLS}

    (tmp_path / "model" / "controls.safetensors").unlink()
    model = Model(tmp_path / "model", dtype=torch.float32)
    blend = model.classifier.blends["coffee"] = replace(
        model.classifier.blends["coffee"], network_share=1, temperature=1
    )
    found = probabilities(model.table(corpus(1)).dropna(subset="gold"), "coffee").to_numpy()
    gaps = [np.abs(found - blend(*logits["coffee"]).numpy()).max() for logits in seen]
    assert gaps[1] < 0.003 < min(gaps[0], gaps[2])


def test_training_refuses_before_it_starts(recipe, trained, tmp_path):
    before = (trained / "model.json").read_text()
    cases = [
        ([corpus(0)], corpus(1), trained, "already holds something"),
        ([corpus(0)], corpus(1), trained / "model.json" / "m", "Nothing can be written"),
        ([coffee.read("demo")], corpus(1), tmp_path / "m", "never for training"),
        ([coffee.read_text("A: haan")], corpus(1), tmp_path / "m", "fewer than two"),
        ([corpus(0)], coffee.read_text("A: haan"), tmp_path / "m", "no gold labels"),
        ([corpus(0)], coffee.read_text("A: haan [joy]"), tmp_path / "m", "'joy' is not in the training data"),
    ]
    for corpora, validation, out, message in cases:
        with pytest.raises(CoffeeError, match=message):
            train(corpora, validation, out, recipe)
    assert json.loads(before) == json.loads((trained / "model.json").read_text())


def test_a_run_stuck_on_one_answer_stops(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "PATIENCE", 1)
    monkeypatch.setattr(loop.Learner, "logits", lambda *_: {"coffee": (torch.tensor([[1.0, 0]] * 48), None)})
    with pytest.raises(CoffeeError, match="stuck on one answer"):
        train([corpus(0)], corpus(1), tmp_path / "model", recipe)


def test_the_regression_is_scikit_learns():
    chance = np.random.default_rng(0)
    counts = sparse.csr_array(chance.poisson(0.7, (60, 12)).astype(np.float32) + np.eye(1, 12, dtype=np.float32))
    dense, targets = chance.normal(1, 1, (60, 3)).astype(np.float32), chance.integers(3, size=60)
    weights = [1.0, 2.0, 0.5]
    features = np.hstack([TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray(), dense])
    expected = LogisticRegression(class_weight=dict(enumerate(weights)), tol=1e-8).fit(features, targets)

    counts.resize(60, BUCKETS)
    branch = NgramBranch(3, 3)
    fit_branch(branch, counts, torch.tensor(dense), torch.tensor(targets), torch.tensor(weights))
    np.testing.assert_allclose(
        branch(counts, torch.tensor(dense)).softmax(-1), expected.predict_proba(features), atol=2e-3
    )


def test_calibration_undoes_overconfidence():
    torch.manual_seed(0)
    truth = torch.randn(4000, 4) * 1.5
    targets = truth.softmax(-1).multinomial(1)[:, 0]
    blends = calibrate({"plain": (truth * 3, truth * 3), "coffee": (truth, truth)}, targets)
    assert [blend.temperature for blend in blends.values()] == pytest.approx([3, 1], rel=0.07)


def test_offsets_undo_a_lean_towards_one_label():
    torch.manual_seed(0)
    truth = torch.randn(4000, 4) * 2
    leaning = truth + torch.tensor([1.0, 0, 0, 0])
    offsets = calibrate(dict.fromkeys(SYSTEMS, (leaning, leaning)), truth.argmax(-1))["coffee"].offsets
    assert np.subtract(offsets[1:], offsets[0]) == pytest.approx([1, 1, 1], abs=0.25)


def test_a_speakers_habits_count_only_among_the_training_cast():
    found = cast_vectors([["Maya", "Anu", "maya"], ["Sahil", "MAYA ", "Anu", "Sahil"]], ("maya", "sahil"))
    assert found.tolist() == [[0, 0], [0, 0], [0, 0], [0, 0], [1, 0], [0, 0], [0, 1]]


def test_nothing_held_out_is_nearly_in_the_written_training_text():
    def longer(texts):
        return [words for text in texts if len((words := text.lower()).split()) >= 5]

    held_out = [turn.text for turn in coffee.read("demo").turns()]
    held_out = longer([*held_out, *everyday_rows("val")["roman"], *everyday_rows("test")["roman"]])
    written = longer(turn.text for turn in coffee.read("written").turns())
    likeness = process.cdist(held_out, written, scorer=fuzz.ratio)
    assert len(written) > 3000
    assert [(held_out[i], written[j]) for i, j in np.argwhere(likeness >= 80)] == []
