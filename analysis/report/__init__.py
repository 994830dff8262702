"""The error analysis as one HTML file, which opens offline and asks no server for anything."""

from base64 import b64encode
from functools import partial
from hashlib import sha256
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from analysis import readable
from analysis.card import CARD_STYLE, card_html, earlier_turns, emotion_chip, legend_html
from analysis.caveats import caveats
from analysis.features import ensure_features
from analysis.filter import EVERYTHING, Filter
from analysis.report.sections import sections
from coffee.corpus import Corpus
from coffee.errors import CoffeeError
from coffee.model.card import Card

_HERE = Path(__file__).parent
_EARLIER_TURNS = 2


def report(table: pd.DataFrame, corpus: Corpus, card: Card, model: str, where: Filter = EVERYTHING) -> bytes:
    """Of the rows of the corpus's whole table that pass the filter. Notes show if they are attached to the table."""
    table = ensure_features(table)
    rows = where.apply(table)
    if rows.empty:
        raise CoffeeError("No utterance passes the filter, so there is nothing to report: loosen it.")
    script = get_plotlyjs() + "\n" + (_HERE / "draw.js").read_text(encoding="utf-8")
    templates = Environment(loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined)
    templates.filters |= {
        "table": _table,
        "figure": _figure,
        "emotion": emotion_chip,
        "card": partial(_card, table),
        "counted": readable.counted,
    }
    page = templates.get_template("page.html").render(
        sections(table, rows, where),
        corpus=corpus.name,
        model=model,
        where=where,
        caveats=caveats(corpus, card),
        legend=legend_html(),
        style="".join(path.read_text(encoding="utf-8") for path in (CARD_STYLE, _HERE / "page.css")),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")


def _card(table: pd.DataFrame, number: int) -> str:
    return card_html(table.iloc[number], earlier_turns(table, number, _EARLIER_TURNS))


def _table(frame: pd.DataFrame) -> str:
    name = str(frame.index.name or "")
    columns = frame.reset_index(names=name[0].upper() + name[1:]) if name else frame
    return columns.to_html(index=False, border=0, na_rep="–", float_format="{:z.2f}".format)


def _figure(drawing: go.Figure) -> str:
    """Inside the dashboard, plotly's default template has colours that only Streamlit can resolve."""
    drawing.layout.template = "plotly_white"
    return str(drawing.to_json())
