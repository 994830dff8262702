import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from analysis import notes
from analysis.filter import EVERYTHING, Filter
from analysis.notes import Note, store
from coffee.errors import CoffeeError
from tests.tables import prediction_table

# The tiny cache makes SQLite write into the file itself before the commit.
HALF_A_WRITE = """
import time
from analysis.notes.store import writing
with writing() as database:
    database.execute("PRAGMA cache_size = 1")
    database.execute("UPDATE notes SET tag = 'half written'")
    database.executemany("INSERT INTO notes (key, text) VALUES (?, ?)", [(n, "x" * 3000) for n in range(2000)])
    print("writing", flush=True)
    time.sleep(60)
"""


@pytest.fixture
def table():
    return notes.attach(prediction_table(5, 4))


def test_reading_creates_nothing(table, coffee_home):
    notes.apply_corrections(table)
    notes.export_notes()
    assert (notes.revision(), notes.saved_slices(), notes.categories()) == (0, {}, list(notes.CATEGORIES))
    assert notes.recall(notes.remember(EVERYTHING)) == EVERYTHING
    with pytest.raises(CoffeeError, match="set the filter again"):
        notes.recall("0123456789ab")
    assert not coffee_home.exists()


@pytest.mark.parametrize("earlier", ["sarcasm", ""], ids=["later write", "first write"])
def test_a_kill_in_mid_write_loses_nothing(table, earlier):
    if earlier:
        notes.save_note(table.iloc[0], Note(), Note(earlier))
    before = notes.export_notes(), notes.revision()
    with subprocess.Popen([sys.executable, "-c", HALF_A_WRITE], stdout=subprocess.PIPE, text=True) as writer:
        said = writer.stdout.readline()
        writer.kill()
    assert said == "writing\n"
    assert store.path().stat().st_size > 1_000_000
    assert (notes.export_notes(), notes.revision()) == before
    notes.save_note(table.iloc[1], Note(), Note("idiom"))
    assert notes.attach(table)["tag"].tolist()[:3] == [earlier, "idiom", ""]


def test_simultaneous_writers_lose_nothing(table):
    edits = [(row, edit) for _, row in table.iterrows() for edit in (Note(tag="sarcasm"), Note(note="tone"))]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda edit: notes.save_note(edit[0], Note(), edit[1]), edits))
    assert {notes.note_of(row) for _, row in notes.attach(table).iterrows()} == {Note("sarcasm", "tone")}


def test_one_of_several_simultaneous_edits_of_a_field_wins(table):
    row = table.iloc[0]
    with ThreadPoolExecutor(6) as pool:
        edits = [pool.submit(notes.save_note, row, Note(), Note(note=str(n))) for n in range(6)]
    (winner,) = [edit for edit in edits if not isinstance(edit.exception(), notes.NoteConflict)]
    assert notes.note_of(notes.attach(table).iloc[0]) == winner.result()


def test_every_write_changes_the_revision(table):
    row, seen = table.iloc[0], [notes.revision()]
    for write in (
        lambda: notes.save_note(row, Note(), Note("sarcasm")),
        lambda: notes.save_note(row, Note("sarcasm"), Note()),
        lambda: notes.correct_word(row, 0, language="name"),
        lambda: notes.remove_correction(notes.corrections(table).iloc[0]),
        lambda: notes.save_slice("joy", Filter(gold="joy")),
        lambda: notes.delete_slice("joy"),
    ):
        write()
        assert notes.revision() not in seen
        seen.append(notes.revision())
    notes.remember(Filter(gold="fear"))
    assert notes.revision() == seen[-1]


@pytest.mark.parametrize("complaint", ["newer COFFEE", "move the file aside"])
def test_a_newer_or_damaged_file_is_refused_and_left_alone(table, complaint):
    notes.save_note(table.iloc[0], Note(), Note("sarcasm"))
    if complaint == "newer COFFEE":
        with closing(sqlite3.connect(store.path())) as database:
            database.execute(f"PRAGMA user_version = {store.VERSION + 1}")
    else:
        store.path().write_bytes(b"not a database" * 100)
    before = store.path().read_bytes()
    for use in (notes.revision, lambda: notes.save_slice("all", EVERYTHING)):
        with pytest.raises(CoffeeError, match=complaint):
            use()
    assert store.path().read_bytes() == before


def test_a_home_with_odd_characters_works(tmp_path, monkeypatch):
    monkeypatch.setenv("COFFEE_HOME", str(tmp_path / "मेरा #1 100%"))
    notes.save_slice("all", EVERYTHING)
    assert notes.saved_slices() == {"all": EVERYTHING}


def test_a_home_may_have_any_name(monkeypatch, tmp_path):
    monkeypatch.setenv("COFFEE_HOME", str(tmp_path / "मीरा #1 100%41"))
    notes.save_slice("all", EVERYTHING)
    assert notes.saved_slices() == {"all": EVERYTHING}
    assert store.path().stat().st_size
