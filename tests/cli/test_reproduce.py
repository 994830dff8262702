import json

import pytest
import torch
from sklearn.metrics import f1_score

from coffee.corpus import emasac, read
from coffee.model.card import Card
from coffee.model.config import ModelConfig
from coffee.reproduction import running
from coffee.reproduction.experiments import BY_SYSTEM
from coffee.reproduction.record import read_records

SAID = {"sab theek hai": "neutral", "chai peete hain": "neutral", "maza aa gaya": "joy"}


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A made-up corpus under E-MaSaC's file names."""
    monkeypatch.setenv("COFFEE_DATA", str(tmp_path))
    emasac.folder().mkdir()
    scene = {"speakers": ["A", "B", "A"], "utterances": list(SAID), "emotions": list(SAID.values())}
    for split, count in ("train", 400), ("val", 2), ("test", 3):
        scenes = [scene | {"episode": f"{split} {number}"} for number in range(count)]
        (emasac.folder() / emasac.FILES[split]).write_text(json.dumps(scenes))


def test_a_subset_is_run_once_and_shown_beside_the_paper(data, run, tmp_path, monkeypatch):
    _, remarks, status = run("reproduce", "ket", "tfidf", "neutral", "--out", "mine")
    assert "ket could not be measured" in status
    assert remarks.index("Running neutral") < remarks.index("Running tfidf") < remarks.index("Running ket")
    assert [record.experiment for record in read_records(tmp_path / "mine")] == ["neutral", "tfidf"]
    assert not list((tmp_path / "mine").rglob("*.safetensors"))

    output = run("results", "--from", "mine", "--format", "jsonl")[0]
    rows, gold = {row["system"]: row for row in map(json.loads, output.splitlines())}, list(SAID.values()) * 3
    assert (rows["neutral"]["predictions"], rows["tfidf"]["predictions"]) == (["neutral"] * 9, gold)
    assert rows["neutral"]["weighted_f1"] == pytest.approx(f1_score(gold, ["neutral"] * 9, average="weighted"))
    assert (rows["ket"]["weighted_f1"], rows["ket"]["paper"]) == (None, 0.28)

    started = []
    monkeypatch.setattr(running, "run", lambda experiment, seed, *rest: started.append((experiment.name, seed)))
    assert run("reproduce", "neutral", "--seeds", 2, "--out", "mine")[2] == 0
    assert started == [("neutral", 1)]


def test_each_system_is_recorded_from_its_own_head_and_the_chosen_epoch(data, tmp_path, monkeypatch):
    scores = [{"plain": {"weighted_f1": f1}, "coffee": {"weighted_f1": f1 + 0.25}} for f1 in (0.5, 0.0)]
    (trained := tmp_path / "unfinished" / "bert.0").mkdir(parents=True)
    Card(ModelConfig(labels=("joy", "neutral")), {}, {"epoch": 1, "validation": scores, "materials": {}}).write(trained)
    odds = {"plain": torch.eye(2), "coffee": 1 - torch.eye(2)}
    monkeypatch.setattr(running, "every_head", lambda *arguments: odds)
    running.run(BY_SYSTEM["bert"], 0, running.Splits(None, None, read("emasac:test")), None, tmp_path, None, None)
    [record] = read_records(tmp_path)
    assert (record.predicted("bert"), record.predicted("bert+coffee")) == (["joy", "neutral"], ["neutral", "joy"])
    assert record.validation == {"bert": 0.5, "bert+coffee": 0.75}


def test_no_results_are_offered_when_every_seed_fails(data, run, tmp_path):
    _, remarks, status = run("reproduce", "ket", "--seeds", 2, "--out", "mine")
    assert "ket could not be measured" in status
    assert "See the results" not in remarks
    assert not (tmp_path / "mine").exists()


def test_an_unknown_system_or_missing_data_is_named(run):
    assert "no system 'gpt'" in run("reproduce", "gpt")[2]
    assert "coffee fetch" in run("reproduce", "bert+coffee")[2]
