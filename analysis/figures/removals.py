"""What each word and earlier turn adds to an answer."""

import pandas as pd
import plotly.graph_objects as go

from analysis.escaping import as_chart_text
from analysis.palette import CLEAR, SYSTEM_COLOURS, SYSTEM_NAMES
from coffee.table import SYSTEMS

_BARS = 10
_LONGEST = 22


def removals_figure(effects: pd.DataFrame) -> go.Figure:
    """The strongest rows of `analysis.explain.removals`, either way, with the most supportive on top."""
    strongest = effects[list(SYSTEMS)].abs().max(axis="columns").nlargest(_BARS).index
    shown = effects.loc[strongest].sort_values("coffee", ascending=False)
    places = list(range(len(shown)))
    names = [
        (f"<i>{place} back:</i> " if kind == "turn" else "")
        + as_chart_text(text[:_LONGEST] + "…" * (len(text) > _LONGEST))
        for kind, place, text in zip(shown["kind"], shown["place"], shown["text"], strict=True)
    ]
    bars = [
        go.Bar(
            x=(100 * shown[system]).tolist(),
            y=places,
            orientation="h",
            name=f"{SYSTEM_NAMES[system]}: {as_chart_text(shown[f'{system}.label'].iloc[0])}",
            marker={"color": SYSTEM_COLOURS[system], "pattern": {"shape": "/" if system == "plain" else "", "size": 5}},
            hovertemplate="%{x:+.1f} points<extra></extra>",
        )
        for system in SYSTEMS
    ]
    return go.Figure(bars).update_layout(
        height=26 * len(shown) + 100,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        xaxis={"title": "Points that it adds to the answer's probability", "fixedrange": True, "zeroline": True},
        yaxis={"tickvals": places, "ticktext": names, "autorange": "reversed", "fixedrange": True},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
    )
