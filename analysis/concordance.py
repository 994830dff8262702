"""Key word in context: a line for each occurrence of a word or phrase, or for each switch of language.

A line has `row` (its utterance's index in the table); `dialogue`, `turn` and `speaker`; `left`, `match` and `right`,
cut from the text as typed; the match's `language` and `word` (its first word's place in the utterance, from 0); and
`gold`, `plain` and `coffee`.
"""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from analysis.filter import EVERYTHING, Filter
from analysis.words import has_words, language_tokens, standard_forms, token_table
from coffee.language.tokens import fold
from coffee.table import SYSTEMS

Order = Literal["corpus", "left", "match", "right"]
"""`left` and `right` sort by the three nearest words, nearest first, in standard spelling; `match` as it was typed."""

_CONTEXT_TOKENS = 8
_ROWS_FOR_AN_EXAMPLE = 5000


def concordance(table: pd.DataFrame, query: str, where: Filter = EVERYTHING, order: Order = "corpus") -> pd.DataFrame:
    """Where the query's words stand in a row, in any spelling or script. Spellings come from the whole table."""
    forms = standard_forms(table, query)
    rows = where.apply(table) if where else table
    rows = rows[has_words(rows, forms)]
    tokens = token_table(rows, "words", "standards", "languages")
    hit = np.full(len(tokens), bool(forms))
    for offset, spellings in enumerate(forms):
        following = tokens[["standards", "at"]].shift(-offset)
        hit &= (following["standards"].isin(spellings) & (following["at"] == tokens["at"])).to_numpy()
    return _lines(rows, tokens, np.flatnonzero(hit), len(forms), order)


def switch_points(table: pd.DataFrame, where: Filter = EVERYTHING, order: Order = "corpus") -> pd.DataFrame:
    """Centred on the first word after each switch, so `language` is the one switched to."""
    rows = where.apply(table) if where else table
    tokens = token_table(rows, "words", "standards", "languages")
    spoken = language_tokens(tokens)
    return _lines(rows, tokens, spoken.index[spoken["switch"]].to_numpy(), 1, order)


def most_varied_word(table: pd.DataFrame) -> str:
    """A good first query: in the first rows, the commonest of the words with most spellings. Empty with no words."""
    tokens = language_tokens(token_table(table.head(_ROWS_FOR_AN_EXAMPLE), "words", "standards", "languages"))
    counts = tokens.groupby(["standards", "words"]).size().reset_index(name="n")
    counts["words"] = [fold(word) for word in counts["words"]]
    ranked = counts.groupby("standards").agg({"words": "nunique", "n": "sum"}).sort_values(["words", "n"])
    return str(ranked.index[-1]) if len(ranked) else ""


def _lines(rows: pd.DataFrame, tokens: pd.DataFrame, first: NDArray[np.intp], size: int, order: Order) -> pd.DataFrame:
    """`first` holds the place in `tokens` at which each match of `size` tokens begins."""
    owner = tokens["at"].to_numpy()
    if order != "corpus":
        column = "words" if order == "match" else "standards"
        offsets = {"left": range(-1, -4, -1), "match": range(size + 3), "right": range(size, size + 3)}[order]
        rank = tokens[column].cat.categories.argsort().argsort()[tokens[column].cat.codes]
        near = first + np.array(offsets)[::-1, None]
        inside = (near >= 0) & (near < len(owner)) & (owner.take(near, mode="clip") == owner[first])
        first = first[np.lexsort(np.where(inside, rank.take(near, mode="clip"), -1))]

    at, last = owner[first], first + size - 1
    starts = pa.array(rows["starts"].to_numpy(object), pa.list_(pa.int64())).flatten().to_numpy()
    lengths = np.array([len(word) for word in tokens["words"].cat.categories.tolist()], dtype=np.int64)
    ends = starts + lengths[tokens["words"].cat.codes]
    bounds = np.searchsorted(owner, np.arange(len(rows) + 1))
    left = starts[np.maximum(first - _CONTEXT_TOKENS, bounds[at])]
    right = ends[np.minimum(last + _CONTEXT_TOKENS, bounds[at + 1] - 1)]
    texts = rows["text"].to_numpy(object)[at].tolist()

    def cut(begin: NDArray[np.int64], end: NDArray[np.int64]) -> pd.Series:
        pieces = [text[i:j].strip() for text, i, j in zip(texts, begin.tolist(), end.tolist(), strict=True)]
        return pd.Series(pieces, dtype="str")

    place = ["dialogue", "turn", "speaker"]
    lines = rows[[*place, "gold", *SYSTEMS]].iloc[at].reset_index(names="row")
    lines = lines.assign(left=cut(left, starts[first]), match=cut(starts[first], ends[last]))
    lines = lines.assign(right=cut(ends[last], right), language=tokens["languages"].array[first].astype("str"))
    lines = lines.assign(word=first - bounds[at])
    return lines[["row", *place, "word", "left", "match", "right", "language", "gold", *SYSTEMS]]
