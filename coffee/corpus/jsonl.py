"""JSON with one object a turn: JSON Lines, as the product writes it, or a list of such objects."""

import json
from typing import Any

import regex

from coffee.corpus.cells import cell_text
from coffee.corpus.limits import check_turns
from coffee.corpus.tables import Table
from coffee.errors import CoffeeError

Records = list[tuple[int, dict[str, Any]]]
"""Objects, each with the line on which it, or the list that holds it, starts."""

_START = regex.compile(r"""\s*(?:\[\s*)?\{\s*["}]""")
_VALUE = regex.compile(r"\S")
_MAX_KEYS = 500


def looks_like(text: str) -> bool:
    return _START.match(text) is not None


def records(text: str) -> Records:
    """The objects in JSON or JSON Lines, whichever the file's name claims."""
    decoder = json.JSONDecoder(strict=False)
    found: Records = []
    line, start, end = 1, 0, 0
    while following := _VALUE.search(text, end):
        line += text.count("\n", start, following.start())
        start = following.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"Line {error.lineno} is not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
            raise CoffeeError(f"{cause}; mend it, or export the file again.") from error
        except (RecursionError, ValueError) as error:
            raise CoffeeError(f"Line {line} holds JSON too deep or a number too long; export it again.") from error
        items = _unwrapped(value)
        if not all(isinstance(item, dict) for item in items):
            raise CoffeeError(
                f'The JSON at line {line} is not made of objects; give one such as {{"text": "Haan"}} for each turn.'
            )
        found.extend((line, item) for item in items)
        check_turns(len(found))
    return found


def table(found: Records) -> Table:
    """Keys are the header. Lists and objects, such as our predictions, are not columns."""
    keys = list({key: None for _, record in found for key, value in record.items() if _is_cell(value)})
    if not 0 < len(keys) <= _MAX_KEYS:
        raise CoffeeError(
            'The JSON holds neither turns nor dialogues; give objects with a "text" or with a list of "utterances".'
        )
    rows = [[cell_text(value) if _is_cell(value := record.get(key)) else "" for key in keys] for _, record in found]
    header = list(map(cell_text, keys))
    lines = [line for line, _ in found]
    if len(set(lines)) == len(lines):
        return Table("JSON Lines", [header, *rows], [0, *lines], unit="Line")
    return Table("JSON list of turns", [header, *rows], range(len(rows) + 1), unit="Object")


def _unwrapped(value: Any) -> list[Any]:
    """A list's items, also when it is the only thing in an object such as `{"data": [...]}`."""
    if isinstance(value, dict) and len(value) == 1:
        (inner,) = value.values()
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            return inner
    return value if isinstance(value, list) else [value]


def _is_cell(value: object) -> bool:
    return not isinstance(value, dict | list)
