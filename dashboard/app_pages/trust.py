"""How far to trust the model's probabilities and the gold labels, and how it fares against another."""

import streamlit as st

from analysis import readable
from analysis.figures.trust import reliability_figure
from analysis.trust import calibration, doubtful_gold
from coffee.table import SYSTEMS
from dashboard.parts.groups import chart_or_table, group_picker, switch, utterance_table
from dashboard.parts.heading import heading
from dashboard.parts.messages import need_gold, need_rows
from dashboard.parts.pair import any_two
from dashboard.parts.utterance_list import utterance_list
from dashboard.view import current_view

QUEUE_HEADINGS = {
    "text": "Text",
    "gold": "Gold",
    "gold_probability": "Its probability",
    "suggested": "Suggested",
    "suggested_probability": "Probability",
    "tag": "Your category",
    "corrected": "Your label",
}

heading("Trust", "Whether to believe the probabilities, the gold labels, and a gap between two models.")
view = current_view()
need_rows(view.rows)


def probabilities() -> None:
    need_gold(view.rows)
    found = view.of_rows(calibration)
    for column, system in zip(st.columns(2, border=True, gap="xsmall"), SYSTEMS, strict=True):
        with column.container(gap=None):
            st.markdown(f"**{readable.calibration_sentence(found, system)}**", help=readable.CALIBRATION_METHOD)
            st.caption(f"Calibration error {found.ece[system]:.3f}; n = {view.rows['gold'].count():,}")
    frame = readable.calibration_table(found)
    labels = (frame["System"] + ", " + frame["Probability"] + " sure").tolist()
    hint = "Below the dotted line the model is too sure of itself. Larger points hold more utterances: click one."
    chart_or_table(reliability_figure(found.bins), frame, labels, key="reliability", alt="Reliability", hint=hint)
    place = labels.index(group_picker(labels, key="reliability", label="Answers", start=len(labels) - 1))
    about = f"of which {frame['Accuracy'].iat[place]:.0%} were right"
    utterance_list(view, found.rows[place], key="reliability-utterances", about=about)


def review_queue() -> None:
    need_gold(view.rows)
    queue = view.of_table(doubtful_gold)  # What is usual for a label must not depend on the filter.
    queue = queue[queue.index.isin(view.rows.index)]
    reviewed = queue[["tag", "note", "corrected"]].ne("").any(axis="columns")
    st.markdown(
        f"**{readable.counted(len(queue), 'gold label')} that both systems dispute**, of which you have reviewed "
        f"{reviewed.sum():,}.",
        help="Both systems chose the same other label, and are at least as sure of it as they usually are where it is "
        "right. The queue starts where they favour it most over the gold one.",
    )
    if queue.empty:
        return
    st.caption(
        "The model may well be the one that is wrong. Open an utterance to give it a category, a note or a corrected "
        "label, any of which counts as a review. Gold and the scores stay as they are."
    )
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        if st.toggle("Hide reviewed", key="unreviewed", bind="query-params"):
            queue = queue[~reviewed]
        shape = switch("Show as", ["Cards", "Table"], key="queue-as")
    if shape == "Cards":
        utterance_list(view, queue.index, key="doubtful-gold", about="in the queue, most doubtful first")
    else:
        frame = queue[list(QUEUE_HEADINGS)].rename(columns=QUEUE_HEADINGS)
        wide = {"Text": st.column_config.TextColumn(width=400)}
        utterance_table(frame, key="doubtful-gold-table", alt="Doubtful gold labels", columns=wide)


SECTIONS = {"Probabilities": probabilities, "Doubtful gold": review_queue, "Compare two": lambda: any_two(view)}
for tab, section in zip(st.tabs(list(SECTIONS), key="show", bind="query-params"), SECTIONS.values(), strict=True):
    if tab.open:
        with tab:
            section()
