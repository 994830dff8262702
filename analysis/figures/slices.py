"""Bars for groups of utterances. A bar's `customdata` is its group's place in the frame."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analysis.escaping import as_chart_text
from analysis.features import NONE
from analysis.palette import CLEAR, SYSTEM_COLOURS, SYSTEM_NAMES, colour, icon
from coffee.table import SYSTEMS

GREY = "#8A7B6C"
"""For lines that must show on light and on dark."""
_LONGEST_TICK = 16
_ROOM_FOR_SIZES = 12
_KEY_WORDS = 12


def systems_figure(scores: pd.DataFrame, group: str, measure: str, suffix: str = "") -> go.Figure:
    """Both systems with their intervals, from `slices.scores_by` or `mixing.errors_by_mixing`.

    `group` and `measure` title the axes, and `suffix` follows a system's name in the columns to draw.
    """
    bars = []
    for system in SYSTEMS:
        value, low, high = (scores[f"{system}{suffix}{end}"] for end in ("", "_low", "_high"))
        bars.append(
            _bars(scores.index, value, scores["n"]).update(
                name=SYSTEM_NAMES[system],
                marker={"color": SYSTEM_COLOURS[system], "pattern_shape": "/" * (system == "plain"), "pattern_size": 5},
                marker_opacity=0.55,  # Or the whisker would not show inside its bar.
                error_y=_whiskers(value, low, high),
            )
        )
    return _laid_out(bars, _ticks(scores.index, scores["n"]), group, measure).update_yaxes(range=[0, 1.03])


def measure_figure(values: pd.Series, sizes: pd.Series, emotions: bool, *interval: pd.Series) -> go.Figure:
    """One named measure for groups of these sizes, with any interval's two ends. `emotions` get colours and icons."""
    labels = [f"{label} {icon(label)}" if emotions and label != NONE else label for label in values.index]
    colours = [
        SYSTEM_COLOURS["plain"] if label == NONE else colour(label) if emotions else SYSTEM_COLOURS["coffee"]
        for label in values.index
    ]
    bars = _bars(values.index, values, sizes).update(marker_color=colours)
    if interval:
        bars.update(error_y=_whiskers(values, *interval), marker_opacity=0.55)
    figure = _laid_out([bars], _ticks(labels, sizes), str(values.index.name), str(values.name))
    return figure.update_yaxes(rangemode="normal" if (values < 0).any() else "nonnegative")


def key_words_figure(words: pd.DataFrame, names: tuple[str, str]) -> go.Figure:
    """From `keyness.keyness`: the most typical words of each of the two named groups."""
    numbered = words.assign(place=range(len(words)))
    sides = numbered[numbered["log_ratio"] > 0].head(_KEY_WORDS), numbered[numbered["log_ratio"] < 0].tail(_KEY_WORDS)
    bars, start = [], 0
    for side, name, count, shade in zip(sides, names, ("count", "reference_count"), ("coffee", "plain"), strict=True):
        bars.append(
            _bars(side.index, side["log_ratio"], side[count]).update(
                x=list(range(start, start + len(side))),
                customdata=[[place] for place in side["place"].tolist()],
                name=_short(name, 50),
                marker_color=SYSTEM_COLOURS[shade],
            )
        )
        start += len(side)
    ticks = [_short(word) for side in sides for word in side.index]
    return _laid_out(bars, ticks, "", "Log ratio").update_layout(barmode="relative", showlegend=True)


def _bars(labels: pd.Index, values: pd.Series, sizes: pd.Series) -> go.Bar:
    places = list(range(len(labels)))
    return go.Bar(
        x=places,
        y=values.tolist(),
        customdata=[[place] for place in places],
        hovertext=[
            f"{_short(label, 80)}: {value:.2f} (n = {n:,})"
            for label, value, n in zip(labels, values, sizes, strict=True)
        ],
        hoverinfo="text",
    )


def _whiskers(value: pd.Series, low: pd.Series, high: pd.Series) -> dict[str, Any]:
    """As arrays, since a list's missing values are drawn as intervals of no width."""
    lengths = {"array": (high - value).to_numpy(float), "arrayminus": (value - low).to_numpy(float)}
    return {"color": GREY, "thickness": 2, "width": 4, **lengths}


def _short(label: str, longest: int = _LONGEST_TICK) -> str:
    return as_chart_text(label if len(label) <= longest else label[: longest - 1] + "…")


def _ticks(labels: Sequence[str] | pd.Index, sizes: Iterable[int]) -> list[str]:
    form = "{}<br>n = {:,}" if len(labels) <= _ROOM_FOR_SIZES else "{} ({:,})"
    return [form.format(_short(label), n) for label, n in zip(labels, sizes, strict=True)]


def _laid_out(bars: list[go.Bar], ticks: list[str], group: str, measure: str) -> go.Figure:
    spare = max(5 - len(ticks), 0) / 2  # Or a lone bar would be as wide as the page.
    axis = {"fixedrange": True, "automargin": True}
    places = {"tickvals": list(range(len(ticks))), "ticktext": ticks, "range": [-0.5 - spare, len(ticks) - 0.5 + spare]}
    return go.Figure(bars).update_layout(
        height=285,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        xaxis={"title": {"text": as_chart_text(group), "standoff": 22}, **places, **axis},
        yaxis={"title": measure, **axis},
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
    )
