import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from analysis.llm import runs
from analysis.llm.asking import pasted_run
from analysis.llm.cache import cache_reply, cached_replies
from analysis.llm.prompt import Prompt
from analysis.llm.replies import Reply
from analysis.llm.runs import Answer, delete_run, forget_corpus, list_runs, save_run, ship_run
from coffee.errors import CoffeeError
from tests.tables import table_of

TABLE = table_of(["Result aa gaya", "Mujhe darr lag raha hai", "Kya hua"])


@pytest.fixture(autouse=True)
def shipped_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "SHIPPED_RUNS", tmp_path / "shipped")


def pasted(replies, corpus="one", context=10):
    return pasted_run(
        TABLE, {("0", turn): text for turn, text in replies.items()}, corpus, "Chat", Prompt(context=context)
    )


def test_pasted_replies_become_a_run_and_blank_boxes_are_left_out():
    run = pasted({2: "Joy or Surprise", 0: " ", 1: "Fear"})
    assert run.origin == "pasted"
    assert run.answers == (
        Answer("0", 1, "fear", "label", "Fear"),
        Answer("0", 2, None, "several emotions", "Joy or Surprise"),
    )
    with pytest.raises(CoffeeError, match="paste a reply"):
        pasted({0: ""})


def test_runs_come_back_whole_and_only_for_their_corpus():
    mine, shorter, other = pasted({0: "Joy डर"}), pasted({0: "Fear"}, context=0), pasted({0: "Joy"}, corpus="../two")
    for run in (mine, shorter, other):
        save_run(run)
    assert set(list_runs("one")) == {mine, shorter}
    assert list_runs("../two") == [other]
    delete_run(mine)
    assert list_runs("one") == [shorter]


def test_answers_with_the_same_settings_add_up_and_the_newer_wins():
    save_run(pasted({0: "Joy", 1: "Joy"}))
    whole = save_run(pasted({1: "Fear", 2: "Surprise"}))
    assert [answer.label for answer in whole.answers] == ["joy", "fear", "surprise"]
    assert list_runs("one") == [whole]


def test_a_shipped_run_is_listed_keeps_no_text_and_cannot_be_deleted():
    run = save_run(pasted({1: '"Mujhe darr lag raha hai" shows fear.'}))
    assert "darr" not in ship_run(run).read_text()
    mine, shipped = list_runs("one")
    assert (mine, shipped.shipped, shipped.answers) == (run, True, (Answer("0", 1, "fear", "label", None),))
    delete_run(shipped)
    assert list_runs("one") == [mine, shipped]


@pytest.mark.parametrize(
    "damage", [lambda s: s[:40], lambda s: "[]", lambda s: json.dumps(json.loads(s) | {"version": 2})]
)
def test_an_unreadable_run_is_skipped_with_a_warning(coffee_home, caplog, damage):
    save_run(pasted({0: "Joy"}))
    [path] = coffee_home.rglob("*.json")
    path.write_text(damage(path.read_text()))
    sound = save_run(pasted({0: "Joy"}, context=1))
    assert list_runs("one") == [sound]
    assert path.name in caplog.text
    before = path.read_bytes()
    with pytest.raises(CoffeeError, match="move it aside"):
        save_run(pasted({1: "Fear"}))
    assert path.read_bytes() == before


def test_tabs_that_save_at_once_lose_no_answer():
    run = pasted({0: "Joy"})
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save_run, (replace(run, answers=(replace(run.answers[0], turn=turn),)) for turn in range(20))))
    assert len(list_runs("one")[0].answers) == 20


def test_a_failed_save_is_named_and_leaves_only_the_earlier_run(monkeypatch, coffee_home):
    def full(self, target):
        raise OSError(28, "No space left on device")

    earlier = save_run(pasted({0: "Joy"}))
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(CoffeeError, match="No space left"):
        save_run(pasted({1: "Fear"}))
    assert (list_runs("one"), len(list((coffee_home / "llm" / "runs").iterdir()))) == ([earlier], 1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_replies_are_for_their_owner_alone(coffee_home):
    save_run(pasted({0: "Joy"}))
    cache_reply("llm", "first", Reply("Joy"), "one")
    assert [path.stat().st_mode & 0o777 for path in coffee_home.rglob("*.*")] == [0o600, 0o600]


def test_forgetting_a_corpus_leaves_none_of_its_text_on_disk(coffee_home):
    save_run(pasted({0: "private words"}))
    cache_reply("llm", "first", Reply("private words"), "one")
    cache_reply("llm", "second", Reply("Joy"), "two")
    forget_corpus("one")
    assert not any(b"private" in path.read_bytes() for path in coffee_home.rglob("*") if path.is_file())
    assert cached_replies("llm", ["first", "second"]) == {"second": Reply("Joy")}
