"""Correcting a word's language or gloss."""

import pandas as pd
import streamlit as st

from analysis import notes
from analysis.escaping import as_markdown
from analysis.palette import LANGUAGE_NAMES
from dashboard.parts.messages import plain_errors

_MOST_WORDS = 120
_LONGEST_GLOSS = 80


def word_editor(row: pd.Series, visit: str, start: int) -> None:
    """`start` is the place of the word that is chosen at first."""
    first = max(start + 1 - _MOST_WORDS, 0)
    words = list(row["words"][: first + _MOST_WORDS])
    # Streamlit tells options apart by what they show.
    names = [
        as_markdown(word) + (f" ({words[: at + 1].count(word)})" if words.count(word) > 1 else "")
        for at, word in enumerate(words)
    ]
    if not words:
        st.caption("This utterance has no words.")
        return
    offered = range(first, len(words))
    at = st.pills("Word", offered, default=start, required=True, format_func=names.__getitem__, key=f"word-{visit}")
    language, gloss = row["languages"][at], row["glosses"][at]
    # What is stored is part of the keys, so that the fields follow a correction.
    keys = {name: f"word-{name}-{visit}-{at}-{language}-{gloss}" for name in ("language", "gloss", "everywhere")}

    @plain_errors()
    def correct() -> None:
        new_language, new_gloss, everywhere = (st.session_state[key] for key in keys.values())
        changed = {"language": new_language} if new_language != language else {}
        changed |= {"gloss": new_gloss} if new_gloss != gloss else {}
        # With nothing changed, "all occurrences" spreads what this one has.
        spread = {"language": language, "gloss": gloss} if everywhere else {}
        notes.correct_word(row, at, everywhere=everywhere, **(changed or spread))
        st.session_state["word-corrected"] = "all its occurrences" if everywhere else "this utterance"

    with st.form("correct-word"):
        st.segmented_control(
            "Language",
            LANGUAGE_NAMES,
            default=language,
            required=True,
            format_func=LANGUAGE_NAMES.__getitem__,
            key=keys["language"],
        )
        st.text_input("Gloss in English", gloss, max_chars=_LONGEST_GLOSS, key=keys["gloss"])
        st.checkbox("All occurrences of this spelling, in every corpus", key=keys["everywhere"])
        st.form_submit_button("Save correction", type="primary", on_click=correct)
    if scope := st.session_state.pop("word-corrected", None):
        st.success(f"The word is corrected in {scope}. The Notes page can take that back.", icon=":material/check:")
    st.caption("Word marks and language measures follow a correction. Predictions do not change.")
