"""The attributes by which utterances are filtered and sliced, and the derived columns that hold them.

| column | holds |
|---|---|
| `outcome` | fixed, broke, both right or both wrong; missing without gold |
| `confidence`, `plain_confidence` | the probability of the predicted label, with and without commonsense |
| `length` | words and names, without punctuation, numbers and emoji |
| `position` | the turn's number in its dialogue, from 1 |
| `cmi`, `dominant` | the code-mixing index, and the language of most words |
| `person` | the speaker, in one spelling for names that differ only in case |
| `flip` | whether the emotion differs from that of the same speaker's previous turn |
"""

import numpy as np
import pandas as pd

from analysis.bins import BINS, binned
from analysis.mixing import mixing
from analysis.scores import NO_ANSWER, outcome
from analysis.speakers import merged_names
from analysis.words import token_table
from coffee.errors import CoffeeError
from coffee.table import USER_PREFIX, probabilities

ATTRIBUTES = {
    "gold": "gold",
    "prediction": "prediction",
    "outcome": "outcome",
    "speaker": "speaker",
    "confidence": "confidence",
    "length": "length in words",
    "position": "turn number",
    "cmi": "code-mixing index",
    "dominant": "dominant language",
    "flip": "emotion flip",
    "tag": "note category",
}
FLIPS = ("flip", "no flip", "first turn")
NONE = "(none)"
"""Stands for a missing gold label, speaker, tag or value of the user's."""

_CONFIDENCE = {"coffee": "confidence", "plain": "plain_confidence"}
_DERIVED = {"outcome", *_CONFIDENCE.values(), "length", "position", "cmi", "dominant", "person", "flip"}


def add_features(table: pd.DataFrame) -> pd.DataFrame:
    """The table with the derived columns, made afresh. Give it whole dialogues: a flip looks at earlier turns."""
    measures = mixing(table)
    tokens = token_table(table, "languages")
    person = merged_names(table["speaker"])
    return table.assign(
        outcome=outcome(table),
        **{column: probabilities(table, system).max(axis="columns") for system, column in _CONFIDENCE.items()},
        length=np.bincount(tokens["at"][tokens["languages"] != "other"], minlength=len(table)),
        position=table["turn"] + 1,
        cmi=measures["cmi"],
        dominant=measures["dominant"],
        person=person,
        flip=_flips(table, person),
    )


def ensure_features(table: pd.DataFrame) -> pd.DataFrame:
    """The table itself if it has the derived columns already."""
    return table if _DERIVED.issubset(table.columns) else add_features(table)


def attributes_of(table: pd.DataFrame) -> list[str]:
    """`ATTRIBUTES`, then the file's own columns."""
    return [*ATTRIBUTES, *own_columns(table)]


def own_columns(table: pd.DataFrame) -> list[str]:
    return [column for column in table.columns if column.startswith(USER_PREFIX)]


def commonest_values(table: pd.DataFrame, attribute: str, system: str, most: int) -> list[str]:
    """A column of ids or times has a value for each utterance, which is too many to offer."""
    return values(table, attribute, system).value_counts().index[:most].tolist()


def title(attribute: str) -> str:
    return ATTRIBUTES.get(attribute, attribute.removeprefix(USER_PREFIX))


def values(table: pd.DataFrame, attribute: str, system: str = "coffee") -> pd.Series:
    """Each row's value, never missing, from a table with features. Prediction and confidence are `system`'s."""
    if attribute == "tag" and "tag" not in table:
        return pd.Series(NONE, table.index, dtype="str")
    columns = {"prediction": system, "confidence": _CONFIDENCE.get(system, f"{system}_confidence")}
    column = "person" if attribute == "speaker" and "person" in table else columns.get(attribute, attribute)
    if column not in table:
        raise CoffeeError(f"These utterances have no '{title(column)}' column: filter or slice by something else.")
    if attribute in BINS:
        return table[column]
    text = table[column].astype("str")
    return text.where(text.notna() & (text != ""), NO_ANSWER if attribute == "prediction" else NONE)


def groups(table: pd.DataFrame, attribute: str, system: str = "coffee") -> pd.Series:
    """`values` as a categorical, with numbers in their bins: what to group or colour by."""
    found = values(table, attribute, system)
    return (binned(found, attribute) if attribute in BINS else found.astype("category")).rename(attribute)


def _flips(table: pd.DataFrame, person: pd.Series) -> pd.Series:
    """By gold where there is one, else by COFFEE's prediction. Missing where the file names no speaker."""
    emotion = table["gold"].astype("str").fillna(table["coffee"])
    before = emotion.groupby([table["dialogue"], person], sort=False).shift()
    flips = pd.Index(FLIPS).take(np.select([before.isna(), before == emotion], [2, 1], 0))
    return pd.Series(flips, table.index).where(person != "")
