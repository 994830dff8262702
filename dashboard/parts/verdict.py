"""Both systems' scores and their paired difference, in plain words first."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from analysis.palette import SYSTEM_NAMES
from analysis.scores import FEWEST_DIALOGUES

_F1 = (
    "Weighted F1 runs from 0 to 1: each emotion's F1, averaged by how common the emotion is. "
    "The 95% interval comes from resampling whole dialogues."
)
_DIFFERENCE = (
    "Fixed: wrong without commonsense and right with it. Broke: the reverse. The interval comes from resampling the "
    "same dialogues for both, and p from swapping their answers in whole dialogues at random. "
    f"Reliable means that p is below 0.05 and the interval leaves out zero. Both need {FEWEST_DIALOGUES} dialogues."
)


def verdict(evaluation: dict[str, Any]) -> None:
    """From `analysis.scores.evaluate`."""
    *scores, words = st.columns([1, 1, 2], border=True, gap="xsmall")
    for column, (system, name) in zip(scores, SYSTEM_NAMES.items(), strict=True):
        score = evaluation[system]
        with column.container(gap=None):
            st.markdown(f"{name}: **{score['weighted_f1']:.3f}**", help=_F1)
            st.caption(f"Weighted F1{_interval(score['interval'], '.2f')}")
    difference = evaluation["difference"]
    p = "" if difference["p"] is None else f", p = {difference['p']:.2g}"
    with words.container(gap=None):
        st.markdown(f"**{difference['sentence']}**", help=_DIFFERENCE)
        st.caption(
            f"F1 {difference['weighted_f1']:+.3f}{_interval(difference['interval'], '+.3f')}{p}; "
            f"n = {difference['n']:,} in {difference['dialogues']:,} dialogue{'s' * (difference['dialogues'] != 1)}"
        )


def _interval(ends: Sequence[float] | None, form: str) -> str:
    return "" if ends is None else f" ({ends[0]:{form}} to {ends[1]:{form}})"
