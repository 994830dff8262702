"""Dialogues, and a reader for each kind of file that holds them."""

from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.reading import read, read_text

__all__ = ["Corpus", "Dialogue", "Turn", "read", "read_text"]
