"""An utterance's note, saved as it is typed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import pandas as pd
import streamlit as st

from analysis import notes
from analysis.escaping import as_markdown
from analysis.notes import Note
from analysis.notes.utterances import FIELDS
from coffee.errors import CoffeeError
from dashboard.parts.messages import plain_errors, show_error

_STATE = "note-drafts"
_LONGEST = 2000


@dataclass
class _Draft:
    row: pd.Series
    visit: str
    seen: Note
    edited: Note
    problem: CoffeeError | None = None
    """Why `edited` is not saved. Such a draft is kept until its utterance is opened again."""

    def key(self, field: str) -> str:
        return f"note-{field}-{self.visit}"

    def show(self, note: Note) -> None:
        st.session_state.update({self.key(field): value or None for field, value in asdict(note).items()})
        st.session_state[self.key("note")] = note.note

    def save(self) -> None:
        # Streamlit can also call this for fields that have left the page.
        self.edited = Note(*(st.session_state.get(self.key(field), getattr(self.edited, field)) for field in FIELDS))
        try:
            notes.save_note(self.row, self.seen, self.edited)
            self.seen, self.problem = self.edited, None
        except CoffeeError as error:
            self.problem = error

    def settle(self, stored: Note, keep_mine: bool) -> None:
        """Fields that only one tab changed are kept either way."""
        seen, theirs = asdict(self.seen), asdict(stored)
        mine = {field: value for field, value in asdict(self.edited).items() if value != seen[field]}
        kept = {field: value for field, value in mine.items() if keep_mine or theirs[field] == seen[field]}
        self.seen = stored
        self.show(Note(**theirs | kept))
        self.save()


def note_editor(row: pd.Series, labels: Sequence[str], visit: str) -> None:
    """`visit` is new whenever the utterance is opened."""
    drafts = {key: draft for key, draft in _drafts().items() if draft.problem or draft.visit == visit}
    draft = drafts.setdefault(row["key"], _Draft(row, visit, notes.note_of(row), notes.note_of(row)))
    st.session_state[_STATE], draft.visit = drafts, visit
    if draft.key("note") not in st.session_state:
        draft.show(draft.edited)
    _fields(draft, labels)
    for other in drafts.values():
        if other is not draft:
            st.warning(_unsaved(other), icon=":material/warning:")


def warn_of_unsaved() -> None:
    for draft in _drafts().values():
        if draft.problem:
            st.toast(_unsaved(draft), icon=":material/warning:", duration="long")


def _drafts() -> dict[str, _Draft]:
    drafts: dict[str, _Draft] = st.session_state.get(_STATE, {})
    return drafts


def _unsaved(draft: _Draft) -> str:
    return f"Your note on “{as_markdown(draft.row['text'][:40])}” is not saved yet: open that utterance again."


@st.fragment
@plain_errors()
def _fields(draft: _Draft, labels: Sequence[str]) -> None:
    with st.container(horizontal=True, key="note-choices"):
        st.selectbox(
            "Category",
            notes.categories(),
            None,
            key=draft.key("tag"),
            placeholder="Choose, or type your own",
            accept_new_options=True,
            on_change=draft.save,
        )
        st.selectbox(
            "Corrected label",
            list(dict.fromkeys(filter(None, [*labels, draft.edited.corrected]))),
            None,
            key=draft.key("corrected"),
            placeholder="None",
            help="Kept with your note. The gold label and the scores stay as they are.",
            on_change=draft.save,
        )
    # Each keystroke is sent, since closing the box with Escape would drop text that waited for Enter.
    hint = "Saved as you type"
    st.text_input("Note", key=draft.key("note"), max_chars=_LONGEST, placeholder=hint, live="0ms", on_change=draft.save)
    if isinstance(draft.problem, notes.NoteConflict):
        _conflict(draft, draft.problem.stored)
    elif draft.problem:
        show_error(draft.problem)
        st.button("Save again", on_click=draft.save)
    elif draft.edited != Note():
        st.caption(":material/check: Saved")


def _conflict(draft: _Draft, stored: Note) -> None:
    theirs = "".join(
        f"  \n**{name.capitalize()}:** {as_markdown(getattr(stored, field)) or '(empty)'}"
        for field, name in FIELDS.items()
        if getattr(stored, field) != getattr(draft.seen, field)
    )
    st.warning(f"Not saved yet, because another tab changed this note to:{theirs}", icon=":material/warning:")
    with st.container(horizontal=True):
        st.button("Keep mine", on_click=draft.settle, args=(stored, True))
        st.button("Take the other tab's", on_click=draft.settle, args=(stored, False))
