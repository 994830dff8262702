"""The top of a page."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis.palette import icon
from coffee.emotions import EMOTIONS
from dashboard.parts.card import legend


def heading(title: str, purpose: str) -> DeltaGenerator:
    """The title, a line of Markdown on what the page answers, and the key to emotions and word marks.

    The row is returned, for a choice that governs the whole page.
    """
    row = st.container(horizontal=True, vertical_alignment="center", key="heading")
    with row:
        st.title(title, anchor=False, width="content")
        st.caption(purpose, width="stretch")
        with st.popover("Key", icon=":material/menu_book:", size="medium"):
            st.markdown("  \n".join(f"{icon(name)} **{name}**: {meaning}" for name, meaning in EMOTIONS.items()))
            legend()
    return row
