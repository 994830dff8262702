"""How common a word is in each language, as a share of running text; zero for a word that wordfreq does not list."""

from wordfreq import get_frequency_dict


def hindi_frequency(devanagari: str) -> float:
    return get_frequency_dict("hi", "small").get(devanagari, 0.0)


def english_frequency(word: str) -> float:
    return get_frequency_dict("en", "large").get(word, 0.0)
