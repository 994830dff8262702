"""One utterance, opened from a list."""

from collections.abc import Sequence

import streamlit as st

from dashboard.parts.card import utterance_card
from dashboard.view import View

_EARLIER_TURNS = 12


@st.dialog("Utterance", width=900)
def open_utterance(view: View, row_index: int, indices: Sequence[int] = ()) -> None:
    """`indices` are those of the whole list that it was opened from, in order."""
    if indices:
        st.caption(f"{indices.index(row_index) + 1:,} of {len(indices):,}")
    utterance_card(view.table.iloc[row_index], view.earlier(row_index, _EARLIER_TURNS), border=False)
