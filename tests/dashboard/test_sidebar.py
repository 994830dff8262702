"""The app without a browser, on made-up predictions, for states that the shipped files cannot show."""

import hashlib
import json
import shutil
import threading
from collections import OrderedDict, defaultdict
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import coffee
import dashboard
from analysis import stored
from coffee.cache import Results
from coffee.corpus import emasac, fingerprint, read
from coffee.paths import SHIPPED_MODEL
from dashboard import corpora, jobs
from tests.tables import prediction_table


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(coffee, "load", lambda folder, progress: None)
    monkeypatch.setattr(Results, "table", lambda self, progress: prediction_table())
    monkeypatch.setattr(Results, "has_table", lambda self: True)
    monkeypatch.setattr(jobs, "_jobs", defaultdict(OrderedDict))
    app = AppTest.from_file(Path(dashboard.__file__).with_name("app.py"), default_timeout=60)
    yield app.run().switch_page("app_pages/confusions.py")
    assert not app.exception
    st.cache_resource.clear()


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The empty folder that a loopback server offers in the publisher's place."""
    folder = tmp_path / "published"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        monkeypatch.setattr(emasac, "URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder
        server.shutdown()


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    if job := jobs.find("Downloading E-MaSaC", emasac.folder()):
        job.finished.wait()
    app.run()


def picker(app, label):
    return next(box for box in app.sidebar.selectbox if box.label == label)


def test_a_failed_fetch_says_where_the_files_go_and_a_retry_makes_emasac_the_corpus(app, published, monkeypatch):
    content = json.dumps([{"utterances": ["arre wah"]}]).encode()
    monkeypatch.setattr(emasac, "SHA256", dict.fromkeys(emasac.FILES, hashlib.sha256(content).hexdigest()))
    press(app.run(), "Get E-MaSaC")
    assert str(emasac.folder()) in app.sidebar.error[0].value.replace("\\", "").replace("\u2060", "")
    assert picker(app, "Corpus").value == "demo"
    for name in emasac.FILES.values():
        (published / name).write_bytes(content)
    press(app, "Try again")
    assert picker(app, "Corpus").value == "emasac:test"
    assert next(iter(corpora.corpus_names())) == "emasac:test"


def test_stored_scores_show_without_the_text(app, tmp_path, monkeypatch):
    path = tmp_path / "shipped.json"
    stored.write(prediction_table(dialogues=12, turns=5), path)
    monkeypatch.setattr(corpora, "SHIPPED_RESULTS", path)
    monkeypatch.setattr(stored, "read", partial(stored.read, path))
    picker(app.run(), "Corpus").select("emasac:test").run()
    assert any("n = 60 in 12 dialogues" in caption.value for caption in app.caption)
    assert app.get("plotly_chart")
    assert "Open" not in [button.label for button in app.button]


def test_a_gold_label_that_the_model_lacks_is_named(app, coffee_home):
    card = shutil.copytree(SHIPPED_MODEL, coffee_home / "models" / "seven") / "model.json"
    card.write_text(card.read_text().replace('"contempt"', '"boredom"'))
    assert not [caption for caption in app.run().sidebar.caption if "never answers" in caption.value]
    picker(app, "Model").select_index(1).run()
    assert [caption for caption in app.sidebar.caption if "never answers contempt" in caption.value]


@pytest.mark.parametrize(("role", "kind"), [("trained_on", "warning"), ("chosen_on", "info")])
def test_a_model_that_has_seen_the_corpus_says_so(app, coffee_home, role, kind):
    folder = shutil.copytree(SHIPPED_MODEL, coffee_home / "models" / "mine")
    card = json.loads((folder / "model.json").read_text())
    demo = {"name": "renamed", "fingerprint": fingerprint(read("demo"))}
    card["training"][role] = [demo] if role == "trained_on" else demo
    (folder / "model.json").write_text(json.dumps(card))
    assert not app.run().sidebar.get(kind)
    picker(app, "Model").select_index(1).run()
    assert "on this corpus" in app.sidebar.get(kind)[0].value
    assert "mine" not in str(app.query_params)
