import io
import json
import shlex
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.metrics import f1_score
from typer.testing import CliRunner

from analysis import results
from coffee.errors import CoffeeError
from coffee_cli.main import app
from tests.records import labelled_corpus, write_records

TEST = labelled_corpus()


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def folder(tmp_path):
    write_records(tmp_path / "my runs", TEST, {"bert+coffee": 0.9})
    results.summarise(tmp_path / "my runs", TEST)
    return tmp_path / "my runs"


def test_every_format_gives_ours_the_papers_and_what_is_not_measured(folder):
    lines = run("results", "--from", folder, "--format", "jsonl").stdout.splitlines()
    rows = {row["system"]: row for row in map(json.loads, lines)}
    bert, muril, gold = rows["bert+coffee"], rows["muril"], [turn.gold for turn in TEST.turns()]
    seeds = [f1_score(gold, one["predictions"], average="weighted") for one in bert["runs"]]
    assert (bert["weighted_f1"], bert["paper"]) == (pytest.approx(sum(seeds) / 3), 0.41)
    assert bert["predictions"] == bert["runs"][0]["predictions"]
    assert (muril["weighted_f1"], muril["predictions"], muril["paper"]) == (None, None, 0.35)
    assert shlex.split(muril["command"]) == ["coffee", "reproduce", "muril", "--out", str(folder)]
    assert len(rows["shipped+coffee"]["predictions"]) == 1580

    sheet = pd.read_csv(io.StringIO(run("results", "--from", folder, "--format", "csv").stdout), index_col="system")
    assert sheet.index.tolist() == list(rows)
    assert sheet.loc["bert+coffee", "change"] == pytest.approx(bert["weighted_f1"] - rows["bert"]["weighted_f1"])

    text = run("results", "--from", folder).stdout
    shown = {line.split()[0]: line for line in text.splitlines() if line}
    assert f"{bert['weighted_f1']:.3f}" in shown["bert+coffee"]
    assert "not measured" in shown["muril"]
    assert muril["command"] in shown["muril"]
    assert text.count("neural translator") == 1


def test_the_default_is_the_shipped_runs_and_mentions_ones_own(folder):
    before = run("results")
    assert "--from" not in before.stderr
    results.own_runs().parent.mkdir()
    folder.rename(results.own_runs())
    after = run("results")
    assert after.stdout == before.stdout
    assert f'--from "{results.own_runs()}"' in after.stderr


def test_a_wrong_folder_and_a_lost_record_are_plain_errors(folder):
    with pytest.raises(CoffeeError, match="has no summary"):
        run("results", "--from", folder / "runs")
    (folder / "runs" / "bert.1.json").unlink()
    with pytest.raises(CoffeeError, match="does not match the runs"):
        run("results", "--from", folder, "--format", "jsonl")


def test_statistics_of_a_file(tmp_path):
    (tmp_path / "talk.txt").write_text("Anu: Result aa gaya [joy]\nDev: aa [fear]\n")
    row = json.loads(run("read", tmp_path / "talk.txt", "--statistics", "--format", "jsonl").stdout)
    sizes = {"dialogues": 1, "utterances": 2, "speakers_per_dialogue": 2, "mean_words": 2, "most_words": 3}
    assert row == sizes | {"vocabulary": 3, "gold.fear": 1, "gold.joy": 1}


def test_neither_loads_a_model():
    script = (
        "import sys; from coffee_cli.main import app\n"
        "for line in 'results', 'read demo --statistics': app(line.split(), standalone_mode=False)\n"
        "sys.exit(len({'torch', 'transformers', 'sklearn', 'scipy'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
