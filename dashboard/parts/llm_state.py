"""What the two sides of the LLM page share in a session."""

import streamlit as st

from analysis.llm.runs import Run
from dashboard.view import View

RESULTS, ASK = "Results", "Ask an LLM"
SIDE, RUNS = "side", "runs"


def corpus_key(view: View, name: str) -> str:
    """For a widget whose value means nothing in another corpus."""
    return f"llm-{name}-{view.results.corpus_fingerprint[:8]}"


def show_run(view: View, run: Run) -> None:
    """Call it from a callback, or before the page draws its widgets."""
    st.session_state.update({corpus_key(view, SIDE): RESULTS, corpus_key(view, RUNS): [run.id]})
