"""`coffee report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from coffee.model.card import Card
from coffee.paths import SHIPPED_MODEL
from coffee_cli.console import choose_format, emit, remark
from coffee_cli.options import Columns, File, Format, ModelFolder, Sheet
from coffee_cli.predicting import predictions, read_for


def report(
    file: File,
    out: Annotated[Path, Option("--out", "-o", metavar="OUT.html", dir_okay=False, help="The page to write.")],
    model: ModelFolder = SHIPPED_MODEL,
    sheet: Sheet = None,
    columns: Columns = None,
) -> None:
    """Write the error analysis as one page that opens offline, with your notes and corrections."""
    from analysis import notes
    from analysis.report import report as as_page

    choose_format(Format.table, out, file)
    corpus = read_for(model, file, sheet, columns)
    table = notes.attach(notes.apply_corrections(predictions(corpus, model)))
    name = "Shipped model" if model == SHIPPED_MODEL else model.resolve().name
    emit(as_page(table, corpus, Card.read(model), name), out)
    remark(f"Wrote {out}.")
