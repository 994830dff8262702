"""Dialogues, and a reader for each kind of file that holds them."""

from coffee.corpus.columns import ROLES, AmbiguousTable
from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.library import fingerprint
from coffee.corpus.limits import MAX_BYTES, MAX_TURNS
from coffee.corpus.reading import is_named, layout, read, read_bytes, read_text, source_bytes
from coffee.corpus.tables import Layout
from coffee.corpus.unpacking import SUFFIXES

__all__ = [
    "MAX_BYTES",
    "MAX_TURNS",
    "ROLES",
    "SUFFIXES",
    "AmbiguousTable",
    "Corpus",
    "Dialogue",
    "Layout",
    "Turn",
    "fingerprint",
    "is_named",
    "layout",
    "read",
    "read_bytes",
    "read_text",
    "source_bytes",
]
