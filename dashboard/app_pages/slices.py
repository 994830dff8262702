"""Scores by any attribute, and the slices that stand out."""

import streamlit as st

from analysis import readable, slices
from analysis.escaping import as_markdown
from analysis.features import attributes_of, title
from analysis.figures.slices import systems_figure
from analysis.filter import Filter
from analysis.mixing import LENGTH_CAVEAT
from analysis.palette import SYSTEM_NAMES
from analysis.scores import FEWEST_DIALOGUES
from dashboard.parts.groups import (
    attribute_picker,
    attribute_utterances,
    chart_or_table,
    group_table,
    slice_utterances,
    switch,
)
from dashboard.parts.heading import heading
from dashboard.parts.messages import need_gold
from dashboard.settings import SETTINGS
from dashboard.view import current_view

MEASURES = {"Weighted F1": "", "Accuracy": "_accuracy"}
ONE_EMOTION = {
    "gold": "Within one gold emotion, accuracy is recall.",
    "prediction": "Within one prediction, that system's accuracy is its precision.",
}
REMARKS = (
    dict.fromkeys(slices.CIRCULAR, "These groups follow from the answers, so their scores differ by construction.")
    | ONE_EMOTION
    | {"cmi": LENGTH_CAVEAT}
)

heading("Slices", "For whom, and on what kind of utterance, the model does well or badly.")
view = current_view()
need_gold(view.rows)


def scores_by_attribute() -> None:
    offered = [name for name in attributes_of(view.table) if not (SETTINGS.public and name == "tag")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        attribute = attribute_picker("Slice by", offered, "length", key="slice-by")
        measure = "Accuracy" if attribute in ONE_EMOTION else switch("Score", list(MEASURES), key="score")
    scores, suffix = view.of_rows(slices.scores_by, attribute, Filter(system=view.system)), MEASURES[measure]
    st.markdown(f"**{as_markdown(readable.score_sentence(scores, suffix))}**")
    hint = f"Click a group for its utterances. 95% intervals need {FEWEST_DIALOGUES} dialogues. "
    if len(scores) == slices.MOST_GROUPS:
        hint += f"Only the {slices.MOST_GROUPS} largest groups show. "
    labels = scores.index.tolist()
    chart_or_table(
        systems_figure(scores, title(attribute), measure, suffix),
        readable.score_table(scores, suffix),
        labels,
        key="scores",
        alt=f"{measure} of each group, without and with commonsense",
        hint=hint + REMARKS.get(attribute, ""),
    )
    attribute_utterances(view, labels, attribute, key="scores")


def findings(found: list[slices.Slice], measure: str, meaning: str, key: str) -> None:
    st.markdown(f"**{readable.search_sentence(found)}**", help=readable.SEARCH_METHOD)
    if found:
        st.caption(f"{meaning} Click a row for its utterances.")
        filters = {one.filter.describe(): one.filter for one in found}
        frame, labels = readable.slice_table(found, measure), list(filters)
        group_table(frame, labels, key=key, alt=meaning, columns={"Slice": st.column_config.TextColumn(width=430)})
        slice_utterances(view, labels, filters.__getitem__, "Utterances of", key=key)


by_attribute, weakest, matters = st.tabs(
    ["By attribute", "Weakest slices", "Where commonsense matters"], key="show", bind="query-params"
)
with by_attribute:
    if by_attribute.open:
        scores_by_attribute()
with weakest:
    if weakest.open:
        systems = {SYSTEM_NAMES[system]: system for system in ("coffee", "plain")}
        system = systems[switch("Whose answers", list(systems), key="system")]
        meaning = "Slices where the model is right less often than elsewhere, surest first."
        findings(view.of_table(slices.weakest, system, view.filter), "Accuracy", meaning, "weakest")
with matters:
    if matters.open:
        meaning = "The gain is accuracy with commonsense minus accuracy without: below zero, commonsense harms."
        findings(view.of_table(slices.commonsense_matters, view.filter), "Gain", meaning, "commonsense-matters")
