"""Lines of cells as CSV or XLSX, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from coffee.corpus.delimited import FORMULA
from coffee.errors import CoffeeError

Lines = Iterable[Iterable[Any]]
"""The header, then the rows. A missing value is None."""

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_CELL = 32_767


def to_csv(lines: Lines) -> bytes:
    """With the byte order mark from which Excel knows UTF-8. `coffee.read` takes the guarding apostrophes off."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in line] for line in lines
    )
    return file.getvalue().replace("\0", "\ufffd").encode("utf-8-sig")


def to_xlsx(lines: Lines) -> bytes:
    """A control character, which a workbook cannot hold, becomes U+FFFD."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def stored(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > _LONGEST_CELL:
            raise CoffeeError(f"A text is longer than Excel's {_LONGEST_CELL:,} characters: export CSV instead.")
        text = _NOT_XML.sub("\ufffd", value)
        if not (FORMULA.match(text) or text.startswith("#")):  # "#N/A" would be stored as an error.
            return text or None
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.quotePrefix = "s", True
        return cell

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("COFFEE")
    sheet.freeze_panes = "A2"
    try:
        for line in lines:
            sheet.append([stored(value) for value in line])
    finally:
        book.save(file)  # Only saving removes the temporary file that holds the rows so far.
    return file.getvalue()
