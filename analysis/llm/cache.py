"""Every reply received, kept on disk so that a stopped run resumes and a repeat is free."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from analysis.llm.replies import Reply
from coffee.errors import CoffeeError
from coffee.paths import home

VERSION = 1


def digest(*parts: str | int | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def cached_replies(llm: str, questions: Iterable[str]) -> dict[str, Reply]:
    """By question, the replies that the LLM with this identity has given before."""
    found = {}
    with _database() as database:
        for question in questions:
            row = database.execute("SELECT text, refused FROM replies WHERE id = ?", [digest(llm, question)]).fetchone()
            if row:
                found[question] = Reply(row[0], bool(row[1]))
    return found


def cache_reply(llm: str, question: str, reply: Reply, corpus: str) -> None:
    with _database() as database:
        row = [digest(llm, question), reply.text, reply.refused, corpus]
        database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)", row)


def forget_replies(corpus: str) -> None:
    """Replies quote the dialogues, so they go when their corpus is deleted."""
    with _database() as database:
        database.execute("PRAGMA secure_delete = ON")
        database.execute("DELETE FROM replies WHERE corpus = ?", [corpus])


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = home() / "llm" / f"replies-v{VERSION}.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # Replies quote the dialogues.
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS replies (id TEXT PRIMARY KEY, text TEXT, refused, corpus TEXT)"
            )
            yield database
    except (OSError, sqlite3.DatabaseError) as error:
        raise CoffeeError(
            f"The reply cache {path} cannot be used ({error}): delete it, or set COFFEE_HOME to a writable folder."
        ) from error
