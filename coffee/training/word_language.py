"""Trains the word-language classifier on HingLID, and on dialogue that the word lists can tag."""

import csv
import random
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F
from wordfreq import top_n_list

from coffee.language.frequency import english_frequency
from coffee.language.identify import LanguageIdentifier
from coffee.language.lexicon import lexicon
from coffee.language.tokens import fold, split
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


def tag_by_word_lists(text: str) -> Tagged:
    """Tags for untagged chat, where the word lists leave no doubt; else an empty sentence.

    HingLID's tweets seldom show `the`, `main` or `me` in a plain spoken sentence. Here such a word takes the language
    of the nearest sure words on both sides, if they agree.
    """
    words = [fold(word) for word, _, is_word in split(text) if is_word]

    def sure(word: str) -> bool | None:
        hindi, english = lexicon().exact(word) is not None, english_frequency(word) > 1e-5
        return hindi if hindi != english else None

    known = pd.Series([sure(word) for word in words], dtype="boolean")
    before, after = known.ffill().bfill(), known.bfill().ffill()
    doubtful = [word for word, tag in zip(words, known, strict=True) if tag is pd.NA]
    if known.count() < 2 or not before.equals(after) or not all(map(lexicon().exact, doubtful)):
        return [], []
    return words, before.tolist()


def with_homographs(sentences: list[Tagged]) -> list[Tagged]:
    """Copies of the wholly English sentences, with the word after an article swapped for one that Hindi has too.

    The corpora have `main` and `log` almost only as Hindi, so the network would not learn to ask their neighbours.
    """
    shared = [word for word in top_n_list("en", 3000) if len(word) > 2 and lexicon().exact(word)]
    chance, copies = random.Random(0), []
    for words, hindi in sentences:
        places = [place for place, word in enumerate(words[:-1], 1) if word in ("the", "a")]
        for place in [] if any(hindi) else places * 3:
            copies.append(([*words[:place], chance.choice(shared), *words[place + 1 :]], hindi))
    return copies


def with_loans(sentences: list[Tagged]) -> list[Tagged]:
    """Copies of the wholly Hindi sentences with English around a word that English has too: `office me meeting hai`."""
    loans = [word for word in top_n_list("en", 3000)[200:] if word.isalpha() and not lexicon().exact(word)]
    chance, copies = random.Random(0), []
    for words, hindi in sentences:
        places = [place for place, word in enumerate(words) if english_frequency(word) > 1e-4 and word != "the"]
        if places and len(words) > 3 and all(hindi):
            place = chance.choice(places)
            kept = [abs(other - place) != 1 for other in range(len(words))]
            copies.append(([w if keep else chance.choice(loans) for w, keep in zip(words, kept, strict=True)], kept))
    return copies


def train_identifier(sentences: list[Tagged], progress: Progress) -> LanguageIdentifier:
    torch.manual_seed(0)
    model = LanguageIdentifier()
    sentences = [sentence for sentence in sentences if sentence[0]]
    sentences += with_homographs(sentences) + with_loans(sentences)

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

    minimise(model, loss, examples=len(sentences), epochs=6, batch=32, rate=6e-3, progress=progress)
    return model
