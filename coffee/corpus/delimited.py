"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from coffee.corpus.columns import HEADER_WITHIN, Columns, Header, find_header
from coffee.corpus.limits import MAX_BYTES, check_turns
from coffee.corpus.tables import Table
from coffee.errors import CoffeeError

# Tab comes first so that a table of one column keeps the commas in its text.
_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
_HEAD_LENGTH = 100_000

FORMULA = re.compile(r"'*\s*[=+\-@]")
"""How a cell begins if our CSV guards it with an apostrophe. Text that looks guarded already gets one more."""

csv.field_size_limit(MAX_BYTES)


def looks_like(text: str) -> bool:
    """Whether text with no telling file name is a table, such as Excel's "Unicode text" or cells pasted from it."""
    separator, head, header = _best_separator(text, {})
    if len(header.names) < 2 or ":" in header.names[0]:
        return False
    roles = header.roles()
    if separator == "\t":
        return bool(roles) or (len(head) > 1 and all(len(row) == len(header.names) and row[0] for row in head))
    return len(roles) >= 2 or ("text" in roles and header.position == 0 and header.names[0].lower() == "text")


def table(text: str, columns: Columns) -> Table:
    separator, head, header = _best_separator(text, columns)
    padded = len(header.names) > 1 and all(cell.startswith(" ") for cell in head[header.position][1:])
    try:
        rows = dict(_filled_rows(text, separator, strict=True, skipinitialspace=padded))
    except csv.Error as error:
        if separator != "\t":
            raise CoffeeError(
                f"Row {error} has a double quote out of place; quote the whole cell, and double each quote inside it."
            ) from error
        # Tab-separated files that were not saved by a spreadsheet use quotes only as speech marks.
        rows = dict(_filled_rows(text, separator, quoting=csv.QUOTE_NONE))
    if not rows:
        raise CoffeeError("The table has only empty cells; give one with a row for each utterance.")
    form = f"table separated by {_SEPARATORS[separator]}" if len(header.names) > 1 else "table of one column"
    return Table(form, list(rows.values()), list(rows), width_matters=True)


def _best_separator(text: str, columns: Columns) -> tuple[str, list[list[str]], Header]:
    """The separator under which a header names most roles or, failing that, most rows are as wide as the header."""
    trials = []
    for separator in _SEPARATORS:
        rows = _filled_rows(text[:_HEAD_LENGTH], separator)
        head = [row for _, row in islice(rows, HEADER_WITHIN)] or [[""]]
        header = find_header(head, columns)
        named = 0 if header.position < 0 else sum(map(bool, header.candidates.values()))
        regular = sum(len(row) == len(header.names) > 1 for row in head)
        trials.append(((named, regular), (separator, head, header)))
    return max(trials, key=lambda trial: trial[0])[1]


def _filled_rows(text: str, separator: str, **dialect: Any) -> Iterator[tuple[int, list[str]]]:
    """Rows, numbered as in a spreadsheet, without the apostrophe that keeps it from reading text as a formula."""
    number = filled = 0
    try:
        for number, row in enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator, **dialect), 1):
            if "".join(row).strip():
                check_turns((filled := filled + 1) - HEADER_WITHIN)
                yield number, [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in row]
    except csv.Error as error:
        raise csv.Error(number + 1) from error
