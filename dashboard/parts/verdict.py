"""Both systems' scores and their paired difference, in plain words first."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from analysis.palette import SYSTEM_NAMES
from analysis.readable import difference_line, score_line
from analysis.scores import FEWEST_DIALOGUES

_F1 = (
    "Weighted F1 runs from 0 to 1: each emotion's F1, averaged by how common the emotion is. "
    "The 95% interval comes from resampling whole dialogues."
)
_DIFFERENCE = (
    "Fixed: the first was wrong and the second is right. Broke: the reverse. The interval comes from resampling the "
    "same dialogues for both, and p from swapping their answers in whole dialogues at random. "
    f"Reliable means that p is below 0.05 and the interval leaves out zero. Both need {FEWEST_DIALOGUES} dialogues."
)


def verdict(evaluation: dict[str, Any], names: Mapping[str, str] = SYSTEM_NAMES) -> None:
    """From `analysis.scores.evaluate`, or `analysis.pairing.evaluate_pair` with the two sides' names in Markdown."""
    *scores, words = st.columns([1, 1, 2], border=True, gap="xsmall")
    for column, (system, name) in zip(scores, names.items(), strict=True):
        with column.container(gap=None):
            st.markdown(f"{name}: **{evaluation[system]['weighted_f1']:.3f}**", help=_F1)
            st.caption(score_line(evaluation[system]))
    with words.container(gap=None):
        st.markdown(f"**{evaluation['difference']['sentence']}**", help=_DIFFERENCE)
        st.caption(difference_line(evaluation["difference"]))
