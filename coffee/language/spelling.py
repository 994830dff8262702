"""Keys under which different spellings of one Hindi word meet."""

import re

_SOUNDS = {"ee": "i", "oo": "u", "w": "v", "z": "j", "ph": "f", "q": "k", "chh": "ch", "cch": "ch", "ck": "k"}
_SOUND = re.compile("|".join(_SOUNDS))
_REPEAT = re.compile(r"(.)\1+")
_STRETCH = re.compile(r"(.)\1{2,}")
_DEVANAGARI_VARIANTS = str.maketrans({"\u093c": None, "\u0901": "\u0902"})
_NASAL_CLUSTER = re.compile("[ङञणनम]्(?=[क-घच-झट-ढत-धप-भ])")


def unstretched(word: str) -> list[str]:
    """What a word with stretched letters (`sooo`, `nahiii`) may stand for; else the word alone."""
    return list(dict.fromkeys([_STRETCH.sub(r"\1", word), _STRETCH.sub(r"\1\1", word)]))


def sound_key(roman: str) -> str:
    """Ignores vowel length, doubled letters and the choice between letters of one sound: `pyaar`, `pyar`."""
    return _REPEAT.sub(r"\1", _SOUND.sub(lambda match: _SOUNDS[match[0]], roman))


def loose_key(roman: str) -> str:
    """Also ignores the inner `a` that chat drops and Hindi leaves unspoken: `pagal`, `pgl`."""
    key = sound_key(roman).replace("ai", "e").replace("au", "o")
    return key[:1] + key[1:-1].replace("a", "") + key[1:][-1:]


def devanagari_key(word: str) -> str:
    """Ignores the nukta and the ways of writing a nasal."""
    return _NASAL_CLUSTER.sub("\u0902", word.translate(_DEVANAGARI_VARIANTS))
