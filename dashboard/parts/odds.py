"""Every emotion's probability, without and with commonsense, side by side. `odds.css` styles it."""

from pathlib import Path

import pandas as pd

from analysis.escaping import as_html
from analysis.palette import SYSTEM_NAMES, colour, icon
from coffee.emotions import EMOTIONS
from coffee.table import SYSTEMS, labels_of

STYLE = Path(__file__).with_name("odds.css")


def odds_html(row: pd.Series, before: pd.Series | None = None) -> str:
    """With `before`, each probability also shows by how many points it moved."""
    head = "".join(f'<th scope="col">{name}</th>' for name in SYSTEM_NAMES.values())
    lines = (
        f'<tr style="--emotion: {colour(label)}"><th scope="row" title="{as_html(EMOTIONS.get(label, ""))}">'
        f"{icon(label)} {as_html(label)}</th>{''.join(_cell(row, before, system, label) for system in SYSTEMS)}</tr>"
        for label in labels_of(row.to_frame().T)
    )
    return f'<table class="odds"><tr><td></td>{head}</tr>{"".join(lines)}</table>'


def _cell(row: pd.Series, before: pd.Series | None, system: str, label: str) -> str:
    share = row[f"{system}.{label}"]
    points = 0 if before is None else round(100 * (share - before[f"{system}.{label}"]))
    moved = f" <small>{'▲' if points > 0 else '▼'}{abs(points)}</small>" if points else ""
    kind = "best" if row[system] == label else ""
    return f'<td class="{kind}"><div style="--share: {share:.1%}">{share:.0%}{moved}</div></td>'
