"""Live's dialogue as a chat, in which a turn can be clicked. It is one element, however many turns there are."""

from pathlib import Path

import pandas as pd
import streamlit as st

from analysis.card import marked_words, verdicts_html
from analysis.escaping import as_html
from coffee.corpus import Turn
from dashboard.parts.chat import Chat

STYLE = Path(__file__).with_name("transcript.css")

_SCRIPT = Path(__file__).with_name("transcript.js").read_text(encoding="utf-8")
_EMPTY = '<p class="empty">Type the first turn below, in Hindi, English or both, in either script.</p>'


def transcript(chat: Chat, answered: pd.DataFrame) -> None:
    def pick() -> None:
        if (at := st.session_state["transcript"].get("picked")) in range(len(chat.turns)):
            chat.shown = at

    rows = [row for _, row in answered.assign(gold=None).iterrows()]
    turns = [_turn(at, turn, rows[at] if at < len(rows) else None) for at, turn in enumerate(chat.turns)]
    draw = st.components.v2.component(
        "transcript", html='<div class="transcript" role="log"></div>', js=_SCRIPT, isolate_styles=False
    )
    draw(key="transcript", data={"turns": turns or [_EMPTY], "shown": chat.at}, on_picked_change=pick)


def _turn(at: int, turn: Turn, row: pd.Series | None) -> str:
    words = as_html(turn.text) if row is None else marked_words(row)
    answer = "<small>Waiting for the model…</small>" if row is None else verdicts_html(row)
    return (
        f'<article class="utterance" data-turn="{at}" tabindex="0"><small class="number">{at + 1}</small>'
        f'<p class="said"><b class="speaker">{as_html(turn.speaker)}</b> {words}</p>'
        f'<div class="verdicts">{answer}</div></article>'
    )
