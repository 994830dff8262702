"""Chosen runs beside our two systems, on the rows that they all cover."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import scores
from analysis.escaping import as_markdown
from analysis.figures.confusions import matrix_figure
from analysis.figures.llm import length_figure
from analysis.llm import results
from analysis.llm.replies import FAILURES
from analysis.llm.runs import Run, delete_run
from analysis.llm.selection import openings_of
from analysis.llm.stored import StoredScores
from analysis.stored import commonest_cells
from dashboard.parts.figure import Point, figure
from dashboard.parts.llm_answers import Compared, answer_list
from dashboard.parts.llm_state import RUNS, corpus_key
from dashboard.parts.messages import need_gold, need_rows
from dashboard.parts.table import table
from dashboard.view import View

_METHOD = (
    "Weighted F1 on the same utterances for every system; a reply that gives no label is wrong. "
    f"The 95% intervals come from resampling whole dialogues, and need {scores.FEWEST_DIALOGUES} of them."
)
_CARD_WIDTHS = {"plain": 260, "coffee": 200}
_NUMBERS = {
    name: st.column_config.NumberColumn(format={"F1 difference": "%+.3f", "p": "%.4f"}.get(name, "%.3f"))
    for name in ("Weighted F1", "F1 difference", "95% from", "95% to", "Macro F1", "Accuracy", "p")
}


def run_results(view: View, saved: Sequence[Run], bar: DeltaGenerator) -> None:
    """`bar` is the row that takes the choice of runs."""
    titles = results.titles(saved)
    with bar:
        runs = _choose_runs(view, saved, titles)
    need_rows(view.rows)
    compared = Compared(view, runs, results.side_by_side(view.rows, runs), titles)
    remarks = [results.coverage(view.table, compared.rows, runs)]
    remarks += [results.PUBLIC_LABELS] * view.corpus_id.startswith("emasac:")
    remarks += [results.SMALL_MODEL] * any(run.shipped for run in runs)
    if compared.rows["gold"].notna().any():
        _headline(results.headlines(compared.rows, runs, titles))
    st.caption(" ".join(remarks))

    panels = {
        "Turn by turn": _turns,
        "By dialogue": _dialogues,
        "Scores": _scores,
        "Replies": _replies,
        "Confusions": _confusions,
        "Disagreements": _disagreements,
        "Context length": _lengths,
    }
    for tab, panel in zip(st.tabs(list(panels), key="show", bind="query-params"), panels.values(), strict=True):
        if tab.open:
            with tab:
                panel(compared)


def stored_results(stored: StoredScores) -> None:
    _headline(stored.headlines)
    st.caption(f"{stored.coverage} {results.PUBLIC_LABELS} {results.SMALL_MODEL}")
    drawing, words = st.columns([3, 2], gap="medium")
    with drawing:
        marked = commonest_cells(stored.matrix)[0]
        figure(matrix_figure(stored.matrix, marked), key="llm-matrix", alt="The LLM's confusion matrix")
    words.caption("The LLM's confusions. Shade is the share of the gold row, and the commonest is framed.")
    words.markdown(f"**Context length.** {stored.fading}")
    words.info("To read these utterances or ask an LLM, get E-MaSaC in the sidebar, or choose another corpus.")


def _choose_runs(view: View, saved: Sequence[Run], titles: dict[str, str]) -> list[Run]:
    by_id, key = {run.id: run for run in saved}, corpus_key(view, RUNS)
    before = st.session_state.get(key)
    if before is None or not by_id.keys() >= set(before):
        st.session_state[key] = [run_id for run_id in before or () if run_id in by_id] or [saved[0].id]
    picked = st.multiselect(
        "Runs",
        by_id,
        format_func=lambda run_id: titles[by_id[run_id].column],
        key=key,
        placeholder="Choose runs to put side by side",
        persist_state="session",
        label_visibility="collapsed",
    )
    runs = [by_id[run_id] for run_id in picked]
    if own := [run for run in runs if not run.shipped]:
        with st.popover("Delete", icon=":material/delete:", size="medium"):
            st.caption("A server's replies stay in the cache, so asking again is free. Pasted replies are lost.")
            for run in own:
                label = f"Delete {as_markdown(titles[run.column])}"
                st.button(label, key=f"llm-delete-{run.id}", on_click=delete_run, args=(run,))
    if not runs:
        st.stop()
    return runs


def _headline(headlines: Sequence[results.Headline]) -> None:
    with st.container(horizontal=True, gap="xsmall", key="llm-headline"):
        for line in headlines:
            with st.container(border=True, gap=None, width=_CARD_WIDTHS.get(line.system, "stretch"), height="stretch"):
                st.markdown(f"{as_markdown(line.title)}: **{line.weighted_f1:.3f}**", help=_METHOD)
                st.caption(line.words)


def _one_run(compared: Compared) -> Run:
    by_column = {run.column: run for run in compared.runs}
    if len(by_column) == 1:
        return compared.runs[0]
    return by_column[st.selectbox("Run", by_column, format_func=compared.titles.__getitem__, key="llm-one-run")]


def _turns(compared: Compared) -> None:
    answer_list(compared, compared.rows.index, key="llm-turns", about="with each LLM's answer")
    if (whole := st.expander("As one table, with the replies", key="llm-whole", on_change="rerun")).open:
        with whole:
            frame = results.beside(compared.rows, compared.runs, compared.titles)
            table(frame, key="llm-answers", alt="Each utterance with gold and every system's label")


def _dialogues(compared: Compared) -> None:
    openings, right = compared.view.of_table(openings_of), results.right_by_dialogue(compared.rows, compared.runs)
    key = corpus_key(compared.view, "dialogue")
    if right["n"].any():
        st.caption("How many utterances each system got right. Click a dialogue to read it below.")
        shown = right.rename(index=openings, columns=compared.titles).rename_axis("Dialogue")
        table(
            shown,
            key="llm-by-dialogue",
            alt="Right answers in each dialogue",
            select=True,
            on_select=lambda place: st.session_state.update({key: right.index[place]}),
        )
    dialogue = st.selectbox("Dialogue", right.index, format_func=openings.__getitem__, key=key, width=520)
    indices = compared.rows.index[compared.rows["dialogue"] == dialogue]
    answer_list(compared, indices, key="llm-dialogue", about="of this dialogue")


def _scores(compared: Compared) -> None:
    need_gold(compared.rows)
    board, paired = (build(compared.rows, compared.runs) for build in (results.scoreboard, results.differences))
    shown = {"System": board.index.map(compared.titles), "n": board["n"], "Weighted F1": board["weighted_f1"]}
    shown |= _ends(board) | {"Macro F1": board["macro_f1"], "Accuracy": board["accuracy"]}
    table(pd.DataFrame(shown).reset_index(drop=True), key="llm-scores", alt="Each system's scores", columns=_NUMBERS)
    for number, (system, own) in enumerate(paired.groupby("system", sort=False), 1):
        title = f"**Paired differences** for {as_markdown(compared.titles[str(system)])}"
        st.markdown(title, help=f"{_METHOD} Both systems of a pair get the same resamples.")
        pairs = {"Against": own["against"].map(compared.titles), "Verdict": own["sentence"].str.rpartition(": ")[2]}
        pairs |= {"F1 difference": own["weighted_f1"], **_ends(own), "p": own["p"].astype(float)}
        frame = pd.DataFrame(pairs | {"Fixed": own["fixed"], "Broke": own["broke"]})
        table(frame, key=f"llm-differences-{number}", alt="The LLM against each other system", columns=_NUMBERS)


def _ends(frame: pd.DataFrame) -> dict[str, pd.Series]:
    ends = pd.DataFrame([ends or (None, None) for ends in frame["interval"]], frame.index, dtype=float)
    return {"95% from": ends[0], "95% to": ends[1]}


def _replies(compared: Compared) -> None:
    counts = results.reply_counts(compared.rows, compared.runs)
    st.caption("A reply that names no single emotion is counted as what it is, and scored as wrong, never as neutral.")
    if len(compared.runs) > 1:
        table(counts.rename(compared.titles).rename_axis("LLM"), key="llm-reply-counts", alt="Replies of each kind")
    run = _one_run(compared)
    found = {kind: int(counts[kind][run.column]) for kind in counts.columns}
    kind = _pick("Kind of reply", found, next((kind for kind in FAILURES if found[kind]), "label"))
    indices = compared.rows.index[compared.rows[f"{run.column}.outcome"] == kind]
    answer_list(compared, indices, key="llm-replies", about=f"whose reply counts as “{kind}”")


def _pick(label: str, counts: dict[str, int], default: str) -> str:
    return st.segmented_control(
        label,
        counts,
        default=default,
        required=True,
        format_func=lambda name: f"{name[0].upper()}{name[1:]}: **{counts[name]:,}**",
        label_visibility="collapsed",
    )


def _confusions(compared: Compared) -> None:
    need_gold(compared.rows)
    run = _one_run(compared)
    matrix = scores.confusion_matrix(compared.rows, run.column)

    def pick_cell(points: list[Point]) -> None:
        _, row, column = points[-1]["customdata"]
        st.session_state.update({"llm-gold": matrix.index[row], "llm-said": matrix.columns[column]})

    drawing, picker = st.columns([3, 1])
    picker.caption("Click a cell for its utterances. Shade is the share of the gold row.")
    cells = commonest_cells(matrix)
    for place, (name, key) in enumerate({"Gold": "llm-gold", "The LLM said": "llm-said"}.items()):
        label = picker.selectbox(name, matrix.axes[place], None, key=key, placeholder=cells[0][place])
        cells = [cell for cell in cells if label in (None, cell[place])]
    gold, said = cells[0]
    with drawing:
        alt = "The LLM's confusion matrix"
        figure(matrix_figure(matrix, (gold, said)), key="llm-matrix", alt=alt, select="click", on_select=pick_cell)
    indices = scores.cell_rows(compared.rows, run.column, gold, said).index
    answer_list(compared, indices, key="llm-cell", about=f"of {as_markdown(gold)} read as {as_markdown(said)}")


def _disagreements(compared: Compared) -> None:
    run = _one_run(compared)
    others = {system: compared.titles[system] for system in ("coffee", "plain", *(r.column for r in compared.runs))}
    del others[run.column]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox("Against", others, format_func=others.__getitem__, key="llm-against", width=260)
        right = results.disagreements(compared.rows, run, other)["right"]
        about, indices = "on which they disagree", right.index
        if right.notna().any():
            theirs = "COFFEE right" if other == "coffee" else "other right"
            groups = {"LLM right": right == "llm", theirs: right == "other", "both wrong": right == "neither"}
            groups |= {"no gold": right.isna()} if right.isna().any() else {}
            counts = {name: int(within.sum()) for name, within in groups.items()}
            name = _pick("Who is right", counts, max(counts, key=counts.__getitem__))
            about, indices = f"of the {len(right):,} {about}: {name}", indices[groups[name]]
    answer_list(compared, indices, key="llm-disagreements", about=about)


def _lengths(compared: Compared) -> None:
    need_gold(compared.rows)
    run, known = _one_run(compared), scores.labelled(compared.rows)
    bands = results.accuracy_by_length(known, run)

    def pick_band(points: list[Point]) -> None:
        st.session_state["llm-length"] = list(results.LENGTHS)[points[-1]["customdata"][0]]

    hint = "The paper says that ChatGPT falters past three utterances. Our systems show if later turns are just harder."
    st.markdown(results.fading(known, run), help=hint)
    alt = "Accuracy against the number of utterances that the LLM saw"
    figure(length_figure(bands, compared.titles), key="llm-lengths", alt=alt, select="click", on_select=pick_band)
    length = st.selectbox("Utterances that the LLM saw", bands["length"].unique(), key="llm-length", width=220)
    indices = known.index[results.lengths(known, run) == length]
    answer_list(compared, indices, key="llm-band", about=f"for which it saw {length}")
