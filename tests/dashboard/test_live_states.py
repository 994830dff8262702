"""Live and the open utterance without a browser, in states that a real server passes through too quickly."""

from collections import OrderedDict, defaultdict
from pathlib import Path
from threading import Event

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import coffee
import dashboard
from coffee.corpus import read
from coffee.errors import CoffeeError
from coffee.paths import SHIPPED_MODEL
from dashboard import jobs
from dashboard.models import model_job
from dashboard.settings import SETTINGS

SAMPLE = read("demo").dialogues[0].turns


@pytest.fixture
def online():
    """Until it is set, the model fails to load."""
    return Event()


@pytest.fixture
def app(monkeypatch, model, online):
    def load(folder, progress):
        if not online.is_set():
            raise CoffeeError("There is no network.")
        return model

    monkeypatch.setattr(coffee, "load", load)
    monkeypatch.setattr(jobs, "_jobs", defaultdict(OrderedDict))
    app = AppTest.from_file(Path(dashboard.__file__).with_name("app.py"), default_timeout=120)
    yield app
    assert not app.exception
    st.cache_resource.clear()


def shown(app):
    return "".join(element.proto.body for element in app.get("html"))


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_the_sample_needs_no_model_and_a_typed_turn_waits_for_one(app, online):
    assert f"Turn {len(SAMPLE)}:" in shown(app.run())
    model_job(SHIPPED_MODEL).finished.wait()
    app.chat_input("turn").set_value("Anu: Wah!").run()
    assert "no network" in app.main.error[0].value
    online.set()
    press(app, "Try again")
    model_job(SHIPPED_MODEL).finished.wait()
    assert f"Turn {len(SAMPLE) + 1}:" in shown(app.run())


@pytest.mark.parametrize("public", [False, True])
def test_the_showcase_offers_no_notes_corrections_or_llm(app, monkeypatch, coffee_home, public):
    monkeypatch.setattr(SETTINGS, "public", public)
    press(app.run().switch_page("app_pages/confusions.py").run(), "Open")
    offered = {element.label for element in (*app.button, *app.text_input, *app.tabs)}
    private = {"Note", "Correct a word", "Save correction", "Send to the LLM page"}
    assert {"Send to Live", "What moved it"} <= offered
    assert offered & private == (set() if public else private)
    assert not coffee_home.exists()
