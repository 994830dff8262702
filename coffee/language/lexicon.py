"""The project's lexicon of spoken Hindi, found by any inflection, spelling or script.

`assets/lexicon.tsv` has a line an entry: Devanagari, Roman spellings (the standard one first), part of speech and one
English sense. Besides n, v, adj, adv, intj and num, the parts are `form` (an irregular verb form), `stop`, `aux` (a
stop word that is a verb), `neg`, and `loan` (an English word in Devanagari).
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from coffee.language.frequency import hindi_frequency
from coffee.language.inflection import ENDINGS, stem
from coffee.language.spelling import devanagari_key, loose_key, sound_key, unstretched
from coffee.language.tokens import is_devanagari
from coffee.paths import ASSETS

LEXICON = ASSETS / "lexicon.tsv"
_UNINFLECTED = "whole"
CLOSED_PARTS = ("stop", "aux", "neg", "form")


class Word(NamedTuple):
    devanagari: str
    roman: str
    part: str
    english: str


class _Index:
    """Whole words and stems under one spelling key."""

    def __init__(self, key: Callable[[str], str], entries: list[tuple[str, str, Word]], *, roman: bool) -> None:
        self._key = key
        self._words: dict[tuple[str, str], list[Word]] = defaultdict(list)
        for kind, spelling, word in entries:
            self._words[kind, key(spelling)].append(word)
        self._endings: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for kind, endings in ENDINGS.items():
            for ending in endings:
                for spelling in ending.spellings if roman else [devanagari_key(ending.devanagari)]:
                    self._endings[spelling].append((kind, ending.devanagari, ending.spellings[0]))

    def find(self, text: str) -> Iterator[Word]:
        yield from self._words.get((_UNINFLECTED, self._key(text)), ())
        # Shorter stems first: `suna` is more often "heard" (sun-a) than "tell!" (suna-).
        for cut in range(1, len(text) + 1):
            for kind, devanagari, roman in self._endings.get(text[cut:], ()):
                if kind == "consonant verb" and not roman and text.endswith("a"):
                    continue  # `dekhana` spells the silent vowel of देखना, but `dekha` is not the bare देख.
                for word in self._words.get((kind, self._key(text[:cut])), ()):
                    yield word._replace(devanagari=word.devanagari + devanagari, roman=word.roman + roman)


class Lexicon:
    def __init__(self, lines: list[str]) -> None:
        by_roman: list[tuple[str, str, Word]] = []
        by_devanagari: list[tuple[str, str, Word]] = []
        for line in lines:
            devanagari, listed, part, english = line.split("\t")
            spellings = listed.split()
            word = Word(devanagari, spellings[0], part, english)
            by_devanagari.append((_UNINFLECTED, devanagari, word))
            if part == "loan":
                continue
            by_roman += [(_UNINFLECTED, spelling, word) for spelling in spellings]
            if stems := [found for spelling in spellings if (found := stem(devanagari, spelling, part))]:
                kind, devanagari_stem, standard = stems[0]
                root = Word(devanagari_stem, standard, part, english)
                by_devanagari.append((kind, devanagari_stem, root))
                by_roman += [(kind, spelling, root) for _, _, spelling in stems]
        self._exact = _Index(str, by_roman, roman=True)
        self._near = [_Index(key, by_roman, roman=True) for key in (sound_key, loose_key)]
        self._devanagari = _Index(devanagari_key, by_devanagari, roman=False)

    def exact(self, word: str) -> Word | None:
        """The entry that lists this folded word, or a regular inflection of it."""
        if is_devanagari(word):
            return _likeliest(self._devanagari.find(devanagari_key(word)))
        return _likeliest(found for form in unstretched(word) for found in self._exact.find(form))

    def find(self, word: str) -> Word | None:
        """As `exact`, or else the entry that sounds the same."""
        if (found := self.exact(word)) or is_devanagari(word) or len(word) < 3:
            return found
        near = (_likeliest(index.find(unstretched(word)[0])) for index in self._near)
        return next(filter(None, near), None)


def _likeliest(words: Iterator[Word]) -> Word | None:
    """Grammatical words first, then the commonest in Hindi; on a tie, the first found."""

    def rank(word: Word) -> tuple[bool, float]:
        return word.part in CLOSED_PARTS, hindi_frequency(word.devanagari.replace("\u093c", ""))

    return max(words, key=rank, default=None)


@cache
def lexicon() -> Lexicon:
    return Lexicon(LEXICON.read_text(encoding="utf-8").splitlines())
