"""One utterance, opened from a list: its note, its words, and why it got its answer.

What is open is kept in the session, so that the box outlasts a rerun of the page, as when the model has loaded.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from secrets import token_hex
from typing import NoReturn

import streamlit as st

from analysis.notes.utterances import FIELDS
from coffee.corpus import Dialogue
from dashboard.parts import odds
from dashboard.parts.card import utterance_card
from dashboard.parts.chat import send_to_live
from dashboard.parts.explanations import similar_utterances, try_a_change, what_moved_it
from dashboard.parts.messages import plain_errors
from dashboard.parts.note_editor import note_editor, warn_of_unsaved
from dashboard.parts.word_editor import word_editor
from dashboard.settings import SETTINGS
from dashboard.view import ready_view

_STYLE = Path(__file__).with_suffix(".css")
_STATE, _PAGE = "opened-utterance", "opened-on-page"
_EARLIER_TURNS = 12
_WORDS, _MOVED, _CHANGE, _SIMILAR = "Correct a word", "What moved it", "Try a change", "Similar"


@dataclass(frozen=True)
class _Opened:
    indices: Sequence[int]
    place: int
    words: Sequence[int]
    aside: int | None = None
    """A similar utterance, opened from the one in the list."""
    visit: str = field(init=False, default_factory=lambda: token_hex(4))
    """In the widgets' keys, so that each utterance starts from what is stored."""


def open_utterance(indices: Sequence[int], place: int, words: Sequence[int] = ()) -> NoReturn:
    """Call it for a click at `place` in a list of the table's row numbers. `words` has a word to show in each."""
    st.session_state[_STATE] = _Opened(indices, place, words)
    st.rerun()


def show_opened_utterance(page: str) -> None:
    """Once in each run of the app. A change of page closes it."""
    if st.session_state.get(_PAGE) != page:
        st.session_state[_PAGE] = page
        _close()
    if _STATE in st.session_state:
        st.html(_STYLE)
        st.html(odds.STYLE)
        _dialog()
    else:
        warn_of_unsaved()


def _close() -> None:
    st.session_state.pop(_STATE, None)


def _dismissed() -> None:
    """Sent together with a last keystroke, the dismissal would rerun only the note and leave the page's cards stale."""
    _close()
    st.rerun()


@st.dialog("Utterance", width=1240, on_dismiss=_dismissed)
@plain_errors()
def _dialog() -> None:
    opened, view = st.session_state.get(_STATE), ready_view()
    if opened is None or view is None:
        return
    at = opened.indices[opened.place] if opened.aside is None else opened.aside
    row = view.table.iloc[at]
    dialogue = next(dialogue for dialogue in view.corpus.dialogues if dialogue.id == row["dialogue"])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _steps(opened)
        _send(dialogue, int(row["turn"]))
    said, why = st.columns(2, gap="medium")
    with said:
        with st.container(key="opened-card"):
            utterance_card(row.drop(list(FIELDS)), view.earlier(at, _EARLIER_TURNS))
        if not SETTINGS.public:
            note_editor(row, view.card.config.labels, opened.visit)
    turns = dialogue.turns[: row["turn"] + 1]
    word = opened.words[opened.place] if opened.words and opened.aside is None else 0
    panels = {
        _WORDS: lambda: word_editor(row, opened.visit, word),
        _SIMILAR: lambda: similar_utterances(view, at, lambda other: _go(replace(opened, aside=other))),
        _MOVED: lambda: what_moved_it(turns),
        _CHANGE: lambda: try_a_change(turns, opened.visit),
    }
    if SETTINGS.public:
        del panels[_WORDS]
    for tab, draw in zip(why.tabs(list(panels), key="why", on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def _go(opened: _Opened) -> None:
    if _STATE in st.session_state:
        st.session_state[_STATE] = opened


def _steps(opened: _Opened) -> None:
    if opened.aside is not None:
        st.button("Back", icon=":material/arrow_back:", on_click=_go, args=(replace(opened, aside=None),))
        st.caption("A similar utterance", width="stretch")
        return
    for label, step, icon in (("Previous", -1, "chevron_left"), ("Next", 1, "chevron_right")):
        moved = replace(opened, place=opened.place + step)
        outside = moved.place not in range(len(opened.indices))
        st.button(label, icon=f":material/{icon}:", on_click=_go, args=(moved,), disabled=outside)
    st.caption(f"{opened.place + 1:,} of {len(opened.indices):,}", width="stretch")


def _send(dialogue: Dialogue, turn: int) -> None:
    if st.button("Send to Live", icon=":material/forum:"):
        send_to_live(dialogue.turns, turn)
    if not SETTINGS.public and st.button("Send to the LLM page", icon=":material/smart_toy:"):
        st.session_state["llm_dialogues"] = [dialogue.id]
        _close()
        st.switch_page("app_pages/llm.py")
