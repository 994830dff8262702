"""Any two of the models' systems and the saved LLM runs, compared on the same rows."""

from pathlib import Path

import pandas as pd
import streamlit as st

from analysis.caveats import caveats
from analysis.escaping import as_markdown
from analysis.llm.results import PUBLIC_LABELS, side_by_side, titles
from analysis.llm.runs import Run, list_runs
from analysis.pairing import SIDES, differing, evaluate_pair, paired
from analysis.palette import SYSTEM_NAMES
from analysis.readable import counted
from coffee.model.card import Card
from dashboard.corpora import corpus_job
from dashboard.models import model_folders, model_name
from dashboard.parts.groups import switch, utterance_table
from dashboard.parts.verdict import verdict
from dashboard.parts.waiting import outcome_of
from dashboard.view import View

_Source = tuple[Path, str] | Run
"""A model's folder and one of its systems, or an LLM's run."""
_RIGHT = {"fixed": "B", "broke": "A", "both wrong": "neither"}
_KINDS = {"All": None, "B is right": "B", "A is right": "A", "Neither is": "neither"}


def any_two(view: View) -> None:
    sources = _sources(view)
    names = [
        column.selectbox(side, sources, place, key=f"compare-{side}")
        for place, (side, column) in enumerate(zip(SIDES, st.columns(2), strict=True))
    ]
    if len(sources) == len(SYSTEM_NAMES):
        st.caption("Models that you train, and runs from the LLM page, appear in these lists too.")
    first, second = (_answers(view, sources[name], side) for side, name in zip(SIDES, names, strict=True))
    if first is None or second is None:
        return
    pair = paired(view.rows, first, second)
    if scored := pair["gold"].notna().any():
        verdict(evaluate_pair(pair), dict(zip(SIDES, SIDES, strict=True)))
    for side, name in zip(SIDES, names, strict=True):
        if cautions := _cautions(view, sources[name]):
            st.caption(f":material/info: {side}: {as_markdown(' '.join(cautions))}")
    _differences(pair, bool(scored))


def _sources(view: View) -> dict[str, _Source]:
    """By a distinct name. The chosen model's come first."""
    sources: dict[str, _Source] = {}
    for folder in dict.fromkeys([view.model_folder, *model_folders().values()]):
        for system, words in SYSTEM_NAMES.items():
            name = f"{model_name(folder)}, {words.lower()}"
            sources[f"{name} ({len(sources) // 2 + 1})" if name in sources else name] = folder, system
    runs = list_runs(view.results.corpus_fingerprint)
    return sources | {f"LLM: {titles(runs)[run.column]}": run for run in runs}


def _answers(view: View, source: _Source, side: str) -> pd.Series | None:
    """None while another model is still predicting the corpus."""
    if isinstance(source, Run):
        return side_by_side(view.table[["dialogue", "turn"]], [source])[source.column]
    folder, system = source
    predicted = outcome_of(corpus_job(view.corpus_id, folder), side)
    return None if predicted is None else predicted.table[system]


def _cautions(view: View, source: _Source) -> list[str]:
    """The sidebar has the chosen model's."""
    if isinstance(source, Run):
        return ["A reply with no label counts as wrong.", *[PUBLIC_LABELS] * view.corpus_id.startswith("emasac:")]
    return [] if source[0] == view.model_folder else caveats(view.corpus, Card.read(source[0]))


def _differences(pair: pd.DataFrame, scored: bool) -> None:
    rows = differing(pair)
    rows = rows.assign(right=rows["outcome"].map(_RIGHT))
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence = f"**They differ on {len(rows):,}** of the {counted(len(pair), 'utterance')} that both answered."
        st.markdown(sentence, width="stretch")
        if scored and len(rows) and (right := _KINDS[switch("Who is right", list(_KINDS), key="right")]):
            rows = rows[rows["right"] == right]
    if len(rows):
        frame = rows[["speaker", "text", *SIDES, *["gold", "right"] * scored]].rename(columns=str.capitalize)
        wide = {"Text": st.column_config.TextColumn(width=520)}
        utterance_table(frame, key="differences", alt="Utterances on which the two differ", columns=wide)
