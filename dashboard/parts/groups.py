"""Groups of utterances as a chart or a table, where a click chooses the group whose utterances show below."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from analysis.escaping import as_markdown
from analysis.features import title
from analysis.filter import Filter
from analysis.slices import members
from coffee.table import USER_PREFIX
from dashboard.choice import choose_filter
from dashboard.parts.figure import figure
from dashboard.parts.table import table, two_decimals
from dashboard.parts.utterance_dialog import open_utterance
from dashboard.parts.utterance_list import utterance_list
from dashboard.view import View


def chart_or_table(
    drawing: go.Figure, frame: pd.DataFrame, labels: Sequence[str], *, key: str, alt: str, hint: str
) -> None:
    """`labels` has one for each row of the frame, and `hint` is Markdown. A click sets this key's `group_picker`."""
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(hint, width="stretch")
            shape = switch("Show as", ["Chart", "Table"], key=f"{key}-as")
        if shape == "Table":
            group_table(frame, labels, key=key, alt=alt)
            return
        figure(
            drawing,
            key=f"{key}-chart",
            alt=alt,
            select="click",
            on_select=lambda points: _pick(key, labels[points[-1]["customdata"][0]]),
        )


def switch(label: str, options: Sequence[str], *, key: str) -> str:
    """One of a few options, which go in the URL and so are never users' text."""
    return st.segmented_control(
        label, options, default=options[0], required=True, key=key, bind="query-params", label_visibility="collapsed"
    )


def attribute_picker(label: str, offered: Sequence[str], default: str, *, key: str) -> str:
    """The URL holds the attribute's number, since a column's name is the user's text."""
    linked = {str(number): name for number, name in enumerate(offered)}
    if st.session_state.get(key) not in offered:
        st.session_state[key] = linked.get(st.query_params.get("by", ""), default)
    attribute = st.selectbox(
        label,
        offered,
        format_func=lambda name: title(name) + " (your column)" * name.startswith(USER_PREFIX),
        key=key,
        persist_state="session",
        width=260,
    )
    st.query_params["by"] = str(offered.index(attribute))
    return attribute


def group_table(
    frame: pd.DataFrame, labels: Sequence[str], *, key: str, alt: str, columns: Mapping[str, Any] | None = None
) -> None:
    shown = two_decimals(frame) | dict(columns or {})
    table(frame, key=key, alt=alt, columns=shown, select=True, on_select=lambda place: _pick(key, labels[place]))


def group_picker(labels: Sequence[str], *, key: str, label: str, start: int = 0) -> str:
    return st.selectbox(label, labels, start, key=f"{key}-group", width=460)


def attribute_utterances(view: View, labels: Sequence[str], attribute: str, *, key: str, scored: bool = True) -> None:
    """`slice_utterances` for groups of one attribute."""
    label = f"Utterances by {as_markdown(title(attribute))}"
    slice_utterances(view, labels, partial(view.filter.narrowed, attribute), label, key=key, scored=scored)


def slice_utterances(
    view: View, labels: Sequence[str], filter_of: Callable[[str], Filter], label: str, *, key: str, scored: bool = True
) -> None:
    """The chosen group's utterances, and a button that makes it the filter. Each group narrows the view's filter."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        where = filter_of(group_picker(labels, key=key, label=label))
        st.button(
            "Use as the filter",
            key=f"{key}-filter",
            icon=":material/filter_alt:",
            help="Every page then shows only this slice.",
            on_click=choose_filter,
            args=(where,),
            disabled=where == view.filter,
        )
    # The view's rows have the filter's words already, and looking for those again is slow.
    found = view.of_rows(members, replace(where, words=""), scored)
    utterance_list(view, found, key=f"{key}-utterances", about="in this slice")


def utterance_table(frame: pd.DataFrame, *, key: str, alt: str, columns: Mapping[str, Any] | None = None) -> None:
    """A table whose index holds row numbers of `view.table`, and whose rows open their utterance, at any `word`."""
    shown = two_decimals(frame) | dict(columns or {})
    above = st.container()
    place = table(frame.reset_index(drop=True), key=key, alt=alt, columns=shown, select=True)
    # A button, because the grid also changes its selection by itself when a closing dialog hands the focus back.
    label = "Choose a row to open it" if place is None else "Open the chosen row"
    pressed = above.button(label, key=f"{key}-show", icon=":material/open_in_full:", disabled=place is None)
    if pressed and place is not None:
        open_utterance(frame.index.tolist(), place, frame["word"].tolist() if "word" in frame else ())


def _pick(key: str, label: str) -> None:
    st.session_state[f"{key}-group"] = label
