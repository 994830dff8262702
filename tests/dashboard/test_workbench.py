"""Slices, Language, Trust and Results without a browser, on made-up predictions."""

import shutil
from collections import OrderedDict, defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import coffee
import dashboard
from analysis import notes
from analysis.filter import Filter
from analysis.llm.prompt import PAPER_TEMPLATE, Prompt
from analysis.llm.runs import Answer, Run, save_run
from coffee.cache import Results, model_fingerprint
from coffee.corpus import fingerprint, read
from coffee.paths import SHIPPED_MODEL
from dashboard import jobs
from tests.tables import prediction_table, table_of

TABLE = prediction_table()
TABS = {
    "slices": ["By attribute", "Weakest slices", "Where commonsense matters"],
    "language": ["Code-mixing", "Errors and mixing", "Concordance", "Key words"],
    "trust": ["Probabilities", "Doubtful gold", "Compare two"],
    "results": ["This corpus"],
}


@pytest.fixture
def start(monkeypatch):
    """`start(shipped, other)` runs the app on these tables, as the shipped model's predictions and any other's."""
    monkeypatch.setattr(coffee, "load", lambda folder, progress: None)
    monkeypatch.setattr(Results, "has_table", lambda self: True)
    monkeypatch.setattr(jobs, "_jobs", defaultdict(OrderedDict))

    def started(shipped, other=None):
        ours = model_fingerprint(SHIPPED_MODEL)[:16]
        monkeypatch.setattr(Results, "table", lambda self, progress=None: shipped if self.key.endswith(ours) else other)
        return AppTest.from_file(Path(dashboard.__file__).with_name("app.py"), default_timeout=60).run()

    yield started
    st.cache_resource.clear()


def show(app, page, tab, **state):
    app.switch_page(f"app_pages/{page}.py")
    for key, value in {"show": tab, **state}.items():
        app.session_state[key] = value
    assert not app.run().exception
    return " ".join(text.value for text in app.main.markdown).replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize(
    "table",
    [prediction_table(4, gold=False), table_of(["डर नहीं"]), table_of(["!"], speaker="")],
    ids=["no gold", "one in Devanagari", "no words"],
)
def test_every_tab_shows_something_or_says_what_it_needs(start, table):
    app = start(table)
    for page, tabs in TABS.items():
        for tab in tabs:
            assert show(app, page, tab) or app.main.info or app.main.error, tab


def test_a_group_of_the_users_own_column_becomes_the_filter_and_stays_out_of_the_url(start):
    app = start(TABLE)
    text = show(app, "slices", "By attribute", **{"slice-by": "user.setting", "scores-group": "office"})
    assert f"**{(TABLE['user.setting'] == 'office').sum()} utterances**" in text
    app.button("scores-filter").click().run()
    assert app.session_state["choice"].filter == Filter(user=(("user.setting", "office"),))
    assert "setting" not in str(app.query_params)


def test_a_saved_slice_stands_against_the_rest(start):
    notes.save_slice("Dev", Filter(speaker="Dev"))
    app = start(
        table_of(["darr hai"] * 6 + ["ghar hai"] * 9, speaker=["Dev"] * 6 + ["Anu"] * 9, dialogue=list("abc") * 5)
    )
    assert "**6 utterances** with “darr”" in show(app, "language", "Key words", **{"key-words-of": "Saved: Dev"})


def test_code_mixing_and_key_words_go_by_the_users_own_column_within_the_filter(start):
    texts = ["darr hai"] * 6 + ["party hai"] * 9
    ages = {"user.age": ["old"] * 6 + ["young"] * 9}
    app = start(table_of(texts, dialogue=list("abc") * 5, gold=["fear"] * 12 + ["joy"] * 3, **ages))
    show(app, "language", "Code-mixing", **{"group-by": "user.age", "mixing-as": "Table"})
    assert app.main.dataframe[0].value["Mean CMI"].to_dict() == {"young": 50, "old": 0}
    where = replace(app.session_state["choice"], filter=Filter(gold="fear"))
    text = show(app, "language", "Key words", choice=where, **{"key-words-of": "Age: old"})
    assert "first group** (n = 6), and 1 of the second (n = 6)" in text


def test_the_sidebar_offers_no_condition_that_has_no_values(start):
    app = start(prediction_table(4, gold=False))
    show(app, "language", "Code-mixing")
    assert not {"Gold", "Outcome"} & (offered := {box.label for box in app.sidebar.multiselect})
    assert {"Speaker", "setting"} <= offered


def test_a_reviewed_label_leaves_the_queue(start):
    table = table_of(["ghar", "darr", "kya"], gold=["joy", "fear", None])
    notes.save_note(notes.attach(table).iloc[0], notes.Note(), notes.Note(corrected="neutral"))
    text = show(start(table), "trust", "Doubtful gold", unreviewed=True)
    assert "**2 gold labels that both systems dispute**, of which you have reviewed 1" in text
    assert "**1 utterance** in the queue" in text


def test_an_llm_run_is_compared_on_the_rows_it_answered(start):
    rows = TABLE[:100]
    answers = tuple(Answer(row.dialogue, row.turn, row.gold, "label", "") for row in rows.itertuples())
    save_run(Run(fingerprint(read("demo")), "oracle", "pasted", Prompt(PAPER_TEMPLATE, 10), answers))
    text = show(start(TABLE), "trust", "Compare two", **{"compare-B": "LLM: oracle (pasted, context 10)"})
    wrong = (rows["plain"] != rows["gold"]).sum()
    assert f"B fixed {wrong}, broke 0: reliably better" in text
    assert f"They differ on {wrong}** of the 100 utterances" in text


def test_another_model_is_compared(start, coffee_home):
    card = shutil.copytree(SHIPPED_MODEL, coffee_home / "models" / "mine") / "model.json"
    card.write_text(card.read_text() + "\n")
    app = start(TABLE, TABLE.assign(coffee="joy"))
    text = show(app, "trust", "Compare two", **{"compare-B": "mine, with commonsense"})
    assert f"They differ on {(TABLE['plain'] != 'joy').sum()}**" in text
