"""Key word in context, centred on a word or on the switches of language."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit import column_config

from analysis.concordance import Order, concordance, most_varied_word, switch_points
from analysis.escaping import as_markdown
from analysis.palette import SYSTEM_NAMES
from analysis.readable import counted
from dashboard.parts.groups import switch, utterance_table
from dashboard.view import View

_WORD = "A word"
_ORDERS: dict[Order, str] = {
    "corpus": "Order of the corpus",
    "left": "Words to the left",
    "match": "The match",
    "right": "Words to the right",
}
_COMMONEST = 8


def concordance_lines(view: View) -> None:
    example = view.of_rows(most_varied_word)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by_word = switch("Centre on", [_WORD, "Switch points"], key="centre") == _WORD
        query = st.text_input(
            "Word or phrase, in any spelling or script",
            placeholder=example,
            max_chars=200,
            key="concordance-query",
            persist_state="session",
            icon=":material/search:",
            disabled=not by_word,
            width=320,
        )
        order = st.selectbox("Sort by", _ORDERS, 0, _ORDERS.__getitem__, key="order", bind="query-params", width=210)
    query = query.strip() or example
    if by_word:
        lines = view.of_table(concordance, query, view.filter, order)
        st.markdown(f"**{counted(len(lines), 'line')} for “{as_markdown(query)}”**{_spellings(lines)}")
    else:
        lines = view.of_table(switch_points, view.filter, order)
        hindi, english = ((lines["language"] == language).sum() for language in ("hi", "en"))
        st.markdown(f"**{counted(len(lines), 'switch point')}**: {hindi:,} into Hindi, {english:,} into English")
    if len(lines):
        alt = "Each match between the words before and after it"
        frame = lines.assign(turn=lines["turn"] + 1).set_index("row")
        utterance_table(frame, key="concordance", alt=alt, columns=_columns(view.system))


def _spellings(lines: pd.DataFrame) -> str:
    counts = lines["match"].str.lower().value_counts().head(_COMMONEST)
    written = ", ".join(f"{as_markdown(spelling)} ({n:,})" for spelling, n in counts.items())
    return f", written {written}" if written else ": try another word, or loosen the filter."


def _columns(system: str) -> dict[str, Any]:
    """The hidden ones are still in the downloads."""
    hidden = {"dialogue": "Dialogue", "turn": "Turn number", "word": "Tokens before", "language": "Language"}
    return {name: {"label": label, "hidden": True} for name, label in (hidden | SYSTEM_NAMES).items()} | {
        "speaker": column_config.TextColumn("Speaker", width=80),
        "left": column_config.TextColumn("Before", width=305, alignment="right"),
        "match": column_config.TextColumn("Match", width=100, alignment="center"),
        "right": column_config.TextColumn("After", width=305),
        "gold": column_config.TextColumn("Gold", width=85),
        system: column_config.TextColumn("Predicted", width=85),
    }
