"""A dialogue to type into, with each turn's emotion without and with commonsense."""

import pandas as pd
import streamlit as st

from analysis import stored
from analysis.card import inferences_html
from analysis.caveats import backbone_reads, has_backbone, model_caveats
from analysis.escaping import as_html
from analysis.figures.timeline import timeline_figure
from coffee.model.card import Card
from coffee.paths import SHIPPED_MODEL
from dashboard.choice import chosen, chosen_model_folder
from dashboard.corpora import open_ahead
from dashboard.parts import odds, transcript
from dashboard.parts.card import legend
from dashboard.parts.chat import Chat, answers, current_chat, warm_up
from dashboard.parts.chat_controls import toolbar, turn_input
from dashboard.parts.figure import figure
from dashboard.parts.heading import heading
from dashboard.parts.messages import plain_errors
from dashboard.view import current_model

TIMELINE_TURNS = 12


def details(row: pd.Series) -> None:
    if row["plain"] == row["coffee"]:
        answer = f"both say <b>{as_html(row['coffee'])}</b>"
    else:
        answer = f"commonsense turns <b>{as_html(row['plain'])}</b> into <b>{as_html(row['coffee'])}</b>"
    topics = f"<p><small>Topics</small> {as_html(', '.join(row['topics']))}</p>" if len(row["topics"]) else ""
    cut = " The model read only its beginning." if row["cut"] else ""
    st.html(
        f'<section class="utterance framed"><p>Turn {row["turn"] + 1}: {answer}.{cut}</p>'
        f"{odds.odds_html(row)}{topics}{inferences_html(row)}</section>"
    )


def timeline(chat: Chat, answered: pd.DataFrame) -> None:
    start = max(min(chat.at - TIMELINE_TURNS // 2, len(answered) - TIMELINE_TURNS), 0)
    with st.container(gap=None):
        st.caption("**Emotions over time**, with commonsense. ◆ differs without it.")
        figure(
            timeline_figure(answered.iloc[start : start + TIMELINE_TURNS]),
            key="emotions-over-time",
            alt="Each speaker's predicted emotion, turn by turn",
            select="click",
            on_select=lambda points: setattr(chat, "shown", points[-1]["customdata"][0]),
        )


def caveats() -> None:
    folder = chosen_model_folder()
    config = Card.read(folder).config
    if has_backbone(config):
        st.caption(f"The backbone reads {backbone_reads(config)}.")
    for caveat in model_caveats(config):
        st.caption(caveat)
    if folder == SHIPPED_MODEL:
        st.caption(f"**On E-MaSaC's test set.** {stored.read().evaluation['difference']['sentence']}.")


@st.fragment
@plain_errors()
def conversation() -> None:
    chat = current_chat()
    answered = answers(chat)
    toolbar(chat)
    talk, answer = st.columns([3, 2])
    with talk, st.container(gap="xsmall", key="talk"):
        transcript.transcript(chat, answered)
        with st.container():
            if len(answered) < len(chat.turns) and current_model():
                st.rerun()
        turn_input(chat)
    with answer, st.container(gap="xsmall", key="answer"):
        if len(answered):
            details(answered.iloc[min(chat.at, len(answered) - 1)])
            timeline(chat, answered)
    warm_up(chat)


heading("Live", "Type a turn, and see its emotion without and with commonsense.")
st.html(transcript.STYLE)
st.html(odds.STYLE)
conversation()
with st.sidebar:
    legend()
    caveats()
open_ahead(chosen().corpus, chosen_model_folder())
