"""`coffee compare` on the demo's first dialogue, whose predictions are shipped."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest

import coffee
from analysis.llm.runs import list_runs
from coffee.corpus import fingerprint
from tests.llm_server import chat_server, dead_address, error

DEMO = coffee.read("demo")
TURNS = DEMO.dialogues[0].turns
KEY = "sk-made-up-for-this-test"


@pytest.fixture
def server():
    with chat_server(lambda request: "Not anger, it is fear.") as running:
        yield running


def compare(address, *options):
    command = [shutil.which("coffee", path=sysconfig.get_path("scripts")), "compare", "demo", "--dialogue", "0"]
    return subprocess.run(
        [*command, "--llm", "tiny", "--base-url", address, *options],
        env=os.environ | {"OPENAI_API_KEY": KEY},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )


def test_it_prints_the_llm_beside_both_predictions_saves_the_run_and_repeats_for_free(server):
    first, again = (compare(server.address, "--format", "jsonl", "--context", "1") for _ in range(2))
    rows = [json.loads(line) for line in first.stdout.splitlines()]
    assert [(row["text"], row["gold"]) for row in rows] == [(turn.text, turn.gold) for turn in TURNS]
    llm = {"label": "fear", "reply": "Not anger, it is fear.", "model": "tiny", "outcome": "label"}
    assert all(row["llm"] == llm and row["plain"]["label"] and row["coffee"]["label"] for row in rows)
    assert f"{len(TURNS)} requests to tiny" in first.stderr

    lines = [f"{turn.speaker}: {turn.text}" for turn in TURNS]
    conversations = ["\n".join(lines[max(0, end - 2) : end]) for end in range(1, len(lines) + 1)]
    assert sorted(r.prompt.partition("conversation. ")[2] for r in server.requests) == sorted(conversations)
    assert {request.key for request in server.requests} == {KEY}
    assert (again.stdout, "nothing will be sent" in again.stderr) == (first.stdout, True)
    [run] = [run for run in list_runs(fingerprint(DEMO)) if not run.shipped]
    assert len(run.answers) == len(TURNS)


def test_a_dry_run_says_where_the_text_would_go_and_sends_nothing(server):
    done = compare(server.address, "--dry-run")
    assert (done.returncode, done.stdout, server.requests) == (0, "", [])
    assert server.address in done.stderr


def test_a_bad_key_ends_in_a_sentence_and_is_repeated_nowhere(server, coffee_home):
    server.respond = lambda request: error(401, f"Incorrect API key provided: {request.key}")
    done = compare(server.address)
    assert done.returncode == 1
    assert "rejected the key" in done.stderr.splitlines()[-1]
    assert KEY not in done.stdout + done.stderr
    assert not [path for path in coffee_home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("options", "cause"), [(["--dialogue", "none"], "no dialogue 'none'"), (["--prompt", "Which?"], "put <Conv>")]
)
def test_a_mistake_is_named_before_anything_is_sent(options, cause):
    with dead_address() as address:
        done = compare(address, *options)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert cause in done.stderr.splitlines()[-1]
