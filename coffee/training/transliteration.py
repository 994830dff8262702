"""Trains the transliterator on Dakshina's Hindi files."""

import csv
import unicodedata
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor

from coffee.beam import END
from coffee.language.transliterator import DEVANAGARI, ROMAN, Transliterator, spell
from coffee.progress import Progress
from coffee.training.supervised import minimise

HELD_OUT = 0.1
"""The share of the running text, at its end, that is kept for scoring."""


def read_pairs(folder: Path, part: str) -> pd.DataFrame:
    """`devanagari` and `roman` words. `part` is train, dev, test, or text for the aligned running text."""
    name = "hi.romanized.rejoined.aligned.cased_nopunct" if part == "text" else f"hi.translit.sampled.{part}"
    pairs = pd.read_csv(
        next(folder.glob(f"{name}.tsv*")),
        sep="\t",
        names=["devanagari", "roman"],
        usecols=[0, 1],
        quoting=csv.QUOTE_NONE,
        keep_default_na=False,
    )
    pairs["devanagari"] = [unicodedata.normalize("NFC", word) for word in pairs["devanagari"]]
    pairs["roman"] = pairs["roman"].str.lower()
    return pairs[pairs["devanagari"].str.fullmatch(f"[{DEVANAGARI[1:]}]+") & pairs["roman"].str.fullmatch("[a-z]+")]


def split_text(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The running text to train on, without any dev or test word, and the part held out."""
    text = read_pairs(folder, "text")
    cut = int(len(text) * (1 - HELD_OUT))
    reserved = pd.concat([read_pairs(folder, "dev"), read_pairs(folder, "test")])["devanagari"]
    return text[:cut][~text[:cut]["devanagari"].isin(reserved)], text[cut:]


def train_transliterator(folder: Path, progress: Progress) -> Transliterator:
    torch.manual_seed(0)
    # Common words count for more than rare ones, but far less than their share of the text.
    counts = split_text(folder)[0].value_counts()
    text = counts.index.repeat((counts**0.5).round().astype(int)).to_frame(index=False)
    pairs = pd.concat([read_pairs(folder, "train"), text])
    letters, targets = spell(pairs["roman"].tolist(), ROMAN), spell(pairs["devanagari"].tolist(), DEVANAGARI)
    model = Transliterator()

    def trimmed(rows: Tensor) -> Tensor:
        return rows[:, : int((rows != END).sum(1).max()) + 1]

    def loss(batch: Tensor) -> Tensor:
        return model.loss(trimmed(letters[batch]), trimmed(targets[batch]))

    minimise(model, loss, examples=len(pairs), epochs=10, batch=192, rate=4e-3, progress=progress)
    return model
