"""Utterances as the objects of JSON Lines, and those objects as a file that `coffee.read` reads again."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, Literal

from analysis.export.sheets import to_csv, to_xlsx
from coffee.corpus import Corpus

Row = dict[str, Any]
Format = Literal["csv", "xlsx", "jsonl"]

READ_FIELDS = ("dialogue", "turn", "speaker", "text", "gold")


def read_rows(corpus: Corpus) -> Iterator[Row]:
    """`READ_FIELDS`, and `user.NAME` for each further column that the turn has a value in."""
    for dialogue in corpus.dialogues:
        for number, turn in enumerate(dialogue.turns):
            row = dict(zip(READ_FIELDS, (dialogue.id, number, turn.speaker, turn.text, turn.gold), strict=True))
            yield row | {f"user.{name}": value for name, value in turn.extras.items()}


def encode(rows: Iterable[Row], form: Format) -> bytes:
    """In a spreadsheet, an object such as `plain` becomes a column for its label, and `plain.anger` and so on."""
    if form == "jsonl":
        return b"".join(_json_line(row) for row in rows)
    flat = [_flat(row) for row in rows]
    header = list(dict.fromkeys(chain.from_iterable(flat)) or READ_FIELDS)
    lines = chain([header], (map(row.get, header) for row in flat))
    return {"csv": to_csv, "xlsx": to_xlsx}[form](lines)


def _json_line(row: Row) -> bytes:
    line = json.dumps(row, ensure_ascii=False)
    # JSON allows these line breaks unescaped, but scripts that split the file into lines would cut at them.
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return f"{line}\n".encode()


def _flat(row: Row) -> Row:
    """Labels and notes come before the many probabilities."""
    front: Row = {}
    back: Row = {}
    for name, value in row.items():
        if not isinstance(value, Mapping):
            front[name] = value
        elif name == "notes":
            front.update(value)
        else:
            details = dict(value)
            front[name] = details.pop("label")
            details |= details.pop("probabilities", {})
            back |= {f"{name}.{part}": detail for part, detail in details.items()}
    return front | back
