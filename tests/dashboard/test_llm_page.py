"""The LLM page without a browser, on made-up predictions."""

from collections import OrderedDict, defaultdict
from pathlib import Path

import pytest
import streamlit as st
from sklearn.metrics import f1_score
from streamlit.testing.v1 import AppTest

import coffee
import dashboard
from analysis.filter import Filter
from analysis.llm import runs, stored
from analysis.llm.asking import pasted_run
from analysis.llm.prompt import Prompt
from analysis.llm.results import PUBLIC_LABELS
from analysis.llm.selection import choose
from coffee import hub
from coffee.cache import Results
from coffee.corpus import emasac, fingerprint
from coffee.emotions import EMOTIONS
from dashboard import corpora, jobs
from dashboard.choice import Choice
from tests.tables import prediction_table, table_of

DEMO = coffee.read("demo")
TABS = ["Turn by turn", "By dialogue", "Scores", "Replies", "Confusions", "Disagreements", "Context length"]


@pytest.fixture
def page(monkeypatch, tmp_path):
    monkeypatch.setattr(coffee, "load", lambda folder, progress: None)
    monkeypatch.setattr(Results, "has_table", lambda self: True)
    monkeypatch.setattr(jobs, "_jobs", defaultdict(OrderedDict))
    monkeypatch.setattr(runs, "SHIPPED_RUNS", tmp_path / "shipped")

    def open_page(table, **state):
        monkeypatch.setattr(Results, "table", lambda self, progress: table)
        app = AppTest.from_file(Path(dashboard.__file__).with_name("app.py"), default_timeout=60).run()
        for name, value in state.items():
            app.session_state[name] = value
        return app.switch_page("app_pages/llm.py").run()

    yield open_page
    st.cache_resource.clear()


def run_on(table, rows, seed=None):
    replies = dict.fromkeys(zip(rows["dialogue"], rows["turn"], strict=True), "Joy")
    return pasted_run(table, replies, fingerprint(DEMO), "Chat", Prompt(), seed)


def words(app):
    assert not app.exception
    shown = (*app.main.markdown, *app.main.caption, *app.main.info, *app.main.error)
    return " ".join(element.value for element in shown).replace("\u2060", "").replace("\\", "")


def on_tab(app, name):
    app.session_state["show"] = name
    return words(app.run())


def test_it_opens_on_a_shipped_sample_which_has_no_replies_and_cannot_be_deleted(page, monkeypatch):
    monkeypatch.setattr(emasac, "available", lambda: True)
    monkeypatch.setattr(corpora, "read", lambda name: DEMO)
    table = prediction_table()
    runs.ship_run(run_on(table, choose(table, sample=60, seed=2), seed=2))
    app = page(table)
    assert "A random sample of 60 of the corpus's 240 utterances (seed 2)" in words(app)
    assert PUBLIC_LABELS in words(app)
    assert not [button for button in app.main.button if button.label.startswith("Delete")]
    assert all("utterance" in on_tab(app, name) and not app.main.error for name in TABS)


@pytest.mark.parametrize("gold", [None, "fear"])
def test_one_utterance_shows_on_every_tab_or_the_tab_says_what_it_needs(page, gold):
    table = table_of(["बहुत डर है"], gold=gold)
    runs.save_run(run_on(table, table))
    app = page(table)
    needing = [name for name in TABS if "needs gold labels" in on_tab(app, name)]
    assert needing == ([] if gold else ["Scores", "Confusions", "Context length"])


def test_without_emasac_the_shipped_run_shows_its_stored_scores(page, monkeypatch, tmp_path):
    monkeypatch.setattr(stored, "SHIPPED_SCORES", tmp_path / "scores.json")
    table = prediction_table()
    rows = choose(table, sample=60, seed=2)
    runs.ship_run(run_on(table, rows, seed=2))
    stored.write(table, fingerprint(DEMO))
    shown = words(page(table, choice=Choice("emasac:test", "shipped", Filter())))
    assert "A random sample of 60" in shown
    for said in rows["coffee"], ["joy"] * 60:
        assert f"**{f1_score(rows['gold'], said, average='weighted'):.3f}**" in shown
    assert stored.read().matrix["joy"].to_dict() == {label: sum(rows["gold"] == label) for label in EMOTIONS}


def test_ten_dialogues_can_be_asked_about_by_their_last_utterances(page):
    app = page(prediction_table(), llm_dialogues=list(map(str, range(10))))
    assert "10 dialogues: 80 utterances" in words(app)
    assert "10 dialogues: 10 utterances" in words(app.main.checkbox("llm-last").check().run())
    app.main.text_area[-1].set_value("Joy")
    next(button for button in app.main.button if button.label == "Record the reply").click().run()
    [run] = runs.list_runs(fingerprint(DEMO))
    assert [(answer.dialogue, answer.turn) for answer in run.answers] == [("0", 7)]


def test_right_answers_are_counted_by_dialogue(page):
    table = prediction_table()
    runs.save_run(run_on(table, choose(table, dialogues=["2", "11"])))
    app = page(table)
    on_tab(app, "By dialogue")
    expected = [
        [8, *(sum(rows["gold"] == said) for said in (rows["plain"], rows["coffee"], "joy"))]
        for rows in (table[table["dialogue"] == name] for name in ("2", "11"))
    ]
    assert app.main.dataframe[0].value.to_numpy().tolist() == expected


def test_an_empty_filter_says_so(page):
    table = prediction_table()
    runs.save_run(run_on(table, table))
    app = page(table, choice=Choice("demo", "shipped", Filter(speaker=("Nobody",))))
    assert "No utterance passes the filter" in words(app)


def test_dialogues_from_another_page_are_chosen_and_a_download_is_stated_before_sending(page, monkeypatch):
    monkeypatch.setattr(hub, "download_size", lambda name: 3_400_000_000)
    table = prediction_table()
    runs.save_run(run_on(table, table))
    app = page(table, llm_dialogues=["3", "7", "gone"], **{"llm-way": "Local model"})
    assert app.main.multiselect[0].value == ["3", "7"]
    assert "16 requests" in words(app)
    assert "downloaded first: 3.4 GB" in words(app)
