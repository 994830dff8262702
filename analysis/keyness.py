"""The words that set one group of utterances apart from another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.filter import Filter
from analysis.scores import is_right
from analysis.words import token_table
from coffee.errors import CoffeeError


@dataclass(frozen=True, slots=True)
class Group:
    """The rows that pass a filter. With `correct`, only those that the filter's system gets right, or wrong."""

    where: Filter
    correct: bool | None = None

    def index(self, table: pd.DataFrame) -> pd.Index:
        rows = self.where.apply(table)
        if self.correct is None:
            return rows.index
        return rows.index[rows["gold"].notna() & (is_right(rows, self.where.system) == self.correct)]


def contrast(
    table: pd.DataFrame, target: Group, reference: Group, least_g2: float, fewest_dialogues: int
) -> tuple[pd.DataFrame, pd.Index, pd.Index]:
    """`keyness`, and the index of each group. G² needs separate groups, so a row in both counts only for `target`.

    A word must occur in `fewest_dialogues` of the group that it is typical of, or one scene's topic would rank first.
    """
    ours = target.index(table)
    theirs = reference.index(table).difference(ours)
    words = keyness(table.loc[ours], table.loc[theirs], least_g2)
    spread = words["dialogues"].where(words["log_ratio"] > 0, words["reference_dialogues"])
    return words[spread >= fewest_dialogues], ours, theirs


def keyness(target: pd.DataFrame, reference: pd.DataFrame, least_g2: float = 6.63) -> pd.DataFrame:
    """A row a word in its standard spelling, from the most typical of `target` to the most typical of `reference`.

    `log_ratio` is the binary log of the ratio of relative frequencies, with half an occurrence for none (Hardie 2014).
    `g2` is the log-likelihood of the full two-by-two table; 6.63 is p < 0.01 for one word, so about one in a hundred
    passes by chance. G² takes words as independent: beware a word whose `count` comes from few `dialogues`.
    `analysis.words.rows_with` gives a word's utterances.
    """
    ours, theirs = _frequencies(target), _frequencies(reference)
    words = ours.join(theirs.add_prefix("reference_"), how="outer").fillna(0).astype(int)
    counts = words[["count", "reference_count"]].to_numpy()
    sizes = counts.sum(axis=0)
    observed = np.stack([counts, sizes - counts])
    expected = observed.sum(axis=2, keepdims=True) * sizes / sizes.sum()
    ratio = np.divide(observed, expected, out=np.ones_like(expected), where=observed > 0)
    rates = counts.clip(0.5) / sizes
    words = words.assign(
        per_thousand=1000 * counts[:, 0] / sizes[0],
        reference_per_thousand=1000 * counts[:, 1] / sizes[1],
        log_ratio=np.log2(rates[:, 0] / rates[:, 1]),
        g2=(2 * observed * np.log(ratio)).sum(axis=(0, 2)).clip(0),
    )
    return words[words["g2"] >= least_g2].sort_values(["log_ratio", "g2"], ascending=False)


def _frequencies(rows: pd.DataFrame) -> pd.DataFrame:
    """Of words and names; punctuation, numbers and emoji are not counted."""
    tokens = token_table(rows, "standards", "languages")
    tokens = tokens[tokens["languages"] != "other"]
    if tokens.empty:
        raise CoffeeError("One of the two groups has no words to compare: choose groups that both hold utterances.")
    tokens = tokens.assign(dialogue=pd.factorize(rows["dialogue"])[0][tokens["at"]])
    counts = tokens.groupby("standards").agg(count=("dialogue", "size"), dialogues=("dialogue", "nunique"))
    return counts.set_axis(counts.index.astype("str").rename("word"))
