"""The corpus, model and filter that a session has chosen, and their place in the URL.

Streamlit's own binding would put each widget's shown text in the URL, file names and speakers included.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

from analysis import notes
from analysis.escaping import as_markdown
from analysis.filter import EVERYTHING, Filter
from coffee.errors import CoffeeError
from dashboard.corpora import corpus_names
from dashboard.models import model_folders
from dashboard.settings import SETTINGS

_STATE = "choice"


@dataclass(frozen=True, slots=True)
class Choice:
    corpus: str
    model: str
    filter: Filter


def chosen() -> Choice:
    """At first what the URL says. A corpus or model that is not on offer gives way to the default."""
    choice: Choice = st.session_state.get(_STATE) or _from_url()
    if choice.corpus not in (corpora := corpus_names()):
        choice = _with_corpus(choice, next(iter(corpora)))
    if choice.model not in (models := model_folders()):
        choice = replace(choice, model=next(iter(models)))
    st.session_state[_STATE] = choice
    return choice


def chosen_model_folder() -> Path:
    return model_folders()[chosen().model]


def choose_corpus(corpus_id: str) -> None:
    """Like the other `choose_` functions: call it from a callback, or follow it with a rerun or a change of page."""
    st.session_state[_STATE] = _with_corpus(chosen(), corpus_id)


def choose_model(model_id: str) -> None:
    st.session_state[_STATE] = replace(chosen(), model=model_id)


def choose_filter(where: Filter) -> None:
    st.session_state[_STATE] = replace(chosen(), filter=where)


def show_in_url() -> None:
    """Needed on every run, since a change of page empties the URL. The showcase stores no filter to point to."""
    if SETTINGS.public:
        return
    choice = chosen()
    wanted = {"corpus": choice.corpus, "model": choice.model, "filter": notes.remember(choice.filter)}
    if changed := {name: value for name, value in wanted.items() if value and st.query_params.get(name) != value}:
        st.query_params.update(changed)
    if not wanted["filter"]:
        st.query_params.pop("filter", None)


def _with_corpus(choice: Choice, corpus_id: str) -> Choice:
    """Speakers and a file's own columns mean nothing in another corpus."""
    if corpus_id == choice.corpus:
        return choice
    return replace(choice, corpus=corpus_id, filter=replace(choice.filter, speaker=(), user=()))


def _from_url() -> Choice:
    if SETTINGS.public:
        return Choice("", "", EVERYTHING)
    corpus, model, link = (st.query_params.get(name, "") for name in ("corpus", "model", "filter"))
    for kind, asked, offered in (("corpus", corpus, corpus_names()), ("model", model, model_folders())):
        if asked and asked not in offered:
            st.toast(f"This link's {kind} is not on this computer, so the default is shown.", duration="infinite")
    try:
        where = notes.recall(link)
    except CoffeeError as error:
        st.toast(as_markdown(error), duration="infinite")
        where = EVERYTHING
    return Choice(corpus or next(iter(corpus_names())), model, where)
