"""`everyday.tsv`: model-written and model-labelled utterances with one evident emotion, never trained on."""

from pathlib import Path

import pandas as pd

from coffee import Corpus, Dialogue, Turn


def everyday_rows(split: str) -> pd.DataFrame:
    """`emotion`, and the utterance as `roman`, `devanagari` and `chat`. Choose on `val`; report `test`."""
    rows = pd.read_csv(Path(__file__).with_name("everyday.tsv"), sep="\t", keep_default_na=False)
    return rows[rows["split"] == split].reset_index(drop=True)


def alone(texts: pd.Series, emotions: pd.Series) -> Corpus:
    """Each utterance as a dialogue of its own."""
    turns = map(Turn, [""] * len(texts), texts, emotions)
    return Corpus("everyday", tuple(Dialogue(str(number), (turn,)) for number, turn in enumerate(turns)))
