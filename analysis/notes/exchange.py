"""Notes, corrections and named slices as one JSON file, to keep or to give to a colleague."""

import json
from dataclasses import dataclass
from typing import Any

from analysis.filter import Filter
from analysis.notes.corrections import LANGUAGES
from analysis.notes.filters import serialised
from analysis.notes.store import VERSION, select, writing
from analysis.notes.utterances import FIELDS, Note
from coffee.errors import CoffeeError

_FORMAT = "coffee-notes"
# For each table: the columns that identify a record, the one that names it to a reader, and those that are merged.
_TABLES = {
    "notes": (("key",), "text", tuple(FIELDS)),
    "corrections": (("word", "key", "token"), "word", ("language", "gloss")),
    "slices": (("name",), "name", ("filter",)),
}


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    """Notes, corrections and slices that were new, or that filled an empty field."""
    unchanged: int
    conflicts: list[dict[str, str]]
    """Fields that differ, and stayed as they were: `kind`, `about`, `field`, `kept` and `in_file`."""


def export_notes() -> bytes:
    """Everything stored, for every corpus. It holds the text of each utterance that has a note."""
    stored = {name: select(f"SELECT * FROM {name} ORDER BY rowid") for name in _TABLES}
    stored["slices"] = [record | {"filter": json.loads(record["filter"])} for record in stored["slices"]]
    return json.dumps({"format": _FORMAT, "version": VERSION, **stored}, ensure_ascii=False, indent=1).encode()


def import_notes(data: bytes) -> Imported:
    """Merge a file from `export_notes`, field by field. Nothing stored is replaced, and a bad file changes nothing."""
    records = _records(data)
    added, conflicts = 0, []
    with writing() as database:
        for name, record in records:
            identity, about, fields = _TABLES[name]
            condition = " AND ".join(f"{column} = :{column}" for column in identity)
            stored = dict(database.execute(f"SELECT * FROM {name} WHERE {condition}", record).fetchone() or {})
            conflicts += [
                {"kind": name, "about": record[about], "field": field, "kept": stored[field], "in_file": record[field]}
                for field in fields
                if record[field] is not None and stored.get(field) not in (None, record[field])
            ]
            if any(record[field] is not None and stored.get(field) is None for field in fields):
                merged = record | {column: value for column, value in stored.items() if value is not None}
                database.execute(f"REPLACE INTO {name} ({', '.join(merged)}) VALUES (:{', :'.join(merged)})", merged)
                added += 1
    return Imported(added, len(records) - added, conflicts)


def _records(data: bytes) -> list[tuple[str, dict[str, Any]]]:
    try:
        document = json.loads(data)
        if document["format"] != _FORMAT:
            raise ValueError(document["format"])
        if document["version"] > VERSION:
            raise CoffeeError("These notes were exported by a newer COFFEE: upgrade coffee-erc to import them.")
        records = [(name, _checked(name, record)) for name in _TABLES for record in document[name]]
        json.dumps(records, ensure_ascii=False).encode()  # JSON can hold half an emoji, which SQLite cannot.
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise CoffeeError("The file is damaged or is not an export of notes: choose one that COFFEE wrote.") from error
    return records


def _checked(name: str, record: object) -> dict[str, Any]:
    """Exactly the table's columns, so that no name from the file reaches a query."""
    match name, record:
        case "notes", {
            "key": str(key),
            "text": str(text),
            "tag": str() | None as tag,
            "note": str() | None as note,
            "corrected": str() | None as corrected,
        }:
            tidy = Note(tag or "", note or "", corrected or "")
            return {"key": key, "text": text} | {field: getattr(tidy, field) or None for field in FIELDS}
        case "corrections", {
            "word": str(word),
            "key": str(key),
            "token": int(token),
            "language": language,
            "gloss": str() | None as gloss,
        } if language in (*LANGUAGES, None) and -1 <= token < 2**31:
            return {"word": word, "key": key, "token": token, "language": language, "gloss": gloss}
        case "slices", {"name": str(title), "filter": dict(settings)}:
            return {"name": title, "filter": serialised(Filter.from_dict(settings))}
    raise ValueError(name)
