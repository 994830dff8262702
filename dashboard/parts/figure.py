"""A plotly figure that saves as SVG, and whose clicks and lassos come back."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

Point = dict[str, Any]
"""As plotly gives it: `customdata`, `x`, `y`, `curve_number` and `point_index`."""


def figure(
    drawing: go.Figure,
    *,
    key: str,
    alt: str,
    select: Literal["click", "lasso"] | None = None,
    on_select: Callable[[list[Point]], None] | None = None,
) -> Sequence[Point]:
    """The selected points. `key` also names the SVG file, and `alt` says in a line what the figure shows.

    A selection is lost when the figure changes. `on_select` runs before the page does, so it can copy one into widgets.
    """
    config = {
        "displaylogo": False,
        "displayModeBar": "hover",
        "toImageButtonOptions": {"format": "svg", "filename": key},
        "modeBarButtonsToRemove": ["sendChartToCloud", "zoomIn2d", "zoomOut2d", "autoScale2d"],
    }
    if select is None:
        st.plotly_chart(drawing, key=key, alt=alt, config=config)
        return []

    def selected() -> None:
        if on_select and (points := st.session_state[key].selection.points):
            on_select(points)

    modes: list[Any] = ["points"] if select == "click" else ["points", "box", "lasso"]
    state = st.plotly_chart(drawing, key=key, alt=alt, config=config, on_select=selected, selection_mode=modes)
    return state["selection"]["points"]
