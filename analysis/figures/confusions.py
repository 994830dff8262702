"""Confusion matrices, and F1 by emotion. Each point's `customdata` is what a click on it means."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray
from plotly.subplots import make_subplots

from analysis.escaping import as_chart_text
from analysis.palette import CLEAR, OUTCOME_COLOURS, SYSTEM_COLOURS, SYSTEM_NAMES, icon
from analysis.stored import Summary
from coffee.table import SYSTEMS

DIFFERENCE = "difference"
PANELS = SYSTEM_NAMES | {DIFFERENCE: "Difference"}

_CELL_HEIGHT = 29
# See-through, so that the theme's own text colour reads on every cell in light and dark.
_EMPTY = "rgba(140,120,100,0.07)"


def matrices_figure(summary: Summary, rates: bool = False, marked: tuple[str, str, str] | None = None) -> go.Figure:
    """Without commonsense, with it, and the difference. `marked` is a (panel, gold, predicted) to frame.

    A cell's `customdata` is its panel's number, its row and its column.
    """
    labels = summary.labels
    counts = {system: summary.matrices[system].to_numpy() for system in SYSTEMS}
    counts[DIFFERENCE] = counts["coffee"] - counts["plain"]
    support = counts["plain"].sum(axis=1, keepdims=True).clip(1)
    figure = make_subplots(1, 3, shared_yaxes=True, horizontal_spacing=0.025, subplot_titles=list(PANELS.values()))
    for number, panel in enumerate(PANELS):
        shares = counts[panel] / support
        figure.add_trace(_shading(panel, shares), 1, number + 1)
        figure.add_trace(_cells(number, labels, counts[panel], shares, rates), 1, number + 1)
    if marked:
        panel, gold, predicted = marked
        _frame(figure, list(PANELS).index(panel), labels.index(gold), labels.index(predicted))
    figure.update_annotations(font_size=14)
    return _with_axes(figure, labels, labels).update_layout(xaxis2_title={"text": "Predicted", "standoff": 2})


def matrix_figure(matrix: pd.DataFrame, marked: tuple[str, str]) -> go.Figure:
    """One matrix from `scores.confusion_matrix`, drawn like those, with a (gold, predicted) cell framed."""
    labels, answers, counts = list(matrix.index), list(matrix.columns), matrix.to_numpy()
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    figure = make_subplots().add_traces([_shading("plain", shares), _cells(0, answers, counts, shares, False)])
    _frame(figure, 0, labels.index(marked[0]), answers.index(marked[1]))
    return _with_axes(figure, labels, answers).update_layout(xaxis_title={"text": "Predicted", "standoff": 2})


def _frame(figure: go.Figure, panel: int, y: int, x: int) -> None:
    frame = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5, "line": {"color": "#3F8FD2", "width": 3}}
    figure.add_shape(type="rect", row=1, col=panel + 1, **frame)


def _with_axes(figure: go.Figure, labels: list[str], answers: list[str]) -> go.Figure:
    size, width = len(labels), len(answers)
    axis = {"tickvals": list(range(width)), "showgrid": False, "zeroline": False, "fixedrange": True, "ticks": ""}
    figure.update_xaxes(range=[-0.56, width - 0.44], ticktext=list(map(as_chart_text, answers)), tickangle=-40, **axis)
    figure.update_yaxes(range=[size - 0.44, -0.56], ticktext=[_named(label) for label in labels], **axis)
    return figure.update_layout(
        height=_CELL_HEIGHT * size + 80,
        margin={"l": 0, "r": 0, "t": 26, "b": 0, "pad": 2},
        yaxis_title={"text": "Gold", "standoff": 6},
        showlegend=False,
        hovermode="closest",
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
    )


def f1_figure(scores: pd.DataFrame) -> go.Figure:
    """From `Summary.per_emotion`. A bar's `customdata` is its label's place."""
    places = list(range(len(scores)))
    bars = [
        go.Bar(
            x=places,
            y=scores[f"{system}.f1"].tolist(),
            customdata=[[place] for place in places],
            name=SYSTEM_NAMES[system],
            marker={"color": SYSTEM_COLOURS[system], "pattern": {"shape": "/" if system == "plain" else "", "size": 5}},
            texttemplate="%{y:.2f}",
            textposition="outside",
            cliponaxis=False,
            hovertemplate="F1 %{y:.3f}",
        )
        for system in SYSTEMS
    ]
    ticks = [f"{_named(label)}<br>n = {n:,}" for label, n in zip(scores.index, scores["support"], strict=True)]
    return go.Figure(bars).update_layout(
        height=280,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        xaxis={"tickvals": places, "ticktext": ticks, "fixedrange": True},
        yaxis={"title": "F1", "range": [0, 1], "fixedrange": True},
        legend={"orientation": "h", "x": 0, "y": 1.08, "yanchor": "bottom"},
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
    )


def _named(label: str) -> str:
    return f"{as_chart_text(label)} {icon(label)}"


def _tint(colour: str) -> str:
    return f"rgba({','.join(str(part) for part in bytes.fromhex(colour[1:]))},0.65)"


def _shading(panel: str, shares: NDArray[np.float64]) -> go.Heatmap:
    """By share of the gold row even when counts are shown, or the commonest emotion would take all the colour."""
    common = {"xgap": 2, "ygap": 2, "showscale": False, "hoverinfo": "skip"}
    if panel != DIFFERENCE:
        scale = [[0, _EMPTY], [1, _tint(SYSTEM_COLOURS["coffee"])]]
        return go.Heatmap(z=np.sqrt(shares), zmin=0, zmax=1, colorscale=scale, **common)
    gain = shares * (2 * np.eye(len(shares)) - 1)  # More on the diagonal is a gain, and so is less off it.
    reach = max(float(np.abs(gain).max()), 0.05)
    scale = [[0, _tint(OUTCOME_COLOURS["broke"])], [0.5, _EMPTY], [1, _tint(OUTCOME_COLOURS["fixed"])]]
    return go.Heatmap(z=gain, zmin=-reach, zmax=reach, colorscale=scale, **common)


def _cells(
    number: int, labels: list[str], counts: NDArray[np.int64], shares: NDArray[np.float64], rates: bool
) -> go.Scatter:
    """The numbers, on invisible markers: a heatmap itself reports no clicks."""
    sign = "+" if list(PANELS)[number] == DIFFERENCE else ""
    cells = list(np.ndindex(counts.shape))
    shown = [f"{100 * shares[cell]:{sign}.0f}" if rates else _short(int(counts[cell]), sign) for cell in cells]
    return go.Scatter(
        x=[column for _, column in cells],
        y=[row for row, _ in cells],
        customdata=[[number, *cell] for cell in cells],
        mode="markers+text",
        marker={"symbol": "square", "size": _CELL_HEIGHT, "color": CLEAR},
        text=[text.replace("-", "−") if counts[cell] else "" for cell, text in zip(cells, shown, strict=True)],
        textfont={"size": 12},
        hovertext=[
            f"Gold {as_chart_text(labels[row])}, predicted {as_chart_text(labels[column])}<br>"
            f"{counts[row, column]:{sign},} ({shares[row, column]:{sign}.1%} of the row)"
            for row, column in cells
        ],
        hoverinfo="text",
    )


def _short(count: int, sign: str) -> str:
    """A cell has room for four characters."""
    return f"{count / 1000:{sign}.0f}k" if abs(count) >= 10_000 else f"{count:{sign}d}"
