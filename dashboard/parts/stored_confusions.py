"""The Confusions page for a system of the Results page: its stored matrix, and with E-MaSaC its utterances."""

from typing import NoReturn

import pandas as pd
import streamlit as st

from analysis import results
from analysis.card import emotion_chip
from analysis.escaping import as_html, as_markdown
from analysis.figures.confusions import matrix_figure
from analysis.results import Measured, paper
from analysis.results.measured import method
from analysis.results.systems import SYSTEMS
from analysis.scores import cell_rows, confusion_matrix
from coffee.corpus import emasac
from dashboard.choice import choose_corpus, chosen
from dashboard.corpora import EMASAC_TEST
from dashboard.parts.cell import chosen_cell
from dashboard.parts.figure import Point, figure
from dashboard.parts.messages import need_rows, plain_errors, stop_with
from dashboard.parts.utterance_list import utterance_list
from dashboard.settings import SETTINGS
from dashboard.view import View, current_view, ready_view

_KEY, _YOURS = "stored", " (yours)"


def has_own_runs() -> bool:
    return not SETTINGS.public and results.has_summary(results.own_runs())


def open_confusions(measured: Measured, system: str) -> NoReturn:
    """Go to the Confusions page, on the corpus that was scored if it is here."""
    if _has_emasac():
        choose_corpus(EMASAC_TEST)
    st.switch_page("app_pages/confusions.py", query_params={_KEY: _name(measured, system)})


def stored_system_picker() -> tuple[Measured, str] | None:
    """None stands for the sidebar's model."""
    offered: dict[str, tuple[Measured, str]] = {}
    for folder in (None, results.own_runs()) if has_own_runs() else (None,):
        with plain_errors():
            measured = results.read(folder)
            offered |= {_name(measured, system): (measured, system) for system in SYSTEMS if system in measured.systems}
    name = st.selectbox(
        "Stored system",
        offered,
        None,
        key=_KEY,
        placeholder="Open a stored system",
        bind="query-params",
        label_visibility="collapsed",
        width=280,
    )
    return offered[name] if name else None


def stored_confusions(measured: Measured, system: str) -> None:
    found, predictions = measured.systems[system], measured.predictions()[system][0]
    on_test = _has_emasac() and chosen().corpus == EMASAC_TEST
    view = ready_view() if on_test else None
    matrix, rows = found.confusions(), None
    if view and found.fits(view.table, predictions):
        need_rows(view.rows)
        rows = view.rows[["gold"]].assign(said=pd.Series(predictions))
        matrix = confusion_matrix(rows, "said").reindex_like(matrix).fillna(0).astype(int)

    first = f", seed {found.runs[0].seed}" if found.runs else ""
    f1 = found.runs[0].weighted_f1 if found.runs else found.weighted_f1
    words = st.container(gap=None)
    words.markdown(f"**{system}**{first}: weighted F1 **{f1:.3f}** on all of {as_markdown(measured.corpus)}")
    words.caption(f"{method(system)} Shade is the share of the gold row; n = {matrix.to_numpy().sum():,}.")
    drawing = st.container()
    with st.container(horizontal=True):
        gold, predicted = cell = chosen_cell(matrix)
    with drawing:
        _matrices(system, matrix, cell)

    if view and rows is not None:
        about = f"of {as_markdown(gold)} read as {as_markdown(predicted)} by {system}"
        _utterances(view, cell_rows(rows, "said", gold, predicted), system, about)
    elif view:
        stop_with("These runs were scored on other utterances than this E-MaSaC test set, so none can be shown.")
    elif on_test:
        current_view()
    elif _has_emasac():
        st.button("Choose E-MaSaC test to read these utterances", on_click=choose_corpus, args=(EMASAC_TEST,))
    elif not SETTINGS.public:
        stop_with("To read the utterances behind these numbers, get E-MaSaC with the button in the sidebar.")


def _matrices(system: str, matrix: pd.DataFrame, cell: tuple[str, str]) -> None:
    def pick_cell(points: list[Point]) -> None:
        _, row, column = points[-1]["customdata"]
        st.session_state.update(gold=matrix.index[row], predicted=matrix.columns[column])

    published = paper.matrix(system)
    ours, theirs = st.columns(2 if published is not None else [3, 1])
    with ours.container(gap=None):
        st.caption("Ours")
        alt = f"The confusion matrix of {system}"
        figure(matrix_figure(matrix, cell), key="confusions", alt=alt, select="click", on_select=pick_cell)
    if published is not None and published.index.equals(matrix.index):
        with theirs.container(gap=None):
            st.caption("The paper's Table 6, on the whole test set")
            figure(matrix_figure(published, cell), key="confusions-paper", alt="The paper's confusion matrix")


def _utterances(view: View, rows: pd.DataFrame, system: str, about: str) -> None:
    def answer(number: int) -> None:
        gold, said = rows.loc[number]
        chip = emotion_chip(str(said), " ✓" if said == gold else " ✗")
        st.html(f'<div class="utterance"><span class="verdict"><small>{as_html(system)}</small>{chip}</span></div>')

    st.caption(
        "The stored answer is under each card. Cards, downloads and filters use the answers of the sidebar's model."
    )
    utterance_list(view, rows.index, key="cell", about=about, beneath=answer)


def _name(measured: Measured, system: str) -> str:
    own = measured.folder != results.SHIPPED_RUNS and measured.systems[system].runs
    return system + _YOURS if own else system


def _has_emasac() -> bool:
    return not SETTINGS.public and emasac.available()
