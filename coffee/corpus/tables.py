"""From rows of cells to dialogues, whether they came from CSV, a workbook or JSON Lines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from coffee.corpus.columns import ROLES, AmbiguousTable, Columns, Header, choose_roles, find_header, listed
from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.labels import Labels, gold
from coffee.corpus.limits import check_turns
from coffee.errors import CoffeeError

_PREDICTED = regex.compile(r"(?:plain|coffee|llm|[xo](?:Want|React|Effect|Attr|Intent|Need))(?:\..+)?|cut")
_WORKINGS = regex.compile(r"words|starts|languages|standards|glosses|topics|lambda_[kv]|gate|attention")
_WHOLE_NUMBER = regex.compile(r"(\d{1,18})(?:\.0)?")


@dataclass(frozen=True, slots=True)
class Table:
    form: str
    rows: Sequence[Sequence[str]]
    """Those that are not empty: at least one."""
    numbers: Sequence[int]
    """Where the user will find each row."""
    unit: str = "Row"
    sheet: str = ""
    width_matters: bool = False
    """Whether a row longer than the header means that a separator inside a cell was not quoted."""


@dataclass(frozen=True, slots=True)
class Layout:
    """What a page needs to offer a choice of sheet and columns."""

    sheets: tuple[str, ...]
    """Empty unless the file is a workbook."""
    sheet: str | None
    """The sheet that the headers are from."""
    headers: tuple[str, ...]
    roles: Mapping[str, str]
    """Role to header, for the roles that are beyond doubt."""


class _Row(NamedTuple):
    dialogue: str
    position: int | None
    turn: Turn


def describe(tables: Sequence[Table], sheet: str | None, columns: Columns) -> Layout:
    table = _likely_sheets(tables, sheet, columns)[0]
    header = find_header(table.rows, columns)
    return Layout(tuple(t.sheet for t in tables if t.sheet), table.sheet or None, header.names, header.roles())


def parse(tables: Sequence[Table], name: str, labels: Labels, sheet: str | None, columns: Columns) -> Corpus:
    table, *others = likely = _likely_sheets(tables, sheet, columns)
    if others:
        sheets = [t.sheet for t in likely]
        message = f"The sheets {listed(sheets)} could each hold the dialogues; choose one with --sheet NAME."
        raise AmbiguousTable(message, "sheet", sheets)
    header = find_header(table.rows, columns)
    roles = choose_roles(header, columns)
    body = list(zip(table.numbers, table.rows, strict=True))[header.position + 1 :]
    heading = table.rows[header.position] if header.position >= 0 else None
    filled = [(number, cells) for number, cells in body if cells != heading]
    rows = list(_rows(table, filled, header, roles, labels))
    left_out = {
        "rows above the header": max(header.position, 0),
        "repeated headers": len(body) - len(filled),
        "rows with no text": len(filled) - len(rows),
    }
    groups = _by_id(rows) if "dialogue" in roles else _by_restart(rows)
    dialogues = tuple(Dialogue(key, _in_order(group)) for key, group in groups.items())
    return Corpus(name, dialogues, table.form, left_out)


def _likely_sheets(tables: Sequence[Table], sheet: str | None, columns: Columns) -> Sequence[Table]:
    sheets = [table.sheet for table in tables if table.sheet]
    if sheet is None:
        return [table for table in tables if find_header(table.rows, columns).candidates["text"]] or tables
    if not sheets:
        raise CoffeeError("Only an Excel workbook has sheets; leave out --sheet.")
    if named := [table for table in tables if table.sheet.strip().lower() == sheet.strip().lower()]:
        return [table for table in named if table.sheet == sheet] or named
    message = f'No filled sheet is called "{sheet}"; choose one of {listed(sheets)} with --sheet NAME.'
    raise AmbiguousTable(message, "sheet", sheets)


def _rows(
    table: Table, body: Sequence[tuple[int, Sequence[str]]], header: Header, roles: Mapping[str, int], labels: Labels
) -> Iterator[_Row]:
    further = _further_columns(header.names, roles)
    dialogue, count = "", 0
    for number, cells in body:
        place = f"{table.unit} {number}"
        if table.width_matters and "".join(cells[len(header.names) :]).strip():
            raise CoffeeError(
                f"{place} has more cells than the header; put double quotes around text that holds the separator."
            )
        cell = {role: cells[index] for role, index in roles.items() if index < len(cells)}
        # People write an id once, or merge its cells, and mean it for the rows below.
        dialogue = cell.get("dialogue", "").strip() or dialogue
        dialogue = whole[1] if (whole := _WHOLE_NUMBER.fullmatch(dialogue)) else dialogue
        if not cell.get("text", "").strip():
            continue
        check_turns(count := count + 1)
        extras = {further[index]: text.strip() for index, text in enumerate(cells) if index in further and text.strip()}
        turn = Turn(cell.get("speaker", "").strip(), cell["text"], gold(cell.get("gold", ""), labels, place), extras)
        position = _WHOLE_NUMBER.fullmatch(cell.get("turn", "").strip())
        yield _Row(dialogue, int(position[1]) if position else None, turn)


def _further_columns(names: Sequence[str], roles: Mapping[str, int]) -> dict[int, str]:
    """The user's own columns. Predictions in our output are not among them: they would go stale."""
    further = {index: name for index, name in enumerate(names) if index not in roles.values()}
    if not set(ROLES) <= set(names):
        return further
    return {
        index: name.removeprefix("user.")
        for index, name in further.items()
        if not _PREDICTED.fullmatch(name) and not ("plain" in names and _WORKINGS.fullmatch(name))
    }


def _by_id(rows: Sequence[_Row]) -> dict[str, list[_Row]]:
    groups: dict[str, list[_Row]] = {}
    for row in rows:
        groups.setdefault(row.dialogue or "unnamed", []).append(row)
    return groups


def _by_restart(rows: Sequence[_Row]) -> dict[str, list[_Row]]:
    """Without ids, a dialogue ends where the turn numbers start again."""
    groups: list[list[_Row]] = []
    for row in rows:
        if not groups or (row.position in (0, 1) and groups[-1][0].position == row.position != groups[-1][-1].position):
            groups.append([])
        groups[-1].append(row)
    return {str(index): group for index, group in enumerate(groups)}


def _in_order(rows: list[_Row]) -> tuple[Turn, ...]:
    """By turn number if every row has its own, which undoes sorting by speaker or label; otherwise as in the file."""
    numbered = {row.position: row.turn for row in rows if row.position is not None}
    if len(numbered) == len(rows):
        return tuple(numbered[position] for position in sorted(numbered))
    return tuple(row.turn for row in rows)
