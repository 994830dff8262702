"""How much each relation tells, and which inferences go with which emotion. `customdata` is what a click means."""

from textwrap import shorten

import pandas as pd
import plotly.graph_objects as go

from analysis.escaping import as_chart_text
from analysis.palette import CLEAR, SYSTEM_COLOURS, icon
from coffee.knowledge.relations import RELATIONS

_HEIGHT = 380
_FRAME = {"height": _HEIGHT, "paper_bgcolor": CLEAR, "plot_bgcolor": CLEAR, "hovermode": "closest"}
_REACH = 5
"""Standard deviations at which a cell has its full shade."""


def information_figure(information: pd.DataFrame, marked: str) -> go.Figure:
    """From `relation_information`. A point's `customdata` is its relation."""
    relations = information.index.tolist()
    common = {
        "y": [f"{'▸ ' * (name == marked)}<b>{name}</b><br>{RELATIONS[name]}" for name in relations],
        "customdata": [[name] for name in relations],
    }
    bars = go.Bar(
        x=information["information"].tolist(),
        orientation="h",
        marker={"color": SYSTEM_COLOURS["coffee"], "opacity": [1 if name == marked else 0.55 for name in relations]},
        hovertext=[f"{count:,} distinct answers" for count in information["distinct_answers"]],
        hovertemplate="%{x:.1%}, from %{hovertext}<extra></extra>",
        showlegend=False,
        **common,
    )
    chance = go.Scatter(
        x=information["chance"].tolist(),
        mode="markers",
        name="Luck alone reaches this far",
        marker={"symbol": "line-ns", "size": 22, "line": {"width": 3, "color": "#3F8FD2"}},
        hovertemplate="One shuffle in twenty exceeds %{x:.1%}<extra></extra>",
        **common,
    )
    return go.Figure([bars, chance]).update_layout(
        margin={"l": 0, "r": 8, "t": 26, "b": 0},
        xaxis={"title": "Uncertainty removed", "tickformat": ".0%", "fixedrange": True, "showgrid": True},
        yaxis={"autorange": "reversed", "fixedrange": True, "tickfont": {"size": 11}},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        bargap=0.4,
        **_FRAME,
    )


def association_figure(pairs: pd.DataFrame, inferences: list[str], marked: tuple[str, str]) -> go.Figure:
    """These inferences' rows of `associations`. A cell's `customdata` is its inference and its emotion."""
    emotions = pairs["emotion"].unique().tolist()
    cells = pairs.set_index(["inference", "emotion"]).loc[inferences].reset_index()
    x, y = cells["emotion"].map(emotions.index).tolist(), cells["inference"].map(inferences.index).tolist()
    # See-through, so that the theme's own text colour reads on every cell.
    scale = [[0, "rgba(63,143,210,0.75)"], [0.5, "rgba(140,120,100,0.07)"], [1, "rgba(200,110,30,0.8)"]]
    shading = go.Heatmap(x=x, y=y, z=cells["residual"], zmin=-_REACH, zmax=_REACH, colorscale=scale, xgap=2, ygap=2)
    # A heatmap reports no clicks, so the counts sit on invisible markers.
    counts = go.Scatter(
        x=x,
        y=y,
        customdata=cells[["inference", "emotion"]].to_numpy().tolist(),
        mode="markers+text",
        marker={"symbol": "square", "size": 22, "color": CLEAR},
        text=[
            f"<b>{count}▲</b>" if close else str(count or "")
            for count, close in zip(cells["count"], cells["close"], strict=True)
        ],
        hovertext=[
            f"{as_chart_text(cell.inference)}, {as_chart_text(cell.emotion)}<br>"
            f"{cell.count} found, {cell.expected:.1f} expected by chance"
            for cell in cells.itertuples()
        ],
        hoverinfo="text",
    )
    figure = go.Figure([shading.update(showscale=False, hoverinfo="skip"), counts])
    if marked[0] in inferences:
        row, column = inferences.index(marked[0]), emotions.index(marked[1])
        figure.add_shape(x0=column - 0.5, x1=column + 0.5, y0=row - 0.5, y1=row + 0.5, line_color="#3F8FD2")
    axis = {"showgrid": False, "zeroline": False, "fixedrange": True, "automargin": True}
    across = [f"{as_chart_text(emotion)} {icon(emotion)}" for emotion in emotions]
    down = [as_chart_text(shorten(inference, 28, placeholder="…")) for inference in inferences]
    figure.update_xaxes(tickvals=list(range(len(across))), ticktext=across, range=[-0.55, len(across) - 0.45], **axis)
    figure.update_yaxes(tickvals=list(range(len(down))), ticktext=down, range=[len(down) - 0.45, -0.55], **axis)
    return figure.update_layout(
        margin={"l": 0, "r": 0, "t": 26, "b": 0}, xaxis_tickangle=-35, showlegend=False, **_FRAME
    )
