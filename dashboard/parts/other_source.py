"""A COMET checkpoint or Marian translator of the user's choosing, to set beside the model's own."""

import streamlit as st

from analysis.commonsense_steps import Source, load_source, needed_download
from analysis.escaping import as_markdown
from coffee.corpus import Turn
from coffee.knowledge.reading import Reading
from coffee.model.config import ModelConfig
from dashboard import jobs
from dashboard.parts.waiting import outcome_of

_AGREED = "agreed-source"


def ask_for_source(config: ModelConfig) -> Source | None:
    """What the user named, if anything. A part left empty stays the model's own."""
    with st.popover("Compare a source", icon=":material/compare_arrows:", key="other-source"):
        st.caption("Give a Hugging Face name or a folder. It runs on this computer, and changes no prediction.")
        knowledge, translator = (
            st.text_input(label, placeholder=example, key=key, persist_state="session", width=380).strip()
            for label, example, key in (
                ("COMET checkpoint", "mismayil/comet-bart-ai2", "knowledge"),
                ("Marian translator", "Helsinki-NLP/opus-mt-hi-en", "translator"),
            )
        )
    return Source(knowledge or config.knowledge, translator or config.translator) if knowledge or translator else None


def other_reading(source: Source, turn: Turn) -> Reading | None:
    """None until there is one, with the question or the progress drawn in its place. Nothing is downloaded unasked."""
    if st.session_state.get(_AGREED) != source:
        size = outcome_of(jobs.start("Looking up the source", source, lambda job: needed_download(source)))
        if size:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(f"**This needs a download of {size}**, for {as_markdown(source)}.", width="stretch")
                st.button("Download and compare", on_click=st.session_state.update, args=({_AGREED: source},))
        if size != "":
            return None
    pipeline = outcome_of(jobs.start("Loading the source", source, lambda job: load_source(source, job), keep=1))
    if pipeline is None:
        return None
    key = source, turn.text, tuple(turn.languages.items())
    asking = jobs.start("Asking the source", key, lambda job: pipeline.read([turn.text], given=[turn.languages])[0], 1)
    return outcome_of(asking)
