"""Both pages without a browser, on awkward corpora and other knowledge sources."""

import threading
import time
from collections import OrderedDict, defaultdict
from pathlib import Path

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import coffee
import dashboard
from analysis import commonsense, embeddings
from analysis.embeddings_pca import Projection
from analysis.filter import Filter
from coffee import hub
from coffee.cache import Results
from coffee.knowledge import pipeline
from coffee.knowledge.relations import Inference
from dashboard import jobs
from dashboard.choice import Choice
from dashboard.settings import SETTINGS

TABS = [
    ("commonsense", "One utterance"),
    ("commonsense", "Across the corpus"),
    ("embeddings", "Map of the corpus"),
    ("embeddings", "One sentence, three ways"),
]
ONE = coffee.read_text("Anu: Mujhe darr lag raha hai")
UNLABELLED = coffee.read_text(
    "\n".join(f"{turn.speaker}: {turn.text}" for turn in list(coffee.read("demo").turns())[:40])
)


@pytest.fixture
def show(model, monkeypatch):
    monkeypatch.setattr(coffee, "load", lambda folder, progress: model)
    monkeypatch.setattr(jobs, "_jobs", defaultdict(OrderedDict))

    def show_page(page, corpus, where=None, **query):
        monkeypatch.setattr(SETTINGS, "files", {"file": corpus})
        app = AppTest.from_file(Path(dashboard.__file__).with_name("app.py"), default_timeout=60)
        app.session_state["choice"] = Choice("file", "", where or Filter())
        app.switch_page(f"app_pages/{page}.py").query_params.update(query)
        return finish(app)

    yield show_page
    st.cache_resource.clear()


def finish(app):
    """Rerun until the page waits for nothing, unless it be UMAP."""
    while any("UMAP" not in bar.proto.text for bar in app.run().main.get("progress")):
        time.sleep(0.1)
    assert not app.exception
    return app


def words(app):
    elements = [*app.main.markdown, *app.main.caption, *app.main.info, *app.main.error]
    said = [element.value for element in elements] + [element.proto.body for element in app.main.get("html")]
    return " ".join(said).replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize(
    ("corpus", "where", "expected"),
    [
        (ONE, None, ["डर", "needs 30 utterances", "at least 4 utterances", "as far apart"]),
        (UNLABELLED, None, ["Gate", "predicted without commonsense", "n = 40", "as far apart"]),
        (ONE, Filter(words="qqqqzzzz"), ["No utterance passes"] * 3 + ["as far apart"]),
    ],
    ids=["one utterance", "no gold", "empty filter"],
)
def test_every_tab_works_or_says_what_it_needs(show, corpus, where, expected):
    for (page, part), sentence in zip(TABS, expected, strict=True):
        assert sentence in words(show(page, corpus, where, part=part))


def test_what_is_precomputed_shows_without_the_model(show, model, monkeypatch):
    monkeypatch.setattr(embeddings, "fit_umap", lambda *arguments: None)
    results = Results(UNLABELLED, lambda: model)
    commonsense.precompute(results)
    embeddings.precompute(results)

    def offline(folder, progress):
        raise coffee.CoffeeError("No network.")

    monkeypatch.setattr(coffee, "load", offline)
    for page, part in TABS:
        app = show(page, UNLABELLED, part=part)
        assert not app.main.error
        assert app.get("plotly_chart") or "xAttr" in words(app)


def test_pca_shows_while_umap_is_fitted(show, monkeypatch):
    go_on = threading.Event()

    def fit(results, space, dimensions, progress):
        progress("Fitting UMAP", 1, 2)
        go_on.wait(60)
        return Projection(np.arange(80.0).reshape(40, 2), ("UMAP 1", "UMAP 2"))

    monkeypatch.setattr(embeddings, "fit_umap", fit)
    app = show("embeddings", UNLABELLED, method="UMAP")
    assert "PC 1" in app.get("plotly_chart")[0].proto.spec
    go_on.set()
    next(iter(jobs._jobs["Fitting UMAP"].values())).finished.wait()
    assert "UMAP 1" in app.run().get("plotly_chart")[0].proto.spec


@pytest.mark.parametrize(("size", "stated"), [(1_600_000_000, "1,600 MB"), (0, "does not state")])
def test_another_source_is_downloaded_only_when_asked_and_shown_beside_ours(show, monkeypatch, size, stated):
    class Checkpoint:
        def __init__(self, name):
            pass

        def infer(self, events, relations):
            return [
                {relation: [Inference(f"to flee <{event}>", 0.5, 0.9)] for relation in relations} for event in events
            ]

    located = []
    monkeypatch.setattr(hub, "download_size", lambda name: size)
    monkeypatch.setattr(pipeline, "locate", lambda name, progress: located.append(name))
    monkeypatch.setattr(pipeline, "CheckpointSource", Checkpoint)
    app = show("commonsense", ONE)
    app.text_input("knowledge").set_value("some/comet")
    assert stated in words(finish(app))
    assert not located
    next(button for button in app.main.button if button.label == "Download and compare").click()
    shown = words(finish(app))
    assert '<i class="generic">to flee &lt;fear' in shown
    assert "**In use:** the bundled model" in shown
    assert "**Compared:** the checkpoint some/comet" in shown


def test_the_showcase_loads_no_other_source(show, monkeypatch):
    monkeypatch.setattr(SETTINGS, "public", True)
    assert [box.key for box in show("commonsense", ONE).main.text_input if box.key] == ["typed"]
