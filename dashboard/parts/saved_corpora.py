"""The uploaded corpora: predicting the chosen one, choosing another, and deleting."""

import streamlit as st

from analysis.escaping import as_markdown
from analysis.readable import counted
from coffee.corpus import library
from dashboard.choice import choose_corpus, chosen, chosen_model_folder
from dashboard.corpora import corpus_job, delete_upload
from dashboard.parts.messages import plain_errors
from dashboard.parts.waiting import outcome_of

_MOST_UNSCROLLED = 2


def saved_corpora() -> None:
    st.subheader("Your corpora", anchor=False)
    entries, current = library.entries(), chosen().corpus
    if not entries:
        st.caption("None yet. What you add is kept on this computer, across restarts, until you delete it.")
    with st.container(height="content" if len(entries) <= _MOST_UNSCROLLED else 240, border=False):
        for entry in sorted(entries, key=lambda entry: entry.id != current):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                with st.container(gap=None):
                    st.markdown(f"**{as_markdown(entry.name)}**")
                    st.caption(f"{counted(entry.turns, 'turn')}, added {entry.saved.astimezone():%d %b %Y}")
                if entry.id != current:
                    st.button(
                        "Use", key=f"data-use-{entry.id}", on_click=choose_corpus, args=(entry.id,), size="medium"
                    )
                if st.button("Delete", key=f"data-delete-{entry.id}", icon=":material/delete:", size="medium"):
                    _confirm(entry)
            if entry.id == current:
                _prediction(entry)


def _prediction(entry: library.Entry) -> None:
    if (predicted := outcome_of(corpus_job(entry.id, chosen_model_folder()))) is None:
        return
    st.success("Predicted, and chosen on every page.", icon=":material/check_circle:")
    if cut := predicted.table["cut"].sum():
        st.caption(f"Utterances too long to be read whole, and marked as cut: {cut:,}.")
    page = "Confusions" if predicted.table["gold"].notna().any() else "Language"
    st.page_link(f"app_pages/{page.lower()}.py", label=f"Open it in {page}", icon=":material/arrow_forward:")


@st.dialog("Delete this corpus?")
def _confirm(entry: library.Entry) -> None:
    st.markdown(
        f"This removes COFFEE's copy of **{as_markdown(entry.name)}**, its predictions, and its LLM runs and replies. "
        "Your own file is not touched."
    )
    st.markdown("Your notes stay, and come back with the corpus if you add it again.")
    with st.container(horizontal=True):
        deleting = st.button("Delete for good", type="primary", icon=":material/delete:")
        if st.button("Keep it"):
            st.rerun()
    if deleting:
        with plain_errors(), st.spinner("Stopping its jobs and deleting…"):
            delete_upload(entry)
            st.rerun()
