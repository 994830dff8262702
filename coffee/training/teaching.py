"""Distillation: one model learns the average opinion of several, on the training text and on remixes of it."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from coffee.cache import Results
from coffee.corpus import Corpus, Dialogue, Turn
from coffee.errors import CoffeeError
from coffee.model.card import Card
from coffee.predictor import Model
from coffee.progress import Progress
from coffee.table import SYSTEMS, probabilities

REMIXES = 1


def with_remixes(corpora: Sequence[Corpus]) -> Corpus:
    """The dialogues, then unlabelled remixes of them: text of the same kind that no teacher has learnt by heart."""
    chance, dialogues = random.Random(0), [dialogue for corpus in corpora for dialogue in corpus.dialogues]
    for corpus in list(corpora) * REMIXES:
        said = [turn.text.split() for turn in corpus.turns()]
        for dialogue in corpus.dialogues:
            turns = (Turn(t.speaker, _remixed(t.text.split(), chance.choice(said), chance)) for t in dialogue.turns)
            dialogues.append(replace(dialogue, turns=tuple(turns)))
    return Corpus("lessons", tuple(Dialogue(str(number), d.turns) for number, d in enumerate(dialogues)))


def _remixed(own: list[str], other: list[str], chance: random.Random) -> str:
    """One utterance's beginning with the other's end."""
    first, second = chance.sample([own, other], 2)
    return " ".join(first[: chance.randint(1, len(first) or 1)] + second[chance.randrange(len(second) or 1) :])


def check_teachers(teachers: Sequence[Path], labels: Sequence[str]) -> None:
    for folder in teachers:
        if set(Card.read(folder).config.labels) != set(labels):
            raise CoffeeError(f"The teacher {folder} has other labels than the training data: train it on that data.")


def opinion_of(teachers: Sequence[Path], corpus: Corpus, labels: Sequence[str], progress: Progress) -> Tensor:
    """[turns, labels]. Both heads of every teacher count, and every head of the pupil is taught the same."""
    tables = (Results(corpus, partial(Model, folder), folder).table(progress) for folder in teachers)
    odds = [probabilities(table, system)[list(labels)].to_numpy() for table in tables for system in SYSTEMS]
    return torch.tensor(np.mean(odds, 0), dtype=torch.float32)
