"""How the utterances mix Hindi and English, and which words they use."""

from functools import partial

import streamlit as st

from analysis import readable
from analysis.figures.slices import measure_figure, systems_figure
from analysis.mixing import LENGTH_CAVEAT, MEASURES, errors_by_mixing
from analysis.slices import MOST_GROUPS
from dashboard.parts.concordance import concordance_lines
from dashboard.parts.groups import chart_or_table, slice_utterances, switch, utterance_table
from dashboard.parts.heading import heading
from dashboard.parts.key_words import key_words
from dashboard.parts.messages import need_gold, need_rows
from dashboard.view import current_view

UTTERANCE = "By utterance"
GROUPS = {"By gold emotion": "gold", "By prediction": "prediction", "By speaker": "speaker"}
POOLED = (
    "A group's words are pooled, and no switch crosses utterances. Pooled CMI is also high for someone who "
    "alternates between pure utterances; the table's mean CMI is not."
)

heading("Language", "How Hindi and English mix, and which words go with errors.")
view = current_view()
need_rows(view.rows)


def mixing_measures() -> None:
    st.markdown(
        f"**{view.of_rows(readable.mixing_sentence)}**",
        help="Each word's language is the model's guess, which you can correct in its utterance. "
        "Names, numbers and punctuation are left out.",
    )
    units = [name for name, attribute in GROUPS.items() if attribute != "gold" or view.rows["gold"].notna().any()]
    with st.container(horizontal=True, vertical_alignment="center"):
        unit = switch("Measured", [*units, UTTERANCE], key="unit")
        measure = st.selectbox(
            "Measure",
            MEASURES,
            format_func=readable.MEASURE_NAMES.__getitem__,
            key="measure",
            bind="query-params",
            label_visibility="collapsed",
            width=180,
        )
    if unit == UTTERANCE:
        st.caption(f"{MEASURES[measure]} Choose a row to open its utterance.")
        frame = view.of_rows(readable.utterance_mixing_table, measure)
        wide = {"Text": st.column_config.TextColumn(width=400)}
        utterance_table(frame, key="mixing-by-utterance", alt="Each utterance's code-mixing", columns=wide)
        return
    frame = view.of_rows(readable.mixing_table, GROUPS[unit], view.system)
    largest, labels = frame.head(MOST_GROUPS), frame.index.tolist()
    drawing = measure_figure(largest[readable.POOLED_NAMES[measure]], largest["n"], GROUPS[unit] != "speaker")
    hint = f"{MEASURES[measure]} {POOLED if measure == 'cmi' else ''}"
    chart_or_table(drawing, frame, labels, key="mixing", alt=f"Code-mixing {unit.lower()}", hint=hint)
    slice_utterances(view, labels, partial(view.filter.narrowed, GROUPS[unit]), key="mixing", scored=False)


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
    slice_utterances(view, labels, partial(view.filter.narrowed, "cmi"), key="errors-by-mixing")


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
