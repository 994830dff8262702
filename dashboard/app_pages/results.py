"""The paper's experiments as we measured them, beside its figures."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from analysis import results
from analysis.escaping import as_markdown
from analysis.export import encode
from analysis.export.frames import encode_frame
from analysis.figures.results import interval_figure
from analysis.results import claims, systems, tables
from analysis.results.measured import SUBSTITUTIONS
from dashboard.parts.corpus_statistics import chosen_corpus_statistics, emasac_statistics
from dashboard.parts.downloads import downloads
from dashboard.parts.figure import figure
from dashboard.parts.heading import heading
from dashboard.parts.stored_confusions import has_own_runs, open_confusions
from dashboard.parts.table import table

SHIPPED, YOURS = "Shipped runs", "Your runs"
SCORES, EMOTIONS, RUNS = "Weighted F1", "F1 by emotion", "Each seed"
DETACHED = (
    "Heads that vary the fusion or the commonsense leave the backbone alone, "
    "so they are compared with COFFEE's head trained in that way (*detached*)."
)
ABLATIONS = (
    "The paper's Table 4. *concat* and *dpa* fuse by concatenation and by dot-product attention. Two controls are "
    "ours: *shuffled* gets other utterances' inferences, and *topics-only* gets the topics in their place."
)
TABLES = {
    "Backbones": (systems.TABLE_3, "The paper's Table 3: each backbone without and with COFFEE, then KET and COSMIC."),
    "Ablations": (systems.TABLE_4, f"{ABLATIONS} {DETACHED}"),
    "Relations": (systems.TABLE_5, f"The paper's Table 5: each relation alone. {DETACHED}"),
    "Floors and recipe": (systems.OTHERS, "Two floors, RoBERTa trained by the paper's recipe, and the shipped model."),
}
BADGES = {
    claims.HELD: "green",
    claims.SO_FAR: "green",
    claims.PARTLY: "blue",
    claims.NOT_SHOWN: "orange",
    claims.REVERSED: "red",
}


def what_held() -> None:
    found = claims.claims_table(measured)
    badges = [f":{BADGES.get(verdict, 'gray')}-badge[{verdict}]" for verdict in found["Here"]]
    st.table(found.assign(Here=badges), border="horizontal", hide_index=True, alt="The paper's claims, and what held")
    with st.container(horizontal=True, wrap=False):
        st.caption(
            "*Held* needs a reliable difference in every comparison: p below 0.05 and an interval without zero, with "
            "no correction for their number. *Not shown* means that none is reliable, which does not prove the claim "
            f"false. {as_markdown(tables.scope(measured))} The sidebar's choices do not change them.",
            width="stretch",
        )
        scores = tables.score_table(measured, systems.SYSTEMS)
        files = {form: partial(encode_frame, scores, form) for form in ("csv", "xlsx")}
        downloads(files | {"jsonl": lambda: encode(measured.rows(), "jsonl")}, key="results")


def beside_the_paper(key: str, names: Sequence[str], about: str) -> None:
    def pick(place: int) -> None:
        st.session_state["opens"] = names[place]

    scores = tables.score_table(measured, names)
    st.caption(f"{about} Click a point or a row for its confusions.")
    figure(
        interval_figure(scores),
        key=f"{key}-chart",
        alt="Our weighted F1 with its interval, beside the paper's",
        select="click",
        on_select=lambda points: pick(points[-1]["customdata"][0]),
    )
    shown = st.segmented_control(
        "Table",
        [SCORES, EMOTIONS, RUNS],
        default=SCORES,
        required=True,
        key="table",
        bind="query-params",
        label_visibility="collapsed",
    )
    if shown == SCORES:
        alt = "Ours beside the paper's"
        table(tables.readable_scores(scores), key=key, alt=alt, whole=True, select=True, on_select=pick)
    else:
        frame = (tables.emotion_table if shown == EMOTIONS else tables.run_table)(measured, names)
        columns = dict.fromkeys(frame.select_dtypes("float").columns, st.column_config.NumberColumn(format="%.3f"))
        table(
            frame, key=f"{key}-{'emotions' if shown == EMOTIONS else 'seeds'}", alt=shown, columns=columns, whole=True
        )
    notes = [f"**{', '.join(described)}**: {words}" for words, described in tables.methods(scores).items()]
    notes += [f"Not measured: `{command}` measures it." for command in scores["command"].dropna().unique()]
    st.caption("  \n".join(notes))


with heading("Results", "The paper's experiments on E-MaSaC as we measured them, beside its figures."):
    whose = has_own_runs() and st.segmented_control(
        "Runs",
        [SHIPPED, YOURS],
        default=SHIPPED,
        required=True,
        key="runs",
        bind="query-params",
        label_visibility="collapsed",
    )
measured = results.read(results.own_runs() if whose == YOURS else None)
if opened := st.session_state.pop("opens", None):
    if opened in measured.systems:
        open_confusions(measured, opened)
    st.toast(f"{opened} is not measured: run `{measured.command(opened)}`.")

with st.container(border=True, gap="xxsmall"):
    sentence, figures = claims.headline(measured)
    st.markdown(f"**{sentence}** {as_markdown(figures)}")
    st.caption(f"{claims.significance(measured)} {SUBSTITUTIONS}", help=claims.T_TEST_READING)

parts: dict[str, Callable[[], None]] = {
    "What held": what_held,
    **{name: partial(beside_the_paper, name.lower().replace(" ", "-"), *shown) for name, shown in TABLES.items()},
    "This corpus": chosen_corpus_statistics,
    "E-MaSaC": emasac_statistics,
}
for tab, draw in zip(st.tabs(list(parts), key="show", bind="query-params"), parts.values(), strict=True):
    if tab.open:
        with tab:
            draw()
