"""Our scores beside the paper's, and how often each emotion occurs."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from analysis.escaping import as_chart_text
from analysis.palette import CLEAR, SYSTEM_COLOURS, colour, icon

_PAPER_COLOUR = "#3F8FD2"
_PATTERNS = ("", "/", ".")
_LAYOUT = {
    "margin": {"l": 0, "r": 0, "t": 30, "b": 0},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    "paper_bgcolor": CLEAR,
    "plot_bgcolor": CLEAR,
}


def interval_figure(scores: pd.DataFrame) -> go.Figure:
    """From `tables.score_table`. A point's `customdata` is its row's place."""
    places, f1 = list(range(len(scores))), scores["weighted_f1"]
    common = {"y": places, "customdata": [[place] for place in places], "mode": "markers", "showlegend": True}
    ours = go.Scatter(
        x=f1.tolist(),
        name="Ours, with its 95% interval",
        marker={"color": SYSTEM_COLOURS["coffee"], "size": 10},
        error_x={
            "array": (scores["high"] - f1).to_numpy(float),
            "arrayminus": (f1 - scores["low"]).to_numpy(float),
            "width": 3,
        },
        hovertemplate="Ours: %{x:.3f}<extra></extra>",
        **common,
    )
    published = go.Scatter(
        x=scores["paper"].tolist(),
        name="The paper",
        marker={"color": _PAPER_COLOUR, "size": 10, "symbol": "diamond-open", "line": {"width": 2}},
        hovertemplate="The paper: %{x:.2f}<extra></extra>",
        **common,
    )
    ticks = [name + " (not measured)" * missing for name, missing in zip(scores.index, f1.isna(), strict=True)]
    return go.Figure([ours, published]).update_layout(
        height=22 * len(scores) + 80,
        xaxis={"title": {"text": "Weighted F1", "standoff": 4}, "showgrid": True, "fixedrange": True},
        yaxis={
            "tickvals": places,
            "ticktext": ticks,
            "range": [len(scores) - 0.5, -0.5],
            "zeroline": False,
            "fixedrange": True,
        },
        **_LAYOUT,
    )


def distribution_figure(counts: Mapping[str, Mapping[str, int]]) -> go.Figure:
    """Each corpus's count of each label, as shares. A bar's `customdata` is its label's place in sorted order."""
    labels = sorted({label for emotions in counts.values() for label in emotions})
    places = list(range(len(labels)))
    figure = go.Figure()
    for number, (name, emotions) in enumerate(counts.items()):
        found = [emotions.get(label, 0) for label in labels]
        figure.add_bar(
            x=places,
            y=[n / max(sum(found), 1) for n in found],
            customdata=[[place] for place in places],
            name=as_chart_text(name),
            text=[f"{n:,}" for n in found],
            textposition="outside",
            cliponaxis=False,
            marker={"color": list(map(colour, labels)), "pattern": {"shape": _PATTERNS[number], "size": 5}},
            hovertemplate="%{text} utterances, %{y:.1%}",
        )
    ticks = [f"{as_chart_text(label)} {icon(label)}" for label in labels]
    return figure.update_layout(
        height=260,
        xaxis={"tickvals": places, "ticktext": ticks, "fixedrange": True},
        yaxis={"title": "Share of gold labels", "tickformat": ".0%", "fixedrange": True},
        **_LAYOUT,
    )
