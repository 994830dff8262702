"""From a source to a corpus: fetch the bytes, recognise the format, call its reader."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from coffee.corpus import chat, delimited, elan, emasac, jsonl, semeval, tables, typed, whatsapp, workbook
from coffee.corpus.columns import Columns
from coffee.corpus.dialogue import Corpus
from coffee.corpus.labels import Labels
from coffee.corpus.limits import check_size, take
from coffee.corpus.tables import Layout, Table
from coffee.corpus.unpacking import ZIP, decode, unpack
from coffee.emotions import EMOTIONS
from coffee.errors import CoffeeError
from coffee.paths import ASSETS

_BUNDLED = ("demo", "written")
_Content = list[Table] | Callable[[str, Labels], Corpus]
"""Tables, whose sheet and columns are yet to be chosen, or a reader that needs only the name and labels."""


def read(
    source: str | Path, *, sheet: str | None = None, columns: Columns | None = None, labels: Labels = EMOTIONS
) -> Corpus:
    """Read a path, `-` (standard input), `demo`, `written` or `emasac:train|val|test`. A `Path` is always a file."""
    return read_bytes(*source_bytes(source), sheet=sheet, columns=columns, labels=labels)


def read_bytes(
    data: bytes, name: str, *, sheet: str | None = None, columns: Columns | None = None, labels: Labels = EMOTIONS
) -> Corpus:
    """Read an upload. `columns` maps roles to headers, and `labels=None` accepts any gold label."""
    return _corpus(_open(data, name, columns or {}), name, sheet, columns or {}, labels)


def read_text(text: str, *, columns: Columns | None = None, labels: Labels = EMOTIONS) -> Corpus:
    """Read pasted text, in any format that is text."""
    check_size(len(text))
    return _corpus(_recognise(text, "", columns or {}), "pasted text", None, columns or {}, labels)


def layout(data: bytes, name: str, *, sheet: str | None = None, columns: Columns | None = None) -> Layout | None:
    """A table's sheets, headers and guessed roles, even when they are ambiguous; None for other formats."""
    content = _open(data, name, columns or {})
    return tables.describe(content, sheet, columns or {}) if isinstance(content, list) else None


def is_named(source: str) -> bool:
    """Whether this names one of the known corpora, and not a file."""
    return source in _BUNDLED or source.startswith("emasac:")


def source_bytes(source: str | Path) -> tuple[bytes, str]:
    """The bytes behind anything that `read` takes, and the name of their corpus."""
    if source == "-":
        if sys.stdin is None:
            raise CoffeeError("Standard input is closed; give a file instead.")
        return take(sys.stdin.buffer), "standard input"
    if source in _BUNDLED:
        path, name = ASSETS / f"{source}.txt", str(source)
    elif isinstance(source, str) and source.startswith("emasac:"):
        path, name = emasac.path(source.removeprefix("emasac:")), source
    else:
        path, name = Path(source), Path(source).name
    if path.is_dir():
        raise CoffeeError(f"{path} is a folder; give a file in it.")
    try:
        with path.open("rb") as file:
            return take(file), name
    except FileNotFoundError as error:
        raise CoffeeError(f"There is no file {path}; give a file's path, -, demo or emasac:train|val|test.") from error
    except OSError as error:
        raise CoffeeError(f"{path} cannot be read ({error.strerror}); check its path and permissions.") from error


def _open(data: bytes, name: str, columns: Columns) -> _Content:
    data, name = unpack(data, name)
    if data.startswith(ZIP):
        return workbook.tables(data)
    return _recognise(decode(data), Path(name).suffix.lower(), columns)


def _recognise(text: str, suffix: str, columns: Columns) -> _Content:
    """Content decides where it can, since standard input has no name and Excel calls a table `.txt`."""
    text = text.lstrip("\ufeff")
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise CoffeeError("There is no text to read; give at least one line, such as `Anu: Result aa gaya!`.")
    if suffix in (".json", ".jsonl", ".ndjson") or jsonl.looks_like(lines):
        found = jsonl.records(lines)
        records = [record for _, record in found]
        if semeval.looks_like(records):
            return lambda name, labels: semeval.parse(records, name, labels)
        return [jsonl.table(found)]
    if suffix == ".cha" or chat.looks_like(lines):
        return lambda name, labels: chat.parse(lines, name, labels)
    if suffix == ".eaf" or elan.looks_like(lines):
        return lambda name, labels: elan.parse(lines, name, labels)
    if suffix not in (".csv", ".tsv") and not columns:
        if whatsapp.looks_like(lines):
            return lambda name, _: whatsapp.parse(lines, name)
        if not delimited.looks_like(text):
            return lambda name, labels: typed.parse(lines, name, labels)
    return [delimited.table(text, columns)]


def _corpus(content: _Content, name: str, sheet: str | None, columns: Columns, labels: Labels) -> Corpus:
    if isinstance(content, list):
        corpus = tables.parse(content, name, labels, sheet, columns)
    else:
        corpus = content(name, labels)
        if sheet is not None or columns:
            raise CoffeeError(f"The file is not a table but {corpus.form}; leave out --sheet and --column.")
    left_out = {reason: count for reason, count in corpus.left_out.items() if count}
    if not any(corpus.turns()):
        found = "".join(f", {reason}: {count}" for reason, count in left_out.items())
        raise CoffeeError(f"No utterance was found ({corpus.form}{found}); give a file with at least one.")
    return replace(corpus, left_out=left_out)
