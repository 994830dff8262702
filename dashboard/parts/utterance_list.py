"""Utterances in their dialogues, a page at a time."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args
from zlib import crc32

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from analysis.export import Format, encode
from analysis.export.conllu import to_conllu
from analysis.export.predictions import prediction_rows
from analysis.readable import counted
from dashboard.parts.card import utterance_card
from dashboard.parts.downloads import downloads
from dashboard.parts.utterance_dialog import open_utterance
from dashboard.view import View

_PAGE = 8
_EARLIER_TURNS = 2


@st.fragment
def utterance_list(
    view: View,
    indices: pd.Index | Sequence[int],
    *,
    key: str,
    about: str = "",
    beneath: Callable[[int], None] = lambda number: None,
) -> None:
    """`indices` are row numbers of `view.table`, such as `rows.index`, in the order to show.

    `about` is Markdown that follows the count, and `key` also names the downloads. `beneath` adds to a row's card.
    """
    numbers = np.asarray(indices, dtype=np.int64)
    pages, page = math.ceil(len(numbers) / _PAGE), 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{counted(len(numbers), 'utterance')}** {about}", width="stretch")
        if pages > 1:
            # Another list gets another key, and so opens on its first page.
            page = st.pagination(pages, max_visible_pages=5, key=f"{key}-page-{crc32(numbers.tobytes())}")
        if pages:
            utterance_downloads(view, numbers, key=key)
    start = (page - 1) * _PAGE
    for place, number in enumerate(numbers[start : start + _PAGE].tolist()):
        with st.container(border=True, horizontal=True, wrap=False):
            with st.container(gap="xsmall"):
                utterance_card(view.table.iloc[number], view.earlier(number, _EARLIER_TURNS), border=False)
                beneath(number)
            if st.button("Open", key=f"{key}-open-{place}-{number}", icon=":material/open_in_full:", size="medium"):
                open_utterance(numbers.tolist(), numbers.tolist().index(number))


def utterance_downloads(view: View, numbers: NDArray[np.int64], *, key: str) -> None:
    files = {form: partial(_file, view.table, numbers, form) for form in get_args(Format)}
    downloads(files | {"conllu": lambda: to_conllu(view.table.iloc[numbers])}, key=key)


def _file(table: pd.DataFrame, numbers: NDArray[np.int64], form: Format) -> bytes:
    return encode(prediction_rows(table.iloc[numbers]), form)
