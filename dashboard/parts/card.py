"""The utterance card on a page."""

import pandas as pd
import streamlit as st

from analysis.card import card_html, legend_html


def utterance_card(row: pd.Series, earlier: pd.DataFrame | None = None, *, border: bool = True) -> None:
    """`earlier` holds the turns to show before it, in order."""
    st.html(card_html(row, earlier, border=border))


def legend() -> None:
    st.html(legend_html())
