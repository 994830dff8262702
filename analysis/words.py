"""The table's tokens end to end, and finding a word among them whatever its spelling or script."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.fuzz import ratio

from coffee.language.romanise import romanise
from coffee.language.spelling import loose_key
from coffee.language.tokens import fold, is_devanagari, split

# Forgives one letter in a long word, but does not let `ghar` find `gharon`.
_LEAST_LIKENESS = 88


def token_table(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """A row a token, in order: these lists of text as categoricals, and `at`, its utterance's position in the table."""
    tokens: dict[str, Any] = {}
    for column in columns:
        lists = pa.array(table[column].to_numpy(object), pa.list_(pa.string()))
        tokens[column] = lists.flatten().dictionary_encode().to_pandas()
    return pd.DataFrame(tokens | {"at": lists.value_parent_indices().to_numpy()})


def language_tokens(tokens: pd.DataFrame) -> pd.DataFrame:
    """The Hindi and English tokens, with `switch` true of each whose predecessor in the utterance is in the other."""
    kept = tokens[tokens["languages"].isin(["hi", "en"])]
    return kept.assign(switch=kept["at"].diff().eq(0) & kept["languages"].cat.codes.diff().ne(0))


def standard_forms(table: pd.DataFrame, query: str) -> list[set[str]]:
    """For each word of the query, the standard forms that it stands for in this table: none if it is not there.

    A word that nobody typed is taken for the Hindi word that is spelt most like it. Nothing is a pattern.
    """
    tokens = token_table(table, "words", "standards", "languages")
    folded = np.array([fold(word) for word in tokens["words"].cat.categories.tolist()], dtype=object)
    found = []
    for word in (fold(typed) for typed, _, _ in split(query)):
        forms = set(tokens["standards"][(folded == word)[tokens["words"].cat.codes]].unique())
        found.append(forms or _nearest(tokens, romanise(word) if is_devanagari(word) else word))
    return found


def has_words(table: pd.DataFrame, forms: list[set[str]]) -> NDArray[np.bool_]:
    """Which rows hold one form from each set."""
    tokens = token_table(table, "standards")
    found = np.ones(len(table), dtype=bool)
    for spellings in forms:
        found &= np.bincount(tokens["at"][tokens["standards"].isin(spellings)], minlength=len(table)) > 0
    return found


def rows_with(table: pd.DataFrame, standard: str) -> pd.DataFrame:
    """The utterances that hold exactly this standard form, such as a key word."""
    return table[has_words(table, [{standard}])]


def _nearest(tokens: pd.DataFrame, word: str) -> set[str]:
    if word in tokens["standards"].cat.categories:
        return {word}
    hindi = tokens["standards"][tokens["languages"] == "hi"].value_counts()  # The commonest wins a tie.
    vocabulary = hindi.index[hindi > 0].tolist()
    match = process.extractOne(word, vocabulary, scorer=ratio, processor=_sound, score_cutoff=_LEAST_LIKENESS)
    return {match[0]} if match else set()


def _sound(word: str) -> str:
    """Also without the final `n` that only marks a nasal vowel: `nahin`, `hain`."""
    return loose_key(re.sub(r"(?<=..[ieou])n$", "", word))
