"""Maps of utterances, and of sentences in three forms. Groups differ in shape as well as in colour."""

from itertools import cycle
from textwrap import shorten, wrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from analysis.embeddings import OTHERS
from analysis.embeddings_pca import Projection
from analysis.embeddings_triples import FORMS, STAGES
from analysis.escaping import as_chart_text
from analysis.palette import CLEAR, OUTCOME_COLOURS, SPARE_COLOURS, colour, icon
from coffee.emotions import EMOTIONS

_GREY = colour("neutral")
# The eight shapes that 3D has too. Neutral, the commonest emotion, gets the lightest.
_SHAPES = ("circle-open", "x", "diamond", "square", "diamond-open", "circle", "square-open", "cross")
_EMOTION_SHAPES = dict(zip(sorted(EMOTIONS, key=lambda name: name != "neutral"), _SHAPES, strict=True))
_VERDICTS = {"right": (OUTCOME_COLOURS["fixed"], "circle-open"), "wrong": (OUTCOME_COLOURS["broke"], "x")}
_FORM_SHAPES = dict(zip(FORMS, ("circle", "square", "diamond"), strict=True))
_HOVER_WIDTH = 60
_AXIS = {"showgrid": False, "zeroline": False, "showticklabels": False}
_PAPER = {"paper_bgcolor": CLEAR, "plot_bgcolor": "rgba(140,120,100,0.07)"}


def map_figure(points: pd.DataFrame, projection: Projection, colouring: str) -> go.Figure:
    """From `map_points`. A point's `customdata` is its row's number. The axes span the whole corpus."""
    solid = len(projection.axes) == 3
    size = float(np.interp(len(points), [300, 4000], [8, 4]))
    figure = go.Figure()
    # The unnamed speakers are drawn first, so that they lie behind the named.
    for number, (group, rows) in enumerate(sorted(points.groupby("group"), key=lambda pair: pair[0] != OTHERS)):
        name, tint, shape = _look(str(group), number, colouring)
        marker = {"color": tint, "symbol": shape, "size": size, "opacity": 0.85}
        if solid:  # Plotly draws 3D markers far larger, and its x largest of all.
            marker["size"] = size * (0.3 if shape == "x" else 0.6)
        trace = (go.Scatter3d if solid else go.Scatter)(
            {axis: rows[axis].tolist() for axis in "xyz" if axis in rows},
            customdata=[[at] for at in rows.index],
            name=f"{name} ({len(rows):,})",
            mode="markers",
            marker=marker,
            hovertext=[f"<b>{name}</b><br>{_hover(text)}" for text in rows["text"]],
            hoverinfo="text",
        )
        figure.add_trace(trace)
    low, high = np.nanmin(projection.coordinates, axis=0), np.nanmax(projection.coordinates, axis=0)
    margin = 0.05 * (high - low) + 1e-6
    axes = {
        f"{axis}axis": {"title": {"text": title, "font": {"size": 12}}, "range": span, "showticklabels": False}
        for axis, title, span in zip("xyz", projection.axes, np.c_[low - margin, high + margin].tolist(), strict=False)
    }
    if solid:
        figure.update_scenes({name: {"gridcolor": "rgba(140,120,100,0.4)", "zeroline": False} for name in axes})
        figure.update_scenes(axes, aspectmode="cube", camera={"eye": {"x": 1.4, "y": 1.4, "z": 0.6}, "center_z": -0.15})
    else:
        figure.update_layout(axes, dragmode="lasso").update_xaxes(_AXIS).update_yaxes(_AXIS)
    return figure.update_layout(
        height=410,
        margin={"l": 0, "r": 0, "t": 26, "b": 0},
        showlegend=True,
        legend={"itemsizing": "constant", "y": 0.5},
        hovermode="closest",
        **_PAPER,
    )


def triples_figure(points: pd.DataFrame) -> go.Figure:
    """From `triple_points`: a numbered triangle a sentence, and a panel a stage."""
    figure = make_subplots(1, 2, subplot_titles=STAGES, horizontal_spacing=0.03)
    for column, stage in enumerate(STAGES, 1):
        sentences = points[points["stage"] == stage].groupby("sentence")
        for (sentence, rows), tint in zip(sentences, cycle(EMOTIONS), strict=False):
            closed = rows.iloc[[0, 1, 2, 0]]
            triangle = go.Scatter(
                x=closed["x"].tolist(),
                y=closed["y"].tolist(),
                mode="lines+markers+text",
                text=[str(sentence), "", "", ""],
                textposition="top center",
                textfont={"size": 14, "weight": 700},
                line={"color": colour(tint), "width": 1.5},
                marker={"symbol": closed["form"].map(_FORM_SHAPES).tolist(), "size": 11},
                hovertext=closed["text"].map(_hover).tolist(),
                hoverinfo="text",
                name=f"{sentence}. {as_chart_text(shorten(rows['text'].iloc[0], 30, placeholder='…'))}",
                legendgroup=str(sentence),
                showlegend=column == 1,
            )
            figure.add_trace(triangle, 1, column)
    for form, shape in _FORM_SHAPES.items():
        figure.add_scatter(
            x=[None], y=[None], name=form, mode="markers", marker={"symbol": shape, "color": _GREY, "size": 11}
        )
    reach = 1.25 * points[["x", "y"]].abs().max() + 1e-6
    figure.update_xaxes(_AXIS, range=[-reach["x"], reach["x"]]).update_yaxes(_AXIS, range=[-reach["y"], reach["y"]])
    return figure.update_annotations(font_size=14, yshift=6).update_layout(
        height=290,
        margin={"l": 8, "r": 8, "t": 34, "b": 8},
        legend={"y": 0.5, "tracegroupgap": 0},
        **_PAPER,
    )


def _look(group: str, number: int, colouring: str) -> tuple[str, str, str]:
    """A group's name in the legend, its colour and its shape."""
    name, shape = as_chart_text(group[:24]), _SHAPES[number % len(_SHAPES)]
    if colouring == "error":
        return name, *_VERDICTS.get(group, (_GREY, "diamond"))
    if group == OTHERS:
        return name, _GREY, shape
    if colouring == "speaker":
        return name, SPARE_COLOURS[number % len(SPARE_COLOURS)], shape
    return f"{icon(group)} {name}", colour(group), _EMOTION_SHAPES.get(group, shape)


def _hover(text: str) -> str:
    if len(text) <= _HOVER_WIDTH:  # Wrapping every point's text would take most of a map's time.
        return as_chart_text(" ".join(text.split()))
    return "<br>".join(map(as_chart_text, wrap(text[: 4 * _HOVER_WIDTH], _HOVER_WIDTH, max_lines=3, placeholder="…")))
