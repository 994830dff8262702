"""Why an utterance got its answer. `turns` is its dialogue, up to and including it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from zlib import crc32

import pandas as pd
import streamlit as st

from analysis import explain
from analysis.card import marked_words, verdicts_html
from analysis.caveats import NO_BACKBONE, has_backbone, sees_later_turns, turn_context
from analysis.escaping import as_html, as_markdown
from analysis.explain_similar import SPACE, most_similar
from analysis.figures.removals import removals_figure
from coffee.corpus import Turn
from coffee.knowledge.reading import MAX_CHARACTERS
from coffee.knowledge.relations import RELATIONS
from coffee.model.config import ModelConfig
from dashboard import jobs
from dashboard.parts.figure import figure
from dashboard.parts.odds import odds_html
from dashboard.parts.waiting import outcome_of
from dashboard.view import View, current_model

_SIMILAR = 5
_LONGEST_LIST = 500
_METHOD = (
    f"Each of the first {explain.MOST_WORDS} words and the nearest {explain.MOST_TURNS} earlier turns is removed "
    "alone, and the utterance is read and predicted again. Two words that say the same thing can hide each other."
)


def what_moved_it(turns: Sequence[Turn]) -> None:
    if (model := current_model("dialog")) is None:
        return
    effects = explain.removals(model, turns)
    st.markdown(as_markdown(explain.removal_sentence(effects)), help=_METHOD)
    if len(effects):
        figure(removals_figure(effects), key="what-moved-it", alt="What each word and earlier turn adds to the answer")
    _note_on_context(turns, model.config)


def try_a_change(turns: Sequence[Turn], visit: str) -> None:
    """Each field starts afresh when one above it changes, as the pipeline's steps follow from each other."""
    if (model := current_model("dialog")) is None:
        return
    turn = turns[-1]
    with st.container(gap="xsmall"):
        text = st.text_input("Text", turn.text[:MAX_CHARACTERS], MAX_CHARACTERS, key=f"change-text-{visit}")
        same = text == turn.text[:MAX_CHARACTERS]
        reading = model.read([turn if same else replace(turn, text=text, languages={})])[0]
        reading = explain.with_topics(model, reading, _list_input("Topics, in English", reading.topics, visit, text))
        edits = {
            relation: _list_input(RELATIONS[relation], [one.text for one in found], visit, (text, reading.topics))
            for relation, found in reading.inferences.items()
        }
        both = explain.predict_instead(model, turns, explain.with_inferences(reading, edits))
        st.html(odds_html(both.iloc[1], before=both.iloc[0]))
        st.caption("Press Enter to predict again. ▲ and ▼ are points against the original. Nothing is saved.")
    _note_on_context(turns, model.config)


def similar_utterances(view: View, at: int, on_open: Callable[[int], None]) -> None:
    results, config = view.results, view.card.config
    if not has_backbone(config):
        st.caption(NO_BACKBONE)
        return
    job = jobs.start("Reading the vectors", results.key, lambda job: results.vectors(SPACE, job), keep=2)
    if (vectors := outcome_of(job)) is None:
        return
    nearest = most_similar(vectors, at, _SIMILAR)
    if nearest.empty:
        st.caption("The corpus has no other utterance.")
        return
    with st.container(gap="xsmall", key="similar"):
        read = f"the utterances {turn_context(config)}"
        st.caption(f"The nearest in the whole corpus, by the cosine of the model's vectors for {read}.")
        for other, similarity in zip(nearest.index.tolist(), nearest.tolist(), strict=True):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center", border=True):
                st.html(_brief(view.table.iloc[other], similarity))
                st.button("Open", key=f"similar-{other}", on_click=on_open, args=(other,), size="medium")


def _brief(row: pd.Series, similarity: float) -> str:
    return (
        f'<div class="utterance"><p class="said"><b class="speaker">{as_html(row["speaker"])}</b> {marked_words(row)} '
        f'<small>{similarity:.2f}</small></p><div class="verdicts">{verdicts_html(row)}</div></div>'
    )


def _list_input(label: str, items: Sequence[str], visit: str, source: object) -> list[str]:
    key = f"change-{visit}-{crc32(ascii((label, source)).encode())}"
    shown = "; ".join(items)
    text = st.text_input(label, shown, len(shown) + _LONGEST_LIST, key=key, placeholder="None. Separate several with ;")
    return list(items) if text == shown else list(dict.fromkeys(filter(None, map(str.strip, text.split(";")))))


def _note_on_context(turns: Sequence[Turn], config: ModelConfig) -> None:
    if sees_later_turns(config):
        st.caption("This leaves out the later turns, which the model read for the card, so the two may differ.")
    if len(turns) > explain.CONTEXT + 1:
        st.caption(f"This reads only {explain.CONTEXT} earlier turns, so it may differ a little from the card.")
