"""A tiny model of each kind of recipe opens in every page and command, and each says what sets it apart."""

import json
import time
from collections import OrderedDict, defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

import coffee
import dashboard
from coffee.training.recipes import RECIPES
from coffee.training.train import Materials, train
from coffee_cli.main import app as command
from dashboard import jobs
from dashboard.settings import SETTINGS
from tests.llm_server import chat_server

LINES = "Anu: aag lag gayi, fire [fear]\nDev: chai time [neutral]\nAnu: sab theek hai [neutral]\n\n" * 10
APP = Path(dashboard.__file__).with_name("app.py")
PAGES = sorted(page.stem for page in APP.with_name("app_pages").glob("*.py"))
PARTS = [("commonsense", "Across the corpus"), ("embeddings", "One sentence, three ways")]
SAID = {
    "paper": ("trained for its answer with commonsense", "after up to five earlier turns"),
    "roberta": ("", "Each utterance alone"),
    "compm": ("", "after as many earlier turns as fit"),
    "dialogxl": ("", "with a memory of earlier turns"),
    "cosmic": ("reads later turns too", "Each utterance alone"),
    "ket": ("KET draws on ConceptNet", "no pretrained backbone"),
    "tfidf": ("counts words and letters", "makes no vectors"),
    "neutral": ("reads no words", "makes no vectors"),
    "english-only": ("drops Hindi words", "less its Hindi words"),
}
"""By recipe: what goes with its scores, and what Embeddings says."""


@pytest.fixture
def trained(recipe, tiny_backbone, tmp_path, monkeypatch):
    (edges := tmp_path / "edges.tsv").write_text("Causes\tfire\tdanger\n")
    corpus, tiny = coffee.read_text(LINES), replace(RECIPES[recipe], epochs=1).on(backbone=tiny_backbone, width=8)
    train([corpus], corpus, tmp_path / "model", tiny, materials=Materials(conceptnet=edges))
    monkeypatch.setattr(SETTINGS, "files", {"file": corpus})
    monkeypatch.setattr(SETTINGS, "model", tmp_path / "model")
    monkeypatch.setattr(jobs, "_jobs", defaultdict(OrderedDict))
    yield tmp_path / "model"
    st.cache_resource.clear()


def words(page, **query):
    app = AppTest.from_file(APP, default_timeout=60)
    app.switch_page(f"app_pages/{page}.py").query_params = query
    while app.run().get("progress"):
        time.sleep(0.02)
    assert not app.exception, page
    assert not app.error, page
    return " ".join(element.value for element in (*app.caption, *app.info)).replace("\\", "").replace("\u2060", "")


def run(*arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result


@pytest.mark.parametrize("recipe", SAID)
def test_every_page_and_command_takes_it_and_says_what_it_is(recipe, trained, tmp_path):
    caveat, vectors = SAID[recipe]
    shown = {page: words(page) for page in PAGES}
    for page, part in PARTS:
        shown[page] += words(page, part=part)
    assert vectors in shown["embeddings"]

    (file := tmp_path / "talk.txt").write_text(LINES)
    given = file, "--model", trained
    assert len(run("predict", *given, "--format", "jsonl").stdout.splitlines()) == 30
    evaluated = run("evaluate", *given, "--json")
    assert json.loads(evaluated.stdout)["coffee"]["n"] == 30
    run("report", *given, "--out", report := tmp_path / "report.html")
    with chat_server() as server:
        assert "joy" in run("compare", *given, "--sample", 1, "--llm", "mock", "--base-url", server.address).stdout

    for said in shown["live"], shown["confusions"], evaluated.stderr, report.read_text(encoding="utf-8"):
        assert caveat in said if caveat else "This model" not in said
