"""The one SQLite file. Each use opens its own connection, so that threads and processes can share it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coffee.errors import CoffeeError
from coffee.paths import home

VERSION = 1

# A field that is not set is NULL. A correction of all a word's occurrences has the key '' and the token -1.
_SCHEMA = (
    "CREATE TABLE notes (key TEXT PRIMARY KEY, text TEXT NOT NULL, tag TEXT, note TEXT, corrected TEXT)",
    "CREATE TABLE corrections (word TEXT, key TEXT, token INTEGER, language TEXT, gloss TEXT,"
    " PRIMARY KEY (word, key, token))",
    "CREATE TABLE slices (name TEXT PRIMARY KEY, filter TEXT NOT NULL)",
    "CREATE TABLE links (id TEXT PRIMARY KEY, filter TEXT NOT NULL UNIQUE)",
    "CREATE TABLE revision AS SELECT 0 AS number",
    f"PRAGMA user_version = {VERSION}",
)


def path() -> Path:
    return home() / "notes.sqlite"


def revision() -> int:
    """Changes with every write of a note, correction or slice, by any process. Compare it only for equality."""
    return next((row["number"] for row in select("SELECT number FROM revision")), 0)


def select(query: str, *parameters: object) -> list[dict[str, Any]]:
    """No rows while nothing has been written."""
    with _explained():
        if not path().exists():
            return []
        with closing(_connect()) as database:
            return [dict(row) for row in database.execute(query, parameters)] if _has_schema(database) else []


@contextmanager
def writing(revise: bool = True) -> Iterator[sqlite3.Connection]:
    """One transaction, which no other writer can enter: all of it is kept, or none."""
    with _explained():
        path().parent.mkdir(parents=True, exist_ok=True)
        if not path().exists():
            path().touch(mode=0o600)
        with closing(_connect()) as database, database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE")
            if not _has_schema(database):
                for statement in _SCHEMA:
                    database.execute(statement)
            yield database
            if revise and database.total_changes:
                # A counter would repeat itself after the file was deleted or restored from a copy.
                database.execute("UPDATE revision SET number = random()")


def _connect() -> sqlite3.Connection:
    # `rw` never creates the file, yet lets a reader roll back what a killed writer left half done.
    # `as_uri` would give a Windows network folder a host, which SQLite refuses.
    database = sqlite3.connect(
        f"file:{quote(bytes(path()), safe='')}?mode=rw", uri=True, timeout=30, isolation_level=None
    )
    database.row_factory = sqlite3.Row
    return database


def _has_schema(database: sqlite3.Connection) -> bool:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise CoffeeError(f"The notes in {path()} were written by a newer COFFEE: upgrade coffee-erc to use them.")
    return bool(version)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        raise CoffeeError(
            f"The notes in {path()} cannot be used ({error}): move the file aside if it is damaged, "
            "or set COFFEE_HOME to a writable folder."
        ) from error
