"""The LLMs' answers under an utterance's card. `llm.css` styles them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from analysis.card import emotion_chip
from analysis.escaping import as_html
from analysis.llm.prompt import questions
from analysis.llm.runs import Run
from dashboard.parts.utterance_list import utterance_list
from dashboard.view import View


@dataclass(frozen=True)
class Compared:
    view: View
    runs: Sequence[Run]
    rows: pd.DataFrame
    """From `results.side_by_side`."""
    titles: dict[str, str]


def answer_list(compared: Compared, indices: pd.Index, *, key: str, about: str) -> None:
    def answers(number: int) -> None:
        st.html("".join(_answer(compared, run, number) for run in compared.runs))

    utterance_list(compared.view, indices, key=key, about=about, beneath=answers)


def _answer(compared: Compared, run: Run, number: int) -> str:
    found = compared.rows.loc[[number]]
    label, outcome, reply, gold = found[[run.column, f"{run.column}.outcome", f"{run.column}.reply", "gold"]].iloc[0]
    mark = "" if pd.isna(gold) else " ✓" if label == gold else " ✗"
    chip = emotion_chip(label, mark) if outcome == "label" else f'<span class="badge">{as_html(outcome)}{mark}</span>'
    said = f'<pre class="reply">{as_html(reply)}</pre>' if pd.notna(reply) and reply else ""
    [question] = questions(compared.view.table, found, run.prompt)
    return (
        f'<div class="utterance llm-answer"><span class="verdict"><small>{as_html(compared.titles[run.column])}</small>'
        f"{chip}</span><details><summary>Prompt</summary><pre>{as_html(question.text)}</pre></details>{said}</div>"
    )
