"""Lines of cells as CSV or XLSX, in which text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable
from typing import Any

from coffee.corpus.delimited import FORMULA
from coffee.errors import CoffeeError

Lines = Iterable[Iterable[Any]]
"""The header, then the rows. A missing value is None."""

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_csv(lines: Lines) -> bytes:
    """With the byte order mark from which Excel knows UTF-8. `coffee.read` takes the guarding apostrophes off."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in line] for line in lines
    )
    return file.getvalue().replace("\0", "\ufffd").encode("utf-8-sig")


def to_xlsx(lines: Lines) -> bytes:
    """A control character, which a workbook cannot hold, becomes U+FFFD."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True}) as book:
        sheet, guarded = book.add_worksheet("COFFEE"), book.add_format({"quote_prefix": True})
        sheet.freeze_panes(1, 0)

        def write(row: int, column: int, value: Any) -> int:
            """Not 0 if the cell was cut or left out. The library's own `write` would make formulas and links."""
            if isinstance(value, bool):
                return sheet.write_boolean(row, column, value)
            if isinstance(value, int | float) and math.isfinite(value):
                return sheet.write_number(row, column, value)
            text = _NOT_XML.sub("\ufffd", str(value))
            return sheet.write_string(row, column, text, guarded if FORMULA.match(text) or text[0] == "#" else None)

        for row, line in enumerate(lines):
            if any(write(row, column, value) for column, value in enumerate(line) if value not in (None, "")):
                raise CoffeeError(
                    "Excel holds only 32,767 characters a cell and 1,048,576 rows a sheet: export CSV instead."
                )
    return file.getvalue()
