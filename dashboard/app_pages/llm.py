"""A zero-shot LLM beside our two systems, on the same utterances."""

from pathlib import Path

import streamlit as st

from analysis.llm import stored
from analysis.llm.runs import list_runs
from dashboard.choice import chosen
from dashboard.corpora import scores_only
from dashboard.parts.heading import heading
from dashboard.parts.llm_asking import ask_form, sending
from dashboard.parts.llm_results import run_results, stored_results
from dashboard.parts.llm_state import ASK, RESULTS, SIDE, corpus_key
from dashboard.view import current_view

st.html(Path(__file__).parents[1] / "parts" / "llm.css")
heading("LLM", "How a general chat model does on the same utterances, with no training for the task.")
if scores_only(chosen().corpus) and (scores := stored.read()):
    stored_results(scores)
    st.stop()
view = current_view()
runs = list_runs(view.results.corpus_fingerprint)

side = corpus_key(view, SIDE)
st.session_state.setdefault(side, RESULTS if runs else ASK)
if wanted := st.session_state.pop("llm_dialogues", None):
    known = set(view.table["dialogue"].unique())
    st.session_state[corpus_key(view, "dialogues")] = [dialogue for dialogue in wanted if dialogue in known]
    st.session_state.update({side: ASK, "llm-rows": "Dialogues"})

with st.container():
    busy = sending(view)
bar = st.container(horizontal=True, vertical_alignment="center")
bar.segmented_control(
    "Show", [RESULTS, ASK], required=True, key=side, persist_state="session", label_visibility="collapsed"
)
if st.session_state[side] == ASK:
    ask_form(view, runs, busy)
elif runs:
    run_results(view, runs, bar)
else:
    st.info(f"No LLM has answered about this corpus yet: choose **{ASK}**.", icon=":material/info:")
