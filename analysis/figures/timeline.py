"""Each speaker's emotions over one dialogue. A point's `customdata` is its turn."""

import pandas as pd
import plotly.graph_objects as go

from analysis.escaping import as_chart_text
from analysis.palette import CLEAR, SYSTEM_NAMES, colour, icon
from analysis.speakers import merged_names

_LONGEST_NAME = 12


def timeline_figure(rows: pd.DataFrame) -> go.Figure:
    """A lane a speaker, with the prediction with commonsense. A diamond marks one that differs without it."""
    lanes, speakers = pd.factorize(merged_names(rows["speaker"]))
    turns, labels = rows["turn"].tolist(), rows["coffee"].tolist()
    differ = (rows["plain"] != rows["coffee"]).tolist()
    hints = [
        f"Turn {turn + 1}<br>{SYSTEM_NAMES['plain']}: {as_chart_text(plain)}"
        f"<br>{SYSTEM_NAMES['coffee']}: {as_chart_text(coffee)}"
        for turn, plain, coffee in zip(turns, rows["plain"], labels, strict=True)
    ]
    points = go.Scatter(
        x=[turn + 1 for turn in turns],
        y=lanes.tolist(),
        customdata=[[turn] for turn in turns],
        mode="markers+text",
        marker={
            "color": list(map(colour, labels)),
            "symbol": ["diamond" if differs else "circle" for differs in differ],
            "size": 25,
            "opacity": 1,
        },
        text=list(map(icon, labels)),
        textfont={"size": 15},
        hovertext=hints,
        hoverinfo="text",
    )
    names = [as_chart_text(name[:_LONGEST_NAME] + "…" * (len(name) > _LONGEST_NAME)) for name in speakers]
    axis = {"fixedrange": True, "zeroline": False}
    layout = {
        "height": 30 * max(len(names), 2) + 40,
        "margin": {"l": 0, "r": 0, "t": 14, "b": 0},
        "xaxis": {"dtick": 1, "tickangle": 0, "range": [turns[0] + 0.4, turns[-1] + 1.6], "showgrid": False, **axis},
        "yaxis": {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.4, -0.6], **axis},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
    }
    return go.Figure(points, layout)
