"""Splitting an utterance into words, and the record of what the pipeline found out about each."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

import regex

Language = Literal["hi", "en", "name", "other"]

_TOKEN = regex.compile(
    r"""https?://\S+ | www\.\S+
      | (?P<word> \p{L} [\p{L}\p{M}\u200c\u200d]* (?: ['’] \p{Latin}+ )* )
      | \d+ (?: [.,:/] \d+ )*
      | \p{P}+
      | (?!\s)\X""",
    regex.VERBOSE,
)
_DEVANAGARI = regex.compile(r"\p{Devanagari}")
_FOLDED = str.maketrans({"’": "'", "\u200c": None, "\u200d": None})


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    """As typed."""
    start: int
    """Its offset in the utterance."""
    language: Language
    standard: str
    """Lower-case Roman in one spelling, whatever the script or spelling typed. The backbone reads this."""
    devanagari: str | None = None
    english: str | None = None
    """The gloss of a Hindi word, or an English word itself."""
    topic: str | None = None
    """What the word adds to the knowledge query. Stop words, names and words with no gloss add nothing."""
    stop: bool = False


def split(text: str) -> list[tuple[str, int, bool]]:
    """Each token as typed, its offset, and whether it is a word (not a number, link, emoji or punctuation)."""
    return [(match[0], match.start(), match["word"] is not None) for match in _TOKEN.finditer(text)]


def is_devanagari(word: str) -> bool:
    return _DEVANAGARI.match(word) is not None


def fold(word: str) -> str:
    """One form for a word's capitals, accents, apostrophes and Unicode spellings."""
    word = unicodedata.normalize("NFKC", word).lower().translate(_FOLDED)
    if word.isascii() or is_devanagari(word):
        return word
    return regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFD", word))
