"""Trains the word-language classifier on HingLID."""

import csv
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from coffee.language.frequency import english_frequency
from coffee.language.identify import LanguageIdentifier
from coffee.language.lexicon import lexicon
from coffee.progress import Progress
from coffee.training.supervised import minimise

Tagged = tuple[list[str], list[bool]]
"""A sentence's words, and whether each is Hindi."""


def read_hinglid(path: Path) -> list[Tagged]:
    rows = pd.read_csv(
        path, sep="\t", names=["word", "tag"], quoting=csv.QUOTE_NONE, keep_default_na=False, skip_blank_lines=False
    )
    sentences = rows[rows["tag"] != ""].groupby((rows["tag"] == "").cumsum())
    return [(sentence["word"].tolist(), (sentence["tag"] == "HI").tolist()) for _, sentence in sentences]


def train_identifier(sentences: list[Tagged], progress: Progress, epochs: int = 8) -> LanguageIdentifier:
    torch.manual_seed(0)
    model = LanguageIdentifier()

    def loss(batch: Tensor) -> Tensor:
        words, tags = [], []
        for index in batch.tolist():
            # Tweets are longer than turns of a dialogue, so some are cut down to a few words.
            sentence, hindi = sentences[index]
            start = int(torch.randint(len(sentence), ()))
            span = slice(start, start + int(torch.randint(1, 7, ()))) if torch.rand(()) < 0.3 else slice(None)
            words.append(sentence[span])
            tags += hindi[span]
        return F.binary_cross_entropy_with_logits(model(words), torch.tensor(tags).float())

    minimise(model, loss, examples=len(sentences), epochs=epochs, batch=32, rate=6e-3, progress=progress)
    return model
