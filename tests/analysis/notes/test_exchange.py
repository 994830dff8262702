import json

import pytest

from analysis import notes
from analysis.filter import Filter
from analysis.notes import Imported, Note
from coffee.errors import CoffeeError
from tests.tables import table_of


@pytest.fixture
def table():
    return notes.attach(table_of(["main ghar", "haan", "डर"]))


@pytest.fixture
def exported(table, tmp_path, monkeypatch):
    """A colleague's file. The test goes on in an empty home."""
    notes.save_note(table.iloc[1], Note(), Note("sarcasm", "tone"))
    notes.save_note(table.iloc[2], Note(), Note(corrected="fear"))
    notes.correct_word(table.iloc[0], 0, language="hi", everywhere=True)
    notes.correct_word(table.iloc[0], 1, gloss="")
    notes.save_slice("joy", Filter(gold="joy"))
    data = notes.export_notes()
    monkeypatch.setenv("COFFEE_HOME", str(tmp_path / "mine"))
    return data


def test_everything_comes_back_once(table, exported):
    assert notes.import_notes(exported) == Imported(5, 0, [])
    assert notes.revision() != 0
    assert notes.import_notes(exported) == Imported(0, 5, [])
    assert notes.export_notes() == exported
    found = notes.apply_corrections(notes.attach(table))
    assert found["corrected"].tolist() == ["", "", "fear"]
    assert (found["languages"][0], found["glosses"][0]) == (["hi", "hi"], ["", ""])


def test_a_merge_fills_gaps_and_reports_differences(table, exported):
    notes.save_note(table.iloc[1], Note(), Note("idiom", corrected="joy"))
    notes.correct_word(table.iloc[0], 0, language="name", everywhere=True)
    notes.save_slice("joy", Filter(prediction="joy"))
    result = notes.import_notes(exported)
    assert (result.added, result.unchanged) == (3, 2)
    assert [tuple(conflict.values()) for conflict in result.conflicts] == [
        ("notes", "haan", "tag", "idiom", "sarcasm"),
        ("corrections", "main", "language", "name", "hi"),
        ("slices", "joy", "filter", '{"prediction": ["joy"]}', '{"gold": ["joy"]}'),
    ]
    assert notes.note_of(notes.attach(table).iloc[1]) == Note("idiom", "tone", "joy")
    assert notes.saved_slices() == {"joy": Filter(prediction="joy")}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 2}, "newer COFFEE"),
        ({"version": "1"}, "damaged"),
        ({"format": "other"}, "damaged"),
        ({"corrections": [{"word": "a", "key": "", "token": -1, "language": "fr", "gloss": None}]}, "damaged"),
        ({"slices": [{"name": "half \ud83d", "filter": {}}]}, "damaged"),
        ({"slices": [{"name": "a", "filter": {"colour": ["red"]}}]}, "no filter by"),
        ({"slices": None}, "damaged"),
    ],
)
def test_a_bad_file_changes_nothing(exported, change, complaint):
    with pytest.raises(CoffeeError, match=complaint):
        notes.import_notes(json.dumps(json.loads(exported) | change).encode())
    assert notes.revision() == 0


@pytest.mark.parametrize("data", [b"", b"[]", b"text,gold\n", b"PK\x03\x04\xff"])
def test_other_files_are_refused(data):
    with pytest.raises(CoffeeError, match="not an export of notes"):
        notes.import_notes(data)
