"""Uploaded corpora, kept until the user deletes them.

A corpus is one JSON Lines file: a line that describes it, so that listing is quick, then a line for each dialogue.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import regex

from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.drafts import drafted
from coffee.errors import CoffeeError
from coffee.paths import home

VERSION = 1
_ID = regex.compile(r"[0-9a-f]{16}")
_DAMAGE = (ValueError, KeyError, TypeError)


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    name: str
    form: str
    dialogues: int
    turns: int
    saved: datetime


def fingerprint(corpus: Corpus) -> str:
    """A hash of the dialogues. The file's name and format play no part."""
    digest = hashlib.sha256()
    for line in _dialogue_lines(corpus, sort_keys=True):
        digest.update(line.encode())
    return digest.hexdigest()


def save(corpus: Corpus) -> str:
    """Keep a corpus and return its id. Saving it again under the same name gives the same id."""
    corpus_id = hashlib.sha256(json.dumps([corpus.name, fingerprint(corpus)]).encode()).hexdigest()[:16]
    description = {
        "version": VERSION,
        "name": corpus.name,
        "form": corpus.form,
        "left_out": dict(corpus.left_out),
        "dialogues": len(corpus.dialogues),
        "turns": sum(len(dialogue.turns) for dialogue in corpus.dialogues),
    }
    try:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with drafted(_path(corpus_id)) as draft, draft.open("w", encoding="utf-8") as file:
            file.write(json.dumps(description) + "\n")
            file.writelines(_dialogue_lines(corpus, sort_keys=False))
    except OSError as error:
        raise CoffeeError(
            f"The corpus cannot be saved in {_folder()} ({error.strerror}); set COFFEE_HOME to a writable folder."
        ) from error
    return corpus_id


def entries() -> list[Entry]:
    """Newest first. A damaged file is listed too, so that it can be deleted."""
    found = []
    for path in _folder().glob("*.jsonl"):
        if not _ID.fullmatch(path.stem):
            continue
        try:
            saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            with path.open(encoding="utf-8") as file:
                about = json.loads(file.readline())
            found.append(Entry(path.stem, about["name"], about["form"], about["dialogues"], about["turns"], saved))
        except OSError:
            continue  # deleted meanwhile in another tab or, on Windows, held by another program
        except _DAMAGE:
            found.append(Entry(path.stem, "damaged corpus", "unreadable", 0, 0, saved))
    return sorted(found, key=lambda entry: entry.saved, reverse=True)


def load(corpus_id: str) -> Corpus:
    try:
        with _path(corpus_id).open(encoding="utf-8") as file:
            about = json.loads(file.readline())
            if about["version"] != VERSION:
                raise CoffeeError("Another version of COFFEE saved that corpus; upload its file again.")
            dialogues = tuple(_dialogue(json.loads(line)) for line in file)
        if len(dialogues) != about["dialogues"]:
            raise ValueError("cut short")
        return Corpus(about["name"], dialogues, about["form"], about["left_out"])
    except FileNotFoundError as error:
        raise _not_saved() from error
    except _DAMAGE as error:
        raise CoffeeError("That saved corpus is damaged; delete it and upload its file again.") from error


def delete(corpus_id: str) -> None:
    try:
        _path(corpus_id).unlink(missing_ok=True)
    except OSError as error:  # Windows deletes no file that is open.
        raise CoffeeError(f"The corpus cannot be deleted ({error.strerror}); try again in a moment.") from error


def _folder() -> Path:
    return home() / "corpora"


def _path(corpus_id: str) -> Path:
    """Ids come from URLs, so nothing but an id's own shape may reach the file system."""
    if not _ID.fullmatch(corpus_id):
        raise _not_saved()
    return _folder() / f"{corpus_id}.jsonl"


def _not_saved() -> CoffeeError:
    return CoffeeError("That corpus is not saved here; choose another, or upload its file again.")


def _dialogue_lines(corpus: Corpus, *, sort_keys: bool) -> Iterator[str]:
    for dialogue in corpus.dialogues:
        turns = [[t.speaker, t.text, t.gold, dict(t.extras), sorted(t.languages.items())] for t in dialogue.turns]
        yield json.dumps({"id": dialogue.id, "turns": turns}, sort_keys=sort_keys) + "\n"


def _dialogue(stored: dict[str, Any]) -> Dialogue:
    turns = (Turn(speaker, text, gold, extras, dict(marks)) for speaker, text, gold, extras, marks in stored["turns"])
    return Dialogue(stored["id"], tuple(turns))
