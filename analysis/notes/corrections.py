"""Corrections of a word's language or gloss. They change what is measured and shown, but no prediction."""

from collections import defaultdict
from typing import Any, get_args

import numpy as np
import pandas as pd

from analysis.features import add_features
from analysis.notes.keys import locate, with_keys
from analysis.notes.store import select, writing
from analysis.words import token_table
from coffee.errors import CoffeeError
from coffee.language.tokens import Language, fold

LANGUAGES = get_args(Language)


def correct_word(
    row: pd.Series, token: int, *, language: str | None = None, gloss: str | None = None, everywhere: bool = False
) -> None:
    """Correct `row["words"][token]`, in a row `with_keys`. What is left as None stays, and an empty gloss removes it.

    `everywhere` means each word with this spelling, whatever its capitals, in any corpus. Other occurrences that have
    a correction of their own keep it.
    """
    if language is not None and language not in LANGUAGES:
        raise CoffeeError(f"A word's language cannot be '{language}': use one of {', '.join(LANGUAGES)}.")
    if language is None and gloss is None:
        raise CoffeeError("There is nothing to correct: choose a language or type a gloss.")
    word, gloss = fold(row["words"][token]), gloss and gloss.strip()
    with writing() as database:
        database.execute(
            "INSERT INTO corrections VALUES (?, ?, ?, ?, ?) ON CONFLICT (word, key, token) DO UPDATE"
            " SET language = coalesce(excluded.language, language), gloss = coalesce(excluded.gloss, gloss)",
            [word, *(("", -1) if everywhere else (row["key"], int(token))), language, gloss],
        )
        if everywhere:  # An earlier correction of this very occurrence would hide the new one.
            database.execute(
                "UPDATE corrections SET language = CASE WHEN ? IS NULL THEN language END,"
                " gloss = CASE WHEN ? IS NULL THEN gloss END WHERE word = ? AND key = ? AND token = ?",
                [language, gloss, word, row["key"], int(token)],
            )
            database.execute("DELETE FROM corrections WHERE language IS NULL AND gloss IS NULL")


def corrections(table: pd.DataFrame) -> pd.DataFrame:
    """Those made everywhere or in this table: `word`, `language`, `gloss`, `everywhere`, `key` and `token`.

    One for a single occurrence has its utterance's `text` and position, `at`. What was not corrected is missing.
    """
    columns = ["word", "language", "gloss", "key", "token"]
    stored = pd.DataFrame(select("SELECT * FROM corrections ORDER BY rowid"), columns=columns)
    everywhere = stored["key"] == ""
    at = np.full(len(stored), -1) if everywhere.all() else locate(stored["key"].tolist(), with_keys(table))
    text = table["text"].reset_index(drop=True).reindex(at).array
    return stored.assign(everywhere=everywhere, at=at, text=text)[everywhere | (at >= 0)]


def remove_correction(correction: pd.Series) -> None:
    """Remove a row of `corrections`."""
    with writing() as database:
        database.execute(
            "DELETE FROM corrections WHERE word = ? AND key = ? AND token = ?",
            [correction["word"], correction["key"], int(correction["token"])],
        )


def apply_corrections(table: pd.DataFrame) -> pd.DataFrame:
    """The whole table as the model gave it, with `languages` and `glosses` corrected. Derived columns follow."""
    stored = corrections(table)
    if stored.empty:
        return table
    general: dict[str, dict[str, str]] = {}
    single: dict[tuple[int, int, str], dict[str, str]] = defaultdict(dict)
    for found in stored.to_dict("records"):
        change = {field: found[field] for field in ("language", "gloss") if pd.notna(found[field])}
        if found["everywhere"]:
            general[found["word"]] = change
        else:
            single[found["at"], found["token"], found["word"]] |= change

    columns = {name: table[name].to_numpy(object, copy=True) for name in ("languages", "glosses")}
    languages, glosses = columns.values()
    places = _occurrences(table, {*general, *(word for _, _, word in single)})
    for at in {at for at, _, _ in places}:
        languages[at], glosses[at] = list(languages[at]), list(glosses[at])
    for place in places:
        at, token, word = place
        change = general.get(word, {}) | single.get(place, {})
        language = change.get("language", languages[at][token])
        if language != languages[at][token]:
            # The old gloss was that of another word: Hindi "main" is "I", and English "main" is itself.
            languages[at][token], glosses[at][token] = language, word if language == "en" else ""
        glosses[at][token] = change.get("gloss", glosses[at][token])
    table = table.assign(**columns)
    return add_features(table) if "cmi" in table else table


def _occurrences(table: pd.DataFrame, words: set[str]) -> list[tuple[Any, ...]]:
    """The row position, token number and folded form of each occurrence."""
    tokens = token_table(table, "words")
    folded = np.array([fold(word) for word in tokens["words"].cat.categories.tolist()], dtype=object)
    codes, rows = tokens["words"].cat.codes.to_numpy(), tokens["at"].to_numpy()
    hits = np.flatnonzero(np.array([word in words for word in folded], dtype=bool)[codes])
    numbers = hits - np.searchsorted(rows, rows[hits])
    return list(zip(rows[hits].tolist(), numbers.tolist(), folded[codes[hits]], strict=True))
