"""An LLM's accuracy against the length of the conversation that it saw."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from analysis.escaping import as_chart_text
from analysis.llm.results import LENGTHS
from analysis.palette import CLEAR, SYSTEM_COLOURS

_LLM_COLOUR = "#3F8FD2"
_SYMBOLS = ("diamond", "square", "circle")


def length_figure(bands: pd.DataFrame, titles: Mapping[str, str]) -> go.Figure:
    """From `results.accuracy_by_length`. A point's `customdata` is its band's place in `LENGTHS`."""
    sizes = dict(zip(bands["length"], bands["n"], strict=True))
    places = [list(LENGTHS).index(length) for length in sizes]
    figure = go.Figure()
    for number, (system, scored) in enumerate(bands.groupby("system", sort=False)):
        accuracy = scored["accuracy"]
        figure.add_scatter(
            x=[place + 0.08 * (number - 1) for place in places],  # Side by side, so that no interval hides another.
            y=accuracy.tolist(),
            customdata=[[place] for place in places],
            name=as_chart_text(titles[str(system)]),
            mode="lines+markers",
            line={"color": SYSTEM_COLOURS.get(str(system), _LLM_COLOUR), "dash": "dot" if number else "solid"},
            marker={"symbol": _SYMBOLS[number], "size": 11},
            error_y={
                "array": (scored["high"] - accuracy).to_numpy(float),
                "arrayminus": (accuracy - scored["low"]).to_numpy(float),
                "thickness": 1,
            },
            cliponaxis=False,
            hovertemplate="%{y:.0%} right",
        )
    return figure.update_layout(
        height=290,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        xaxis={
            "title": "Utterances that the LLM saw",
            "tickvals": places,
            "ticktext": [f"{length}<br>n = {n:,}" for length, n in sizes.items()],
            "range": [places[0] - 0.5, places[-1] + 0.5],
            "zeroline": False,
            "fixedrange": True,
        },
        yaxis={"title": "Accuracy", "range": [0, 1], "tickformat": ".0%", "fixedrange": True},
        legend={"orientation": "h", "x": 0, "y": 1.06, "yanchor": "bottom"},
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
    )
