import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from sklearn.metrics import f1_score

from coffee.knowledge.relations import RELATIONS

SAMPLES = Path(__file__).parents[1] / "corpus" / "samples"


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def test_the_installed_command_reads_standard_input_and_loads_no_model(tmp_path):
    command = [sys.executable, "-X", "importtime", shutil.which("coffee", path=sysconfig.get_path("scripts"))]
    typed = (SAMPLES / "typed.txt").read_bytes()
    done = subprocess.run(
        [*command, "read", "-", "--format", "jsonl"], input=typed, capture_output=True, cwd=tmp_path, check=True
    )
    expected = rows((SAMPLES / "expected.jsonl").read_text(encoding="utf-8"))
    assert rows(done.stdout.decode()) == [
        {"dialogue": "0", "turn": n, **row, "gold": None} for n, row in enumerate(expected)
    ]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "pandas", "streamlit"}


def test_read_says_what_was_left_out_and_keeps_the_terminal_safe(run):
    _, remarks, _ = run("read", SAMPLES / "whatsapp-android.txt")
    assert "WhatsApp" in remarks and remarks.count("Left out") == 2
    Path("escape.txt").write_text("A: [bold]x\x1b[2Jy")
    assert "[bold]x [2Jy" in run("read", "escape.txt")[0]


def test_predict_gives_the_documented_rows(run, model, monkeypatch):
    monkeypatch.setattr("coffee.load", lambda *_: model)
    found = rows(run("predict", SAMPLES / "excel-semicolon.csv", "--format", "jsonl")[0])
    assert [row["gold"] for row in found] == ["fear", None, "anger", "neutral"]
    for row, turn in zip(found, model.predict([(row["speaker"], row["text"]) for row in found]), strict=True):
        assert list(row) == ["dialogue", "turn", "speaker", "text", "gold", "plain", "coffee"]
        assert row["coffee"] == {"label": turn.coffee.label, "probabilities": pytest.approx(turn.coffee.probabilities)}

    assert run("predict", SAMPLES / "excel-semicolon.csv", "-o", "out.xlsx")[::2] == ("", 0)
    assert [row["text"] for row in rows(run("read", "out.xlsx", "--format", "jsonl")[0])] == [
        row["text"] for row in found
    ]


def test_evaluate_agrees_with_scikit_learn_and_warns_of_the_demo(run):
    predicted = rows(run("predict", "demo", "--format", "jsonl")[0])
    out, remarks, _ = run("evaluate", "demo", "--json")
    report = json.loads(out)
    for system in ("plain", "coffee"):
        expected = f1_score([r["gold"] for r in predicted], [r[system]["label"] for r in predicted], average="weighted")
        assert report[system]["weighted_f1"] == pytest.approx(expected)
        assert report[system]["interval"][0] < expected < report[system]["interval"][1]
    assert "model-labelled" in remarks
    assert f"{report['coffee']['weighted_f1']:.3f}" in run("evaluate", "demo")[0]


def test_commonsense_takes_each_line_verbatim(run):
    Path("lines.txt").write_bytes("\ufeffAnu: darr\r\n\r\nPersonX loses the keys".encode())
    found = rows(run("commonsense", "lines.txt", "--format", "jsonl")[0])
    assert [row["text"] for row in found] == ["Anu: darr", "", "PersonX loses the keys"]
    assert found[0]["tokens"][-1] == {"text": "darr", "language": "hi", "devanagari": "डर", "english": "fear"}
    assert found[0]["topics"] == ["fear"]
    assert found[1]["inferences"] == {relation: [] for relation in RELATIONS}
    raw = rows(run("commonsense", "lines.txt", "--raw", "--format", "jsonl")[0])[2]
    assert raw["tokens"] == [] and all(raw["inferences"].values())


def test_train_writes_a_model_that_predict_loads(run, tiny_backbone):
    Path("own.csv").write_text("text,label\n" + "aag lag gayi,panic\naaram se baitho,calm\n" * 10)
    options = "--val", "own.csv", "--out", "mine", "--backbone", tiny_backbone, "--epochs", 1
    out, remarks, status = run("train", "own.csv", *options)
    assert (out, status) == ("", 0) and "Epoch 1 of 1" in remarks
    out, remarks, _ = run("evaluate", "own.csv", "--model", "mine", "--json")
    assert list(json.loads(out)["coffee"]["per_emotion"]) == ["calm", "panic"]
    assert "trained on this corpus" in remarks


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("predict nowhere.txt", "no file nowhere.txt"),
        ("predict plain.txt --model .", "no readable model.json"),
        ("predict plain.txt -o plain.txt", "is the input file"),
        ("predict plain.txt -o nowhere/out.csv", "no folder nowhere"),
        ("read plain.txt -o out.json", "no .json output"),
        ("read plain.txt --format xlsx", "add -o"),
        ("read plain.txt --column text", "has no role"),
        ("evaluate plain.txt", "no gold labels"),
        ("evaluate emasac:test", "coffee fetch"),
        ("train plain.txt --val plain.txt --out m --recipe huge", "no recipe 'huge'"),
    ],
)
def test_a_mistake_ends_with_one_sentence(run, arguments, cause):
    Path("plain.txt").write_text("A: haan")
    out, _, message = run(*arguments.split())
    assert out == "" and cause in message and "\n" not in message
