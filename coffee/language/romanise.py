"""Devanagari to everyday Roman spelling, for words outside the lexicon."""

import re

from indic_transliteration import sanscript

# ISO 15919 has one letter a sound, which keeps the rule for silent vowels simple.
_EVERYDAY = {"ā": "a", "ī": "i", "ū": "u", "ē": "e", "ō": "o", "ṁ": "n", "m̐": "n", "r̥": "ri", "ṛ": "d", "ṭ": "t"}
_EVERYDAY |= {"ḍ": "d", "ṇ": "n", "ṅ": "n", "ñ": "n", "ś": "sh", "ṣ": "sh", "ḥ": "h", "c": "ch", "k͟h": "kh", "ġ": "g"}
_LETTER = re.compile("|".join(sorted(_EVERYDAY, key=len, reverse=True)))
MAX_LETTERS = 40
_VOWEL, _CONSONANT = "[aāiīuūeēoō]", "[^aāiīuūeēoōṁ]h?"
_ENGLISH_VOWELS = str.maketrans("ऑॉॅ", "ओोे")


def romanise(devanagari: str) -> str:
    iso = sanscript.transliterate(
        devanagari[:MAX_LETTERS].translate(_ENGLISH_VOWELS), sanscript.DEVANAGARI, sanscript.ISO
    )
    iso = re.sub(f"({_VOWEL}.*{_CONSONANT})a$", r"\1", iso)  # The inherent vowel is silent at the end,
    medial = re.compile(f"(.*{_VOWEL}ṁ?{_CONSONANT})a(?={_CONSONANT}{_VOWEL})")
    while medial.match(iso):  # and between two open syllables, working back from the end.
        iso = medial.sub(r"\1", iso, count=1)
    return re.sub("[^a-z]", "", _LETTER.sub(lambda match: _EVERYDAY[match[0]], iso)) or devanagari
