"""Notes on utterances: an error category, free text and a corrected label."""

from dataclasses import asdict, astuple, dataclass

import numpy as np
import pandas as pd

from analysis.notes.keys import locate, with_keys
from analysis.notes.store import select, writing
from coffee.errors import CoffeeError

CATEGORIES = ("sarcasm", "needs context", "pipeline error", "doubtful gold")
FIELDS = {"tag": "category", "note": "text", "corrected": "corrected label"}


@dataclass(frozen=True, slots=True)
class Note:
    """A field that is not set is empty."""

    tag: str = ""
    note: str = ""
    corrected: str = ""

    def __post_init__(self) -> None:
        for field in FIELDS:
            object.__setattr__(self, field, (getattr(self, field) or "").strip())


class NoteConflict(CoffeeError):
    """Nothing was saved. To overwrite on purpose, save again with `stored` as what was seen."""

    def __init__(self, field: str, stored: Note) -> None:
        super().__init__(f"This note's {FIELDS[field]} was changed in another tab: compare the two, then save again.")
        self.stored = stored


def attach(table: pd.DataFrame) -> pd.DataFrame:
    """The table `with_keys`, and with today's `tag`, `note` and `corrected`, which are empty where not set."""
    table = with_keys(table)
    stored = pd.DataFrame(select("SELECT * FROM notes ORDER BY rowid"), columns=["key", *FIELDS], dtype="str")
    stored = stored.assign(at=locate(stored["key"].tolist(), table)).query("at >= 0")
    stored = stored.assign(exact=stored["key"].array == table["key"].take(stored["at"].to_numpy()).array)
    stored = stored.sort_values("exact", kind="stable").drop_duplicates("at", keep="last")
    found = stored.set_index("at").reindex(np.arange(len(table))).set_axis(table.index)
    # A row whose note was found by its passage takes that note's key, so that an edit reaches the same note.
    return table.assign(key=found["key"].fillna(table["key"]), **{field: found[field].fillna("") for field in FIELDS})


def note_of(row: pd.Series) -> Note:
    """The note that a row had when it was attached."""
    return Note(*(row[field] for field in FIELDS))


def save_note(row: pd.Series, seen: Note, edited: Note) -> Note:
    """Store the fields that the user changed from the note that they were shown, and return the whole note.

    Raises `NoteConflict` if one of those fields was changed elsewhere meanwhile. An empty note is deleted.
    """
    with writing() as database:
        found = database.execute("SELECT tag, note, corrected FROM notes WHERE key = ?", [row["key"]]).fetchone()
        stored = Note(*found or ())
        changes = {field: value for field, value in asdict(edited).items() if value != getattr(seen, field)}
        for field, value in changes.items():
            if getattr(stored, field) not in (getattr(seen, field), value):
                raise NoteConflict(field, stored)
        merged = Note(**asdict(stored) | changes)
        if merged == Note():
            database.execute("DELETE FROM notes WHERE key = ?", [row["key"]])
        elif merged != stored:
            fields = [value or None for value in astuple(merged)]
            database.execute("REPLACE INTO notes VALUES (?, ?, ?, ?, ?)", [row["key"], row["text"], *fields])
    return merged


def categories() -> list[str]:
    """`CATEGORIES`, then those of the user's own that are in use."""
    used = select("SELECT DISTINCT tag FROM notes WHERE tag IS NOT NULL ORDER BY tag")
    return list(dict.fromkeys([*CATEGORIES, *(row["tag"] for row in used)]))


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    """By `tag`, commonest first, in attached rows: `n`, its `share` of the tagged, and how many are `corrected`."""
    tagged = rows[rows["tag"] != ""]
    by_tag = tagged["corrected"].ne("").groupby(tagged["tag"])
    counts = pd.DataFrame({"n": by_tag.size(), "share": by_tag.size() / len(tagged), "corrected": by_tag.sum()})
    return counts.sort_values("n", ascending=False, kind="stable")
