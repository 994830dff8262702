"""Filters kept under a name, or under an id that a URL can carry without any of the user's text."""

import json
import secrets

from analysis.filter import EVERYTHING, Filter
from analysis.notes.store import select, writing
from coffee.errors import CoffeeError


def save_slice(name: str, where: Filter) -> None:
    """A name that stands for another filter is refused: delete that slice first."""
    if not (name := name.strip()):
        raise CoffeeError("The slice has no name: type one.")
    with writing() as database:
        database.execute("INSERT OR IGNORE INTO slices VALUES (?, ?)", [name, serialised(where)])
        if database.execute("SELECT filter FROM slices WHERE name = ?", [name]).fetchone()[0] != serialised(where):
            raise CoffeeError(f"Another slice is called '{name}': choose a new name, or delete that slice first.")


def saved_slices() -> dict[str, Filter]:
    """By name, in alphabetical order."""
    return {row["name"]: _parsed(row["filter"]) for row in select("SELECT * FROM slices ORDER BY name COLLATE NOCASE")}


def delete_slice(name: str) -> None:
    with writing() as database:
        database.execute("DELETE FROM slices WHERE name = ?", [name])


def remember(where: Filter) -> str:
    """The filter's lasting id, empty for `EVERYTHING`. It leaves `revision` alone, since no table depends on it."""
    if where == EVERYTHING:
        return ""
    lookup = "SELECT id FROM links WHERE filter = ?", serialised(where)
    if not select(*lookup):
        with writing(revise=False) as database:
            # Random, because a hash of a speaker's name or a word could be undone by guessing.
            database.execute("INSERT OR IGNORE INTO links VALUES (?, ?)", [secrets.token_hex(6), serialised(where)])
    return str(select(*lookup)[0]["id"])


def recall(link: str) -> Filter:
    """The filter that `remember` gave this id."""
    if not link:
        return EVERYTHING
    if not (found := select("SELECT filter FROM links WHERE id = ?", link)):
        raise CoffeeError("This link's filter is not stored on this computer: set the filter again.")
    return _parsed(found[0]["filter"])


def serialised(where: Filter) -> str:
    return json.dumps(where.to_dict(), sort_keys=True)


def _parsed(text: str) -> Filter:
    return Filter.from_dict(json.loads(text))
