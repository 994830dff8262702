"""The dialogue on the Live page, and its predictions. Both stay in the session's memory."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

import pandas as pd
import streamlit as st

from analysis import live
from analysis.caveats import sees_later_turns
from analysis.live import Turns
from coffee.cache import Results, model_fingerprint
from coffee.corpus import Corpus, Dialogue, Turn, read
from coffee.model.card import Card
from coffee.progress import silent
from dashboard import jobs
from dashboard.choice import chosen_model_folder
from dashboard.corpora import DEMO
from dashboard.models import loaded_model, model_job, started_model_job

_STATE = "chat"
_UNDO_STEPS = 2 * live.MOST_TURNS


@dataclass
class Chat:
    turns: Turns
    shown: int | None = None
    """The turn that was picked, if not the newest."""
    changes: int = 0
    past: deque[Turns] = field(default_factory=lambda: deque(maxlen=_UNDO_STEPS))
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """The last answers, by the model's fingerprint."""
    problem: str = ""
    """Why the last change was refused."""

    @property
    def at(self) -> int:
        return len(self.turns) - 1 if self.shown is None else self.shown

    @property
    def sample(self) -> str | None:
        """The title of the sample that this dialogue begins like."""
        return next((title for title, sample in live.samples().items() if sample.turns[:1] == self.turns[:1]), None)

    def change(self, turns: Turns, shown: int | None = None) -> None:
        self.past.append(self.turns)
        self.turns, self.shown, self.changes = turns, shown, self.changes + 1

    def undo(self) -> None:
        if self.past:
            self.turns, self.shown, self.changes = self.past.pop(), None, self.changes + 1


def current_chat() -> Chat:
    """At first, the first sample."""
    chat: Chat = st.session_state.setdefault(_STATE, Chat(next(iter(live.samples().values())).turns))
    return chat


def send_to_live(turns: Sequence[Turn], at: int | None = None) -> NoReturn:
    """Open Live on these turns, at one of them or at the last. A long dialogue is cut to a stretch with it."""
    at = len(turns) - 1 if at is None else at
    start = max(at + 1 - live.MOST_TURNS, 0)
    current_chat().change(tuple(turns[start : start + live.MOST_TURNS]), at - start)
    st.switch_page("app_pages/live.py")


def answers(chat: Chat) -> pd.DataFrame:
    """A row for each of the first turns that can be answered now: all of them, once the model has loaded."""
    folder = chosen_model_folder()
    key = model_fingerprint(folder)
    tables = [chat.tables[key]] if key in chat.tables else []
    if chat.sample and (stored := _stored_samples(key, folder)):
        tables.append(stored[live.samples()[chat.sample].id])
    later = sees_later_turns(Card.read(folder).config)
    known = max((live.answered(chat.turns, table, later) for table in tables), key=len, default=pd.DataFrame())
    if len(known) < len(chat.turns) and (job := started_model_job(folder)) and job.succeeded:
        known = chat.tables[key] = job.result().table(_corpus(chat.turns))
    return known


def warm_up(chat: Chat) -> None:
    """Have the model read a sample as soon as it can, so that the first typed turn costs no more than later ones."""
    if chat.sample:
        folder, turns = chosen_model_folder(), live.samples()[chat.sample].turns
        loading = model_job(folder)
        jobs.start("Warming up", (id(loading), chat.sample), lambda _: loading.result().table(_corpus(turns)))


def _corpus(turns: Turns) -> Corpus:
    return Corpus("live", (Dialogue("0", turns),))


@st.cache_resource(max_entries=3, show_spinner=False)
def _stored_samples(fingerprint: str, folder: Path) -> dict[str, pd.DataFrame]:
    """By dialogue. There are none for a model that has not predicted the demo."""
    results = Results(read(DEMO), lambda: loaded_model(folder), folder)
    return {str(name): rows for name, rows in results.table(silent).groupby("dialogue")} if results.has_table() else {}
