from dataclasses import replace
from threading import Event

import pytest

from analysis.llm import asking, results
from analysis.llm.prompt import Prompt
from analysis.llm.runs import list_runs
from analysis.llm.selection import choose
from analysis.llm.server import Server
from coffee.errors import CoffeeError
from coffee.progress import silent
from tests.llm_server import chat_server, error
from tests.tables import prediction_table

TABLE = prediction_table(dialogues=10, turns=4)


@pytest.fixture
def server():
    with chat_server() as running:
        yield running


def send(server, rows):
    plan = asking.plan(TABLE, rows, "corpus", Server("m", server.address, concurrency=1), Prompt())
    asking.ask_and_save(plan, silent, Event())


def coverage(*runs, within=TABLE):
    return results.coverage(TABLE, results.side_by_side(within, runs), runs)


def test_a_sample_grows_but_never_takes_in_picked_rows_or_another_seed(server):
    send(server, choose(TABLE, sample=5, seed=3))
    send(server, choose(TABLE, dialogues=["0", "1"]))
    send(server, choose(TABLE, sample=12, seed=3))
    send(server, choose(TABLE, sample=6, seed=4))
    runs = {run.seed: run for run in list_runs("corpus")}
    assert {seed: len(run.answers) for seed, run in runs.items()} == {3: 12, 4: 6, None: 8}
    assert coverage(runs[3]) == "A random sample of 12 of the corpus's 40 utterances (seed 3)."
    assert "not a random sample" in coverage(runs[None])
    assert "not a random sample" in coverage(runs[3], within=TABLE[TABLE["turn"] > 1])
    assert "not a random sample" in coverage(replace(runs[None], seed=3))


def test_a_sample_of_a_slice_is_not_called_a_sample_of_the_corpus(server):
    send(server, choose(TABLE[TABLE["turn"] == 0], sample=5))
    assert "not a random sample" in coverage(*list_runs("corpus"))


def test_a_sample_cut_short_by_a_fault_keeps_its_answers_and_is_random_only_once_resumed(server):
    server.respond = lambda request: "Joy" if len(server.requests) <= 4 else error(401, "no")
    with pytest.raises(CoffeeError, match="key"):
        send(server, choose(TABLE, sample=20))
    assert coverage(*list_runs("corpus")).startswith("4 of the corpus's 40 utterances, not a random sample")
    server.respond = lambda request: "Fear"
    send(server, choose(TABLE, sample=20))
    assert coverage(*list_runs("corpus")).startswith("A random sample of 20")
    send(server, TABLE)
    assert "The whole corpus (n = 40)." in map(coverage, list_runs("corpus"))
