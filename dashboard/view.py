"""What every analysis page starts from: the chosen corpus under the chosen model, whole and filtered."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import pandas as pd
import streamlit as st

from analysis import notes
from analysis.card import earlier_turns
from analysis.filter import Filter
from coffee.cache import Results
from coffee.corpus import Corpus
from coffee.model.card import Card
from dashboard.choice import chosen, chosen_model_folder
from dashboard.corpora import Predicted, corpus_job, scores_only
from dashboard.models import model_job
from dashboard.parts.messages import stop_with
from dashboard.parts.waiting import outcome_of, settled
from dashboard.settings import SETTINGS

if TYPE_CHECKING:
    from coffee.predictor import Model

Result = TypeVar("Result")

_MISSED = "drawn-without-view"


class Analyser(Protocol):
    def __call__(self, function: Callable[..., Result], /, *arguments: Hashable, **options: Hashable) -> Result:
        """`function(frame, *arguments, **options)`, computed once. The function must be an imported one."""


@dataclass(frozen=True, eq=False)
class View:
    """Shared by all sessions and never copied: change nothing in it, nor in what its analysers return."""

    corpus_id: str
    model_folder: Path
    card: Card
    results: Results
    """Vectors and stored arrays. What is not on disk needs the model, so ask for that inside a job."""
    filter: Filter
    table: pd.DataFrame
    """Every utterance, numbered from 0, with features and corrections, and `key`, `tag`, `note` and `corrected`."""
    rows: pd.DataFrame
    """Those that pass the filter, with their numbers."""
    of_table: Analyser
    of_rows: Analyser

    @property
    def corpus(self) -> Corpus:
        return self.results.corpus

    @property
    def system(self) -> str:
        """Whose prediction and confidence the filter means."""
        return self.filter.system

    def earlier(self, index: int, count: int) -> pd.DataFrame:
        """Up to `count` turns before this one in its dialogue."""
        return earlier_turns(self.table, index, count)


def current_view() -> View:
    """If the corpus is not ready, this shows why and ends the page's run."""
    choice = chosen()
    if scores_only(choice.corpus):
        stop_with("This page needs utterances: get E-MaSaC with the button in the sidebar, or choose another corpus.")
    predicted = outcome_of(corpus_job(choice.corpus, chosen_model_folder()))
    if predicted is None:
        st.stop()
    if st.session_state.pop(_MISSED, False):
        st.rerun()  # The results came after the sidebar was drawn, so it has no filter yet.
    return _view_of(predicted)


def ready_view() -> View | None:
    """The same, but it draws nothing and lets the page go on."""
    choice = chosen()
    if scores_only(choice.corpus):
        return None
    job = corpus_job(choice.corpus, chosen_model_folder())
    if settled(job):
        return _view_of(job.result())
    st.session_state[_MISSED] = True
    return None


def current_model(key: str = "") -> "Model | None":
    """None while the model loads or if that failed, with progress or a retry drawn in its place.

    `key` is needed only where the page may draw that too.
    """
    return outcome_of(model_job(chosen_model_folder()), key)


def _view_of(predicted: Predicted) -> View:
    choice, revision = chosen(), None if SETTINGS.public else notes.revision()
    folder = chosen_model_folder()
    return _filtered(
        choice.corpus, folder, predicted.results.key, revision, repr(choice.filter), predicted, choice.filter
    )


# Streamlit leaves arguments that begin with an underscore out of a cache's key.
@st.cache_resource(max_entries=12, show_spinner=False)
def _filtered(
    corpus_id: str, folder: Path, key: str, revision: int | None, where: str, _predicted: Predicted, _where: Filter
) -> View:
    table, of_table = _annotated(key, revision, _predicted.table)
    rows = _where.apply(table) if _where else table
    of_rows = _analyser(rows) if _where else of_table
    return View(corpus_id, folder, Card.read(folder), _predicted.results, _where, table, rows, of_table, of_rows)


@st.cache_resource(max_entries=3, show_spinner=False)
def _annotated(key: str, revision: int | None, _table: pd.DataFrame) -> tuple[pd.DataFrame, Analyser]:
    if SETTINGS.public:
        table = _table.assign(tag="", note="", corrected="")
    else:
        table = notes.attach(_corrected(key, notes.corrections(_table).to_json(), _table))
    return table, _analyser(table)


@st.cache_resource(max_entries=3, show_spinner=False)
def _corrected(key: str, corrections: str, _table: pd.DataFrame) -> pd.DataFrame:
    """Kept apart from the notes, so that saving a note does not measure every utterance's language again."""
    return notes.apply_corrections(_table)


def _analyser(frame: pd.DataFrame) -> Analyser:
    @lru_cache(maxsize=48)
    def analyse(function: Callable[..., Any], /, *arguments: Hashable, **options: Hashable) -> Any:
        return function(frame, *arguments, **options)

    return analyse
