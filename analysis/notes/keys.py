"""Finding an utterance again, by what was said: never by file name, dialogue id, gold label or model.

A key has two halves. The first is exact: the whole dialogue, which copy of it this is, and the turn. The second is the
passage that ends in the turn, which finds it again after its dialogue grew or was mended somewhere else.
"""

import hashlib
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_PASSAGE_TURNS = 3
# Shorter passages, such as an exchange of greetings, recur in dialogues that have nothing to do with each other.
_PASSAGE_LENGTH = 60


def with_keys(table: pd.DataFrame) -> pd.DataFrame:
    """The table with the columns `key` and `passage`. Unless it has them already, it must be the whole corpus."""
    if "key" in table:
        return table
    said = zip(table["speaker"].tolist(), table["text"].tolist(), strict=True)
    lines = [unicodedata.normalize("NFC", " ".join(f"{speaker}\0{text}".split())) for speaker, text in said]
    dialogues: dict[str, list[int]] = {}
    names = table["dialogue"].tolist()
    for at in np.argsort(table["turn"].to_numpy(), kind="stable").tolist():
        dialogues.setdefault(names[at], []).append(at)
    keys = [""] * len(table)
    copies: Counter[str] = Counter()
    for places in dialogues.values():
        turns = [lines[at] for at in places]
        whole = _digest("\n".join(turns))
        for turn, at in enumerate(places):
            passage = "\n".join(turns[max(turn + 1 - _PASSAGE_TURNS, 0) : turn + 1])
            keys[at] = f"{whole}-{copies[whole]}-{turn}/{_digest(passage) if len(passage) >= _PASSAGE_LENGTH else ''}"
        copies[whole] += 1
    # Whether a passage occurs only once is settled here, since a slice cannot tell.
    passages = pd.Index([_passage(key) for key in keys], dtype="str")
    return table.assign(key=pd.array(keys, dtype="str"), passage=passages.where(~passages.duplicated(keep=False), ""))


def locate(keys: list[str], table: pd.DataFrame) -> NDArray[np.intp]:
    """Each key's position in a table `with_keys`, or -1."""
    found = pd.Index(table["key"]).get_indexer(pd.Index(keys, dtype="str"))
    if len(lost := np.flatnonzero(found < 0)):
        single = np.flatnonzero(table["passage"] != "")
        wanted = pd.Index([_passage(keys[at]) for at in lost], dtype="str")
        found[lost] = np.append(single, -1)[pd.Index(table["passage"]).take(single).get_indexer(wanted)]
    return found


def _passage(key: str) -> str:
    return key.rpartition("/")[2]


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()
