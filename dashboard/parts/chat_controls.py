"""The ways to change Live's dialogue."""

from collections.abc import Callable

import streamlit as st

from analysis import live
from analysis.live import Turns
from coffee.errors import CoffeeError
from dashboard.parts.chat import Chat
from dashboard.parts.messages import show_error

_EXAMPLE = "Anu: Result aa gaya!\nDev: Mujhe darr lag raha hai"


def toolbar(chat: Chat) -> None:
    """A change gives the popovers new keys, which closes them."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _sample_picker(chat)
        st.button("New", icon=":material/add_comment:", on_click=chat.change, args=((),), disabled=not chat.turns)
        with st.popover("Paste", icon=":material/content_paste:", key=f"paste-{chat.changes}"):
            _paste(chat)
        with st.popover("Edit turn", icon=":material/edit:", key=f"edit-{chat.changes}", disabled=not chat.turns):
            if chat.turns:
                _edit(chat)
        st.button("Undo", icon=":material/undo:", on_click=chat.undo, disabled=not chat.past)
        if chat.sample:
            st.caption("This sample is model-written.", width="stretch", text_alignment="right")


def turn_input(chat: Chat) -> None:
    def add() -> None:
        text = st.session_state["turn"]
        _change(chat, lambda: live.with_typed(chat.turns, text))
        if chat.problem:
            st.session_state["turn"] = text

    with st.container():
        if chat.problem:
            show_error(chat.problem)
            chat.problem = ""
    st.chat_input(f"Type what {live.next_speaker(chat.turns)} says, or Name: text", key="turn", on_submit=add)
    st.caption(f"{live.LIMITS} Nothing typed here is saved.")


def _sample_picker(chat: Chat) -> None:
    titles = list(live.samples())
    place = titles.index(chat.sample) if chat.sample else None
    changes, key = chat.changes, f"sample-{chat.changes}"

    def choose() -> None:
        # Streamlit can also call this for a picker that has left the page, which would replace the dialogue.
        if changes == chat.changes and (title := st.session_state[key]):
            chat.change(live.samples()[title].turns)

    st.container(key="sample", width=270).selectbox(
        "Sample", titles, place, key=key, placeholder="Choose a sample", label_visibility="collapsed", on_change=choose
    )


def _change(chat: Chat, changed: Callable[[], Turns], shown: int | None = None) -> None:
    try:
        chat.change(changed(), shown)
    except CoffeeError as error:
        chat.problem = str(error)


def _paste(chat: Chat) -> None:
    key = f"pasted-{chat.changes}"
    with st.form("paste", border=False, width=480):
        st.text_area(f"A turn a line, or a WhatsApp chat. {live.LIMITS}", key=key, placeholder=_EXAMPLE, height=220)
        st.form_submit_button(
            "Predict", type="primary", on_click=_change, args=(chat, lambda: live.pasted(st.session_state[key]))
        )


def _edit(chat: Chat) -> None:
    at, turn = chat.at, chat.turns[chat.at]
    speaker, text = (f"edited-{name}-{chat.changes}-{at}" for name in ("speaker", "text"))

    def edited() -> Turns:
        return live.with_edit(chat.turns, at, st.session_state[speaker], st.session_state[text])

    with st.form("edit", border=False, width=480):
        st.caption(f"Turn {at + 1}. To edit another, click it in the dialogue first.")
        st.text_input("Speaker", turn.speaker, key=speaker, width=200)
        st.text_input("Text", turn.text, key=text)
        with st.container(horizontal=True):
            st.form_submit_button("Save", type="primary", on_click=_change, args=(chat, edited, chat.shown))
            st.form_submit_button("Delete turn", on_click=chat.change, args=(chat.turns[:at] + chat.turns[at + 1 :],))
