"""The reliability diagram."""

import pandas as pd
import plotly.graph_objects as go

from analysis.figures.slices import GREY
from analysis.palette import CLEAR, SYSTEM_COLOURS, SYSTEM_NAMES
from coffee.table import SYSTEMS


def reliability_figure(bins: pd.DataFrame) -> go.Figure:
    """From `trust.Calibration.bins`. A point's `customdata` is its place there, and it grows with its n."""
    honest = {"color": GREY, "dash": "dot", "width": 1.5}
    traces = [
        go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=honest, name="As right as it is sure", hoverinfo="skip")
    ]
    for system, symbol in zip(SYSTEMS, ("diamond", "circle"), strict=True):
        own = bins[bins["system"] == system]
        traces.append(
            go.Scatter(
                x=own["confidence"].tolist(),
                y=own["accuracy"].tolist(),
                customdata=[[place, n] for place, n in zip(own.index.tolist(), own["n"].tolist(), strict=True)],
                name=SYSTEM_NAMES[system],
                mode="lines+markers",
                line={"color": SYSTEM_COLOURS[system], "width": 1.5},
                marker={"symbol": symbol, "size": (7 + 15 * (own["n"] / bins["n"].max()) ** 0.5).tolist()},
                cliponaxis=False,
                hovertemplate="%{x:.0%} sure, %{y:.0%} right (n = %{customdata[1]:,})<extra></extra>",
            )
        )
    axis = {"range": [0, 1.02], "tickformat": ".0%", "fixedrange": True, "automargin": True}
    return go.Figure(traces).update_layout(
        height=310,
        margin={"l": 0, "r": 12, "t": 34, "b": 0},
        xaxis={"title": {"text": "How sure it was", "standoff": 4}, **axis},
        yaxis={"title": "How often it was right", **axis},
        legend={"orientation": "h", "x": 0, "y": 1.04, "yanchor": "bottom"},
        hovermode="closest",
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
    )
