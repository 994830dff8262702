"""The Commonsense page's first tab: one utterance, typed or from the corpus."""

from functools import partial
from typing import get_args

import pandas as pd
import streamlit as st

from analysis import commonsense_steps as steps
from analysis.caveats import has_backbone
from analysis.escaping import as_markdown
from analysis.export.frames import FrameFormat, encode_frame
from coffee.corpus import Corpus, Dialogue, Turn
from coffee.knowledge.reading import MAX_CHARACTERS, Reading
from dashboard.parts.card import utterance_card
from dashboard.parts.downloads import downloads
from dashboard.parts.messages import need_rows
from dashboard.parts.other_source import ask_for_source, other_reading
from dashboard.parts.reading import fusion, relation_grid, word_steps
from dashboard.settings import SETTINGS
from dashboard.view import View, current_model

_MOST_OFFERED = 2000


def one_reading(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        at = _choose(view)
        hint = "Mujhe exam se darr lag raha hai"
        typed = st.text_input("Or type one", placeholder=hint, max_chars=MAX_CHARACTERS, key="typed", width=300).strip()
        other = None if SETTINGS.public else ask_for_source(view.card.config)
    if typed:
        model = current_model()
        if model is None:
            return
        turn, at = Turn("", typed), 0
        table, reading = model.table(Corpus("typed", (Dialogue("0", (turn,)),))), None
    else:
        need_rows(view.rows)
        table, turn, reading = view.table, steps.turn_at(view.results, at), steps.stored_reading(view.results, at)
    utterance_card(table.iloc[at])
    if reading is None and (model := current_model()):
        reading = steps.read_all(model, turn)
    if reading:
        readings = {steps.Source(view.card.config.knowledge, view.card.config.translator): reading}
        if other and (second := other_reading(other, turn)):
            readings[other] = second
        _five_steps(readings, view.card.config.relations)
    if has_backbone(view.card.config):
        st.subheader("How the model mixed it in", anchor=False)
        fusion(table, at)


def _choose(view: View) -> int:
    offered = view.rows.head(_MOST_OFFERED)
    lines = {
        at: f"{at + 1}. {text[:120]}" for at, text in zip(offered.index.tolist(), offered["text"].tolist(), strict=True)
    }
    more = f" (the first {_MOST_OFFERED:,}: filter to reach the rest)" * (len(view.rows) > _MOST_OFFERED)
    first = list(lines).index(view.of_rows(steps.example_of)) if lines else 0
    # The list has no key, so that another corpus or filter opens on its own example.
    with st.container(key="utterance"):
        label = f"An utterance from the corpus{more}"
        return st.selectbox(label, lines, first, lines.__getitem__, on_change=lambda: st.session_state.update(typed=""))


def _five_steps(readings: dict[steps.Source, Reading], used: tuple[str, ...]) -> None:
    names = dict(zip(readings, ("In use", "Compared"), strict=False))
    for translator, reading in {source.translator: reading for source, reading in readings.items()}.items():
        if len({source.translator for source in readings}) > 1:
            st.caption(f"English from {as_markdown(steps.translator_name(translator))}")
        word_steps(reading)
    if not any(reading.topics for reading in readings.values()):
        st.info("No word here became a topic, so there are no inferences for this utterance.", icon=":material/info:")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("What commonsense infers from the topics", anchor=False, width="stretch")
        frame = pd.concat({str(s): steps.inference_table(r) for s, r in readings.items()}, names=["source", None])
        files = {form: partial(encode_frame, frame.droplevel(1), form) for form in get_args(FrameFormat)}
        downloads(files, key="inferences")
    st.caption(
        "".join(f"**{name}:** {as_markdown(source)}.  \n" for source, name in names.items())
        + "Scores are the source's probabilities. An inference in brackets is generic: as likely for any utterance. "
        "PersonX is the speaker, and PersonY someone else."
    )
    relation_grid({names[source]: reading for source, reading in readings.items()}, used)
