"""Excel workbooks."""

import io
from collections.abc import Iterable
from datetime import date, datetime, time
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from coffee.corpus.cells import cell_text
from coffee.corpus.columns import HEADER_WITHIN
from coffee.corpus.limits import check_turns
from coffee.corpus.tables import Table
from coffee.errors import CoffeeError


def tables(data: bytes) -> list[Table]:
    """Every visible sheet that holds anything. Formulas give their saved results."""
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = {
                sheet.name: _rows(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
                for sheet in book.sheets_metadata
                if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            }
    except (CalamineError, OSError) as error:
        if "Cell limit" in str(error):
            raise CoffeeError("A sheet has a filled cell far from its table; copy the table to a new file.") from error
        raise CoffeeError("The workbook is damaged; open it in Excel and save it again as .xlsx.") from error
    if not any(sheets.values()):
        raise CoffeeError("The workbook has only empty sheets; give one with a row for each utterance.")
    return [
        Table(f'Excel workbook, sheet "{title}"', list(rows.values()), list(rows), sheet=title)
        for title, rows in sheets.items()
        if rows
    ]


def _rows(sheet: CalamineSheet) -> dict[int, list[str]]:
    """By the number that Excel shows. The library leaves out empty columns on the left, but not empty rows above."""
    margin = [""] * (sheet.start or (0, 0))[1]
    rows = {}
    lines: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(lines, 1):
        if values.count("") < len(values) and (cells := _cells(values)):
            rows[number] = margin + cells
            check_turns(len(rows) - HEADER_WITHIN)
    return rows


def _shown(value: object) -> object:
    """A day keeps its midnight, as in format version 1: users' stored LLM runs and filters hang on that text."""
    if type(value) is date:
        return datetime.combine(value, time())
    return value.value if isinstance(value, CellError) else value


def _cells(values: Iterable[object]) -> list[str]:
    cells = [cell_text(_shown(value)).replace("\r\n", "\n") for value in values]
    while cells and not cells[-1].strip():
        cells.pop()
    return cells
