"""How the utterances mix Hindi and English, and which words they use."""

import streamlit as st

from analysis import readable
from analysis.features import own_columns
from analysis.figures.slices import measure_figure, systems_figure
from analysis.mixing import LENGTH_CAVEAT, MEASURES, errors_by_mixing
from analysis.scores import FEWEST_DIALOGUES
from analysis.slices import MOST_GROUPS
from dashboard.parts.concordance import concordance_lines
from dashboard.parts.groups import attribute_picker, attribute_utterances, chart_or_table, switch, utterance_table
from dashboard.parts.heading import heading
from dashboard.parts.key_words import key_words
from dashboard.parts.messages import need_gold, need_rows
from dashboard.view import current_view

EMOTIONS = ("gold", "prediction")
GROUPED = {
    "cmi": f"Bars are means over utterances; 95% intervals need {FEWEST_DIALOGUES} dialogues.",
    "switches": "Bars are means over utterances.",
}
POOLED = "A group's words are pooled, and no switch crosses utterances."

heading("Language", "How Hindi and English mix, and which words set one group apart.")
view = current_view()
need_rows(view.rows)


def mixing_measures() -> None:
    st.markdown(
        f"**{view.of_rows(readable.mixing_sentence)}**",
        help="Each word's language is the model's guess, which you can correct in its utterance. "
        "Names, numbers and punctuation are left out.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        grouped = switch("Measured", ["By group", "By utterance"], key="unit") == "By group"
        measure = st.selectbox(
            "Measure",
            MEASURES,
            format_func=readable.MEASURE_NAMES.__getitem__,
            key="measure",
            bind="query-params",
            width=180,
        )
        if grouped:
            labelled = view.rows["gold"].notna().any()
            offered = [*["gold"] * bool(labelled), "prediction", "speaker", *own_columns(view.table)]
            attribute = attribute_picker("Group by", offered, offered[0], key="group-by")
    if not grouped:
        st.caption(MEASURES[measure])
        frame = view.of_rows(readable.utterance_mixing_table, measure)
        wide = {"Text": st.column_config.TextColumn(width=400)}
        utterance_table(frame, key="mixing-by-utterance", alt="Each utterance's code-mixing", columns=wide)
        return
    frame = view.of_rows(readable.mixing_table, attribute, view.system)
    largest, labels = frame.head(MOST_GROUPS), frame.index.tolist()
    interval = [largest[end] for end in readable.CMI_INTERVAL.values() if measure == "cmi"]
    values = largest[readable.GROUP_MEASURE_NAMES[measure]]
    drawing = measure_figure(values, largest["n"], attribute in EMOTIONS, *interval)
    hint = f"{MEASURES[measure]} {GROUPED.get(measure, POOLED)}"
    chart_or_table(drawing, frame, labels, key="mixing", alt="Code-mixing in each group", hint=hint)
    attribute_utterances(view, labels, attribute, key="mixing", scored=False)


def errors_against_mixing() -> None:
    need_gold(view.rows)
    errors = view.of_rows(errors_by_mixing)
    labels = errors.index.tolist()
    st.markdown(f"**{readable.error_sentence(errors)}**", help=MEASURES["cmi"])
    chart_or_table(
        systems_figure(errors, "code-mixing index (CMI)", "Error rate"),
        readable.error_table(errors),
        labels,
        key="errors-by-mixing",
        alt="Error rate by code-mixing index, without and with commonsense",
        hint=f"{LENGTH_CAVEAT} To check, narrow the length under More in the sidebar. Intervals are 95%.",
    )
    attribute_utterances(view, labels, "cmi", key="errors-by-mixing")


SECTIONS = {
    "Code-mixing": mixing_measures,
    "Errors and mixing": errors_against_mixing,
    "Concordance": lambda: concordance_lines(view),
    "Key words": lambda: key_words(view),
}
for tab, section in zip(st.tabs(list(SECTIONS), key="show", bind="query-params"), SECTIONS.values(), strict=True):
    if tab.open:
        with tab:
            section()
