"""Asking with no key: copy each prompt into a chat window, and paste its reply back."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from analysis.escaping import as_markdown
from analysis.llm.asking import PASTED, pasted_run
from analysis.llm.cache import digest
from analysis.llm.prompt import Prompt, questions
from analysis.llm.runs import Run, save_run
from analysis.llm.selection import seed_of
from dashboard.parts.llm_state import show_run
from dashboard.view import View


def paste_form(view: View, rows: pd.DataFrame, prompt: Prompt, runs: Sequence[Run]) -> None:
    corpus, seed = view.results.corpus_fingerprint, seed_of(rows)
    top = st.container(horizontal=True, vertical_alignment="bottom")
    model = top.text_input("Model that you ask", "ChatGPT", key="llm-chat", persist_state="session").strip()
    blank = Run(corpus, model, PASTED, prompt, (), seed=seed)
    run = next((saved for saved in runs if saved.id == blank.id), blank)
    answers = {(answer.dialogue, answer.turn): answer for answer in run.answers}
    turns = list(zip(rows["dialogue"], rows["turn"], strict=True))
    waiting = [place for place, turn in enumerate(turns, 1) if turn not in answers]
    # Each recorded reply gives another key, and so moves on to the next utterance that has none.
    key = f"llm-place-{digest(run.id, len(waiting), *rows.index.tolist())[:12]}"
    place = top.number_input(
        f"Utterance, of {len(turns):,}", 1, len(turns), min(waiting, default=1), key=key, width=160
    )

    [question] = questions(view.table, rows.iloc[[place - 1]], prompt)
    st.caption("Copy this into a new chat, with the button at its corner. COFFEE itself sends nothing.")
    with st.container(key="llm-question"):
        st.code(question.text, None, wrap_lines=True)
    with st.form(f"{key}-{place}", clear_on_submit=True, border=False):
        reply = st.text_area("Its reply", height=68, placeholder="Paste the reply here")
        with st.container(horizontal=True, vertical_alignment="center"):
            recorded = st.form_submit_button(
                "Record the reply", type="primary" if waiting else "secondary", icon=":material/content_paste:"
            )
            if answers:
                st.form_submit_button(
                    "See the results", type="secondary" if waiting else "primary", on_click=show_run, args=(view, run)
                )
            st.caption(f"{len(turns) - len(waiting):,} of {len(turns):,} recorded", width="stretch")
    if earlier := answers.get(turns[place - 1]):
        st.caption(f"Recorded as **{as_markdown(earlier.label or earlier.outcome)}**. Another reply replaces it.")
    if recorded:
        _record(pasted_run(view.table, {turns[place - 1]: reply}, corpus, model, prompt, seed))


def _record(run: Run) -> None:
    [answer] = run.answers
    save_run(run)
    st.toast(f"That reply is counted as **{as_markdown(answer.label or answer.outcome)}**.")
    st.rerun()
