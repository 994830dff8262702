"""Which emotions are taken for which, and what commonsense changes."""

import streamlit as st

from analysis import readable, stored
from analysis.escaping import as_markdown
from analysis.figures.confusions import DIFFERENCE, PANELS, f1_figure, matrices_figure
from analysis.scores import cell_rows
from coffee.table import SYSTEMS
from dashboard.choice import chosen
from dashboard.corpora import scores_only
from dashboard.parts.cell import chosen_cell
from dashboard.parts.figure import Point, figure
from dashboard.parts.heading import heading
from dashboard.parts.messages import need_gold
from dashboard.parts.stored_confusions import stored_confusions, stored_system_picker
from dashboard.parts.table import table, table_downloads, two_decimals
from dashboard.parts.utterance_list import utterance_list
from dashboard.parts.verdict import verdict
from dashboard.view import current_view

CELL, FIXED, BROKE, EMOTION = "A cell", "Fixed", "Broke", "By emotion"

with heading("Confusions", "Which emotions are taken for which, and what commonsense changes."):
    stored_system = stored_system_picker()
if stored_system:
    stored_confusions(*stored_system)
    st.stop()
view = None if scores_only(chosen().corpus) else current_view()
if view:
    need_gold(view.rows)
summary = view.of_rows(stored.summarise) if view else stored.read()


def pick_cell(points: list[Point]) -> None:
    panel, row, column = points[-1]["customdata"]
    cell = {"matrix": list(PANELS)[panel], "gold": summary.labels[row], "predicted": summary.labels[column]}
    st.session_state.update(cell, show=CELL)


def pick_emotion(place: int) -> None:
    st.session_state["emotion"] = summary.labels[place]


def cell_picker() -> tuple[str, str, str]:
    panel = st.selectbox("Matrix", PANELS, 1, PANELS.__getitem__, key="matrix", bind="query-params", width=210)
    return panel, *chosen_cell(summary.matrices["coffee" if panel == DIFFERENCE else panel])


verdict(summary.evaluation)
drawing = st.container(gap="xxsmall")
with drawing, st.container(horizontal=True, vertical_alignment="center", wrap=False):
    st.caption(
        "Click a cell for its utterances. " * (view is not None)
        + "Shade is the share of the gold row; in the difference, green is a gain.",
        width="stretch",
    )
    unit = st.segmented_control(
        "Cells show",
        ["Counts", "% of row"],
        default="Counts",
        required=True,
        key="cells",
        bind="query-params",
        label_visibility="collapsed",
    )
    table_downloads(readable.matrices_table(summary.matrices), key="confusion-counts")

in_cell, fixed, broke, by_emotion = st.tabs([CELL, FIXED, BROKE, EMOTION], key="show", bind="query-params")
with in_cell, st.container(horizontal=True):
    panel, gold, predicted = cell = cell_picker()
with drawing:
    figure(
        matrices_figure(summary, unit != "Counts", cell),
        key="confusions",
        alt="Confusion matrices without and with commonsense, and their difference",
        select="click",
        on_select=pick_cell,
    )

with in_cell:
    if view and in_cell.open:
        found = {system: view.of_rows(cell_rows, system, gold, predicted).index for system in SYSTEMS}
        found[DIFFERENCE] = found["plain"].symmetric_difference(found["coffee"])
        when = "by only one of the two" if panel == DIFFERENCE else PANELS[panel].lower()
        about = f"of {as_markdown(gold)} read as {as_markdown(predicted)} {when}"
        utterance_list(view, found[panel], key="cell", about=about)
for tab, outcome in ((fixed, "fixed"), (broke, "broke")):
    if view and tab.open:
        with tab:
            indices = view.rows.index[view.rows["outcome"] == outcome]
            utterance_list(view, indices, key=outcome, about=f"that commonsense {outcome}")
with by_emotion:
    if by_emotion.open:
        scores = summary.per_emotion()
        figure(
            f1_figure(scores),
            key="f1-by-emotion",
            alt="F1 for each emotion, without and with commonsense",
            select="click",
            on_select=lambda points: pick_emotion(points[-1]["customdata"][0]),
        )
        alt = "Precision, recall and F1 for each emotion"
        frame = readable.emotion_table(scores)
        columns = two_decimals(frame)
        table(frame, key="scores-by-emotion", alt=alt, columns=columns, select=True, on_select=pick_emotion)
        emotion = st.selectbox("Utterances of", summary.labels, key="emotion", bind="query-params", width=200)
        if view:
            indices = view.rows.index[view.rows["gold"] == emotion]
            utterance_list(view, indices, key="by-emotion", about=f"whose gold label is {as_markdown(emotion)}")
if not view:
    st.info("To read the utterances behind these numbers, get E-MaSaC with the button in the sidebar.")
