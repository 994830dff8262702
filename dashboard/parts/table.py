"""A table that downloads, and whose rows can be chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

import pandas as pd
import streamlit as st

from analysis.export.frames import FrameFormat, encode_frame
from dashboard.parts.downloads import downloads


def table(
    frame: pd.DataFrame,
    *,
    key: str,
    alt: str,
    columns: Mapping[str, Any] | None = None,
    whole: bool = False,
    select: bool = False,
    on_select: Callable[[int], None] | None = None,
) -> int | None:
    """The position in `frame` of the row that was clicked, with `select`. `on_select` gets it before the page runs.

    `columns` is Streamlit's `column_config`. The index shows if it has a name. `key` also names the downloads.
    With `whole` every row shows, instead of ten at a time.
    """

    def clicked() -> int | None:
        cells = st.session_state[key]["selection"]["cells"]
        return cells[0][0] if cells and cells[0][0] < len(frame) else None

    def selected() -> None:
        if on_select and (position := clicked()) is not None:
            on_select(position)

    options: dict[str, Any] = {"on_select": selected, "selection_mode": "single-cell"} if select else {}
    options["height"] = "content" if whole else "auto"
    with st.container(gap="xsmall", horizontal_alignment="right"):
        hide_index = not any(frame.index.names)
        st.dataframe(frame, key=key, alt=alt, column_config=columns, hide_index=hide_index, placeholder="–", **options)
        table_downloads(frame, key=key, columns=columns)
    return clicked() if select else None


def table_downloads(frame: pd.DataFrame, *, key: str, columns: Mapping[str, Any] | None = None) -> None:
    downloads({form: partial(_file, frame, columns or {}, form) for form in get_args(FrameFormat)}, key=key)


def two_decimals(frame: pd.DataFrame) -> dict[str, Any]:
    return {str(column): st.column_config.NumberColumn(format="%.2f") for column in frame.select_dtypes(float)}


def _file(frame: pd.DataFrame, columns: Mapping[str, Any], form: FrameFormat) -> bytes:
    """Under the headings that the page shows."""
    labels = {name: shown.get("label") if isinstance(shown, dict) else shown for name, shown in columns.items()}
    headings: dict[str | int, str] = {name: label for name, label in labels.items() if label}
    return encode_frame(frame.rename(columns=headings).rename_axis(index=headings), form)
