"""The first four of the paper's five steps (section 5.2): language, transliteration, cleaning and translation."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import cast

from coffee.language.english import english_topic, standard_english
from coffee.language.frequency import english_frequency, hindi_frequency
from coffee.language.identify import LanguageIdentifier
from coffee.language.lexicon import CLOSED_PARTS, Word, lexicon
from coffee.language.romanise import romanise
from coffee.language.spelling import devanagari_key, unstretched
from coffee.language.tokens import Language, Token, fold, is_devanagari, split
from coffee.language.transliterator import MAX_LETTERS, Transliterator
from coffee.memo import Memo
from coffee.names import LEXICON
from coffee.paths import ASSETS

_NAMES = frozenset((ASSETS / "names.txt").read_text(encoding="utf-8").split())
_ENGLISH_WORD, _COMMON_ENGLISH = 4e-7, 1e-5  # Shares of running English text.
_LAUGH = re.compile(r"a?(h+[aei]+){2,}h*")
_VERBS = ("v", "aux", "form")
_LIGHT_VERBS = ("go", "give", "take")
"""After another verb these only colour it: `kha liya` is "ate", not "eat take"."""


@lru_cache(maxsize=2**16)
def _entry(word: str) -> Word | None:
    return lexicon().find(word)


@lru_cache(maxsize=2**16)
def _listed(word: str) -> bool:
    return lexicon().exact(word) is not None


@lru_cache(maxsize=2**16)
def _settled(word: str) -> bool:
    """Whether the lexicon's entry stands unchecked. The transliterator does not know chat's short forms."""
    entry = _entry(word)
    return entry is not None and (_listed(word) or entry.part in CLOSED_PARTS or len(unstretched(word)[0]) < 4)


@lru_cache(maxsize=2**16)
def _roman(text: str) -> str:
    """A word as typed, folded and in Roman letters."""
    word = fold(text)
    if is_devanagari(word):
        return entry.roman if (entry := _entry(word)) else romanise(word)
    return "haha" if _LAUGH.fullmatch(word) and word not in ("hihi", "hahe") else word


def _language(text: str, hindi: bool, opens_sentence: bool) -> Language:
    word, entry = _roman(text), _entry(fold(text))
    if word in _NAMES:
        return "name"
    if is_devanagari(text):
        return "en" if entry and entry.part == "loan" else "hi"
    if not word.isascii():
        return "other"
    english = english_frequency(standard_english(word))
    if text.istitle() and not opens_sentence and not entry and english < _ENGLISH_WORD:
        return "name"
    # The word lists settle a word that only one language has. The classifier settles the rest.
    listed = _listed(word)
    if listed and english < _ENGLISH_WORD:
        return "hi"
    if not listed and english > _COMMON_ENGLISH:
        return "en"
    return "hi" if hindi else "en"


def _symbol(text: str, start: int) -> Token:
    """Punctuation in one form, and an emoji by its name, which an English backbone can read."""
    if unicodedata.category(text[0]) == "So":
        return Token(text, start, "other", unicodedata.name(text[0], "").lower())
    marks = unicodedata.normalize("NFKC", text).replace("।", ".")
    if unicodedata.category(text[0]).startswith("P"):
        marks = "..." if ".." in marks and not set("?!") & set(marks) else "".join(dict.fromkeys(marks))
    return Token(text, start, "other", marks.lower())


class LanguagePipeline:
    def __init__(self, translator: str = LEXICON) -> None:
        self._identifier = LanguageIdentifier.load()
        self._transliterate = Memo(Transliterator.load().transliterate)
        self._translate: Memo[str, str] | None = None
        self.analyse(["chaiwaali coffee"])  # Loads the word lists, which a first turn would otherwise wait for.
        if translator != LEXICON:
            from coffee.language.marian import MarianTranslator

            self._translate = Memo(MarianTranslator(translator).translate)

    def analyse(self, texts: Sequence[str], given: Sequence[Mapping[int, str]] = ()) -> list[list[Token]]:
        """The tokens of each text. `given` has, for each text, languages by offset that override ours."""
        pieces = [split(text) for text in texts]
        verdicts = self._identifier.is_hindi([[_roman(text) for text, _, word in row if word] for row in pieces])
        rows = [
            self._identify(row, hindi, known)
            for row, hindi, known in zip(pieces, verdicts, given or [{}] * len(texts), strict=True)
        ]
        entries = self.look_up([token.text for row in rows for token in row if token.language == "hi"])
        rows = [self._gloss(row, entries) for row in rows]
        return [self._retranslate(row, self._translate) for row in rows] if self._translate else rows

    def look_up(self, texts: Sequence[str]) -> dict[str, Word]:
        """The entry for each Hindi word as typed. One outside the lexicon gets both scripts but no English."""
        words = {text: unstretched(fold(text))[0] for text in texts}
        doubtful = {
            text: word
            for text, word in words.items()
            if word.isascii() and len(word) <= MAX_LETTERS and not _settled(fold(text))
        }
        guesses = dict(zip(doubtful, self._transliterate(list(doubtful.values())), strict=True))

        def choose(text: str) -> Word:
            found = _entry(fold(text))
            devanagari = guesses.get(text, words[text] if is_devanagari(text) else "")
            # An entry that only sounds alike yields to another real word: `kaar` is कार, not कर.
            rival = text in guesses and hindi_frequency(devanagari) > 0
            if found and (not rival or devanagari_key(devanagari) == devanagari_key(found.devanagari)):
                return found
            # A short unknown word lands on some entry by chance too often.
            entry = _entry(devanagari) if devanagari and (found or len(words[text]) > 4) else None
            return entry or Word(devanagari, unstretched(_roman(text))[0], "", "")

        return {text: choose(text) for text in words}

    def _identify(
        self, pieces: list[tuple[str, int, bool]], hindi: list[bool], given: Mapping[int, str]
    ) -> list[Token]:
        tokens: list[Token] = []
        words = [text for text, _, is_word in pieces if is_word]
        # HingLID calls nearly every lone letter English, but after a Hindi word `h` is `hai` and `b` is `bhi`.
        verdicts = (
            verdict or (len(word) == 1 and _listed(word.lower()) and before)
            for word, verdict, before in zip(words, hindi, [False, *hindi], strict=False)
        )
        for text, start, is_word in pieces:
            if not is_word:
                tokens.append(_symbol(text, start))
                continue
            opens_sentence = not tokens or (tokens[-1].language == "other" and tokens[-1].text != ",")
            language = cast(Language, given.get(start, _language(text, next(verdicts), opens_sentence)))
            if language == "en":
                word = standard_english(_roman(text))
                topic = english_topic(word)
                # A word that is not in the English word list is a name or a slip, and would only mislead the query.
                known = topic if topic and english_frequency(topic) >= _ENGLISH_WORD else None
                tokens.append(Token(text, start, "en", word, english=word, topic=known, stop=topic is None))
            else:
                tokens.append(Token(text, start, language, unstretched(_roman(text))[0]))
        return tokens

    def _gloss(self, tokens: list[Token], entries: Mapping[str, Word]) -> list[Token]:
        parts = ["", *(entries[token.text].part if token.language == "hi" else "" for token in tokens), ""]
        glossed = []
        for token, before, after in zip(tokens, parts, parts[2:], strict=False):
            if token.language == "hi":
                entry = entries[token.text]
                english, stop = entry.english, entry.part in ("stop", "aux")
                if entry.roman == "na" and after in _VERBS:  # Elsewhere it is the tag of `chalo na`.
                    english, stop = "not", False
                stop |= entry.part in _VERBS and before in _VERBS and english in _LIGHT_VERBS
                stop |= entry.part in _VERBS and english == "do"
                token = replace(
                    token,
                    standard=entry.roman,
                    devanagari=entry.devanagari or None,
                    english=english or None,
                    topic=None if stop else english or None,
                    stop=stop,
                )
            glossed.append(token)
        return glossed

    def _retranslate(self, tokens: list[Token], translate: Memo[str, str]) -> list[Token]:
        wanted = {t: t.devanagari for t in tokens if t.devanagari and not t.stop and t.topic != "not"}
        english = dict(zip(wanted, translate(list(wanted.values())), strict=True))
        return [replace(t, english=english[t] or None, topic=english[t] or None) if t in english else t for t in tokens]
