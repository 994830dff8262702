"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterable
from contextlib import closing

from coffee.corpus.cells import cell_text
from coffee.corpus.columns import HEADER_WITHIN
from coffee.corpus.limits import check_turns
from coffee.corpus.tables import Table
from coffee.errors import CoffeeError


def tables(data: bytes) -> list[Table]:
    """Every visible sheet that holds anything. Formulas give their saved results."""
    try:
        _refuse_long_sheets(data)
        sheets = _sheets(data)
    except CoffeeError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile, XML or its own descriptors raise
        raise CoffeeError("The workbook is damaged; open it in Excel and save it again as .xlsx.") from error
    if not any(sheets.values()):
        raise CoffeeError("The workbook has only empty sheets; give one with a row for each utterance.")
    return [
        Table(f'Excel workbook, sheet "{title}"', list(rows.values()), list(rows), sheet=title)
        for title, rows in sheets.items()
        if rows
    ]


def _refuse_long_sheets(data: bytes) -> None:
    """Counting the rows that end in a value takes a moment; parsing too many takes many seconds."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                xml = archive.read(member)
                check_turns(xml.count(b"</v></c></row>") + xml.count(b"</is></c></row>") - HEADER_WITHIN)


def _sheets(data: bytes) -> dict[str, dict[int, list[str]]]:
    import openpyxl

    sheets = {}
    # The warnings are about styles and drop-down lists, which do not matter here.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some programs store a wrong size, and rows beyond it would be lost
                rows = enumerate(map(_cells, sheet.iter_rows(values_only=True)), 1)
                sheets[sheet.title] = {number: cells for number, cells in rows if cells}
    return sheets


def _cells(values: Iterable[object]) -> list[str]:
    cells = [cell_text(value).replace("_x000D_", "") for value in values]
    while cells and not cells[-1].strip():
        cells.pop()
    return cells
