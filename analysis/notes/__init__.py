"""What the user adds to the predictions: notes, corrections of words, and slices. None of it changes gold."""

from analysis.notes.corrections import LANGUAGES, apply_corrections, correct_word, corrections, remove_correction
from analysis.notes.exchange import Imported, export_notes, import_notes
from analysis.notes.filters import delete_slice, recall, remember, save_slice, saved_slices
from analysis.notes.keys import with_keys
from analysis.notes.store import revision
from analysis.notes.utterances import CATEGORIES, Note, NoteConflict, attach, categories, note_of, save_note, summary

__all__ = [
    "CATEGORIES",
    "LANGUAGES",
    "Imported",
    "Note",
    "NoteConflict",
    "apply_corrections",
    "attach",
    "categories",
    "correct_word",
    "corrections",
    "delete_slice",
    "export_notes",
    "import_notes",
    "note_of",
    "recall",
    "remember",
    "remove_correction",
    "revision",
    "save_note",
    "save_slice",
    "saved_slices",
    "summary",
    "with_keys",
]
