"""What the model is given of each utterance. Every head gets the same, apart from the commonsense."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import torch
from scipy import sparse
from torch import Tensor

from coffee.encoder import Text
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.knowledge.reading import Reading
from coffee.model.config import ModelConfig
from coffee.model.context import speaker_key
from coffee.model.ngrams import ngram_counts


def _joined(words: Iterable[str]) -> str:
    # A closing full stop is a habit of the typist, and says nothing about the speaker.
    return re.sub(r"(?<!\.)\.$", "", re.sub(r" (?=[.,!?])", "", " ".join(words)))


def backbone_text(reading: Reading, form: str) -> Text:
    """The utterance in standard spelling, in one of three forms.

    text: `mujhe darr lag raha hai`; text+gloss: that, then `fear seem`; english: `me fear seem -ing is`.
    """
    tokens = reading.tokens
    if form == "english":
        return _joined(token.english or token.standard for token in tokens)
    text = _joined(token.standard for token in tokens)
    gloss = " ".join(token.topic for token in tokens if token.topic and token.language == "hi")
    return (text, gloss) if form == "text+gloss" and gloss else text


def commonsense_for(head: str, topics: Tensor, inferences: Tensor) -> Tensor:
    """What a head is given as commonsense: the only input in which heads differ."""
    if head == "plain":
        return inferences.new_zeros(()).expand_as(inferences)
    if head == "topics-only":
        return topics.repeat(1, inferences.shape[1] // topics.shape[1])
    if head == "shuffled":
        return inferences[torch.randperm(len(inferences), generator=torch.Generator().manual_seed(0))]
    return inferences


def cast_vectors(speakers: Sequence[Sequence[str]], cast: Sequence[str]) -> Tensor:
    """[turns, cast]: who speaks, once two of the training cast have spoken in the dialogue.

    One alone is more likely a namesake, who should not inherit a character's habits.
    """
    vectors = torch.zeros(sum(map(len, speakers)), len(cast))
    rows = count()
    for names in speakers:
        heard = set()
        for name, row in zip(map(speaker_key, names), rows, strict=False):
            if name in cast:
                heard.add(name)
                vectors[row, cast.index(name)] = float(len(heard) > 1)
    return vectors


class Words(NamedTuple):
    """What depends on an utterance alone, so that a long dialogue can be worked through in parts."""

    topics: Tensor
    inferences: Tensor
    counts: sparse.csr_array

    @classmethod
    def of(cls, readings: Sequence[Reading], pipeline: KnowledgePipeline, relations: Sequence[str]) -> "Words":
        return cls(
            pipeline.topic_vectors(readings), pipeline.inference_vectors(readings, relations), ngram_counts(readings)
        )


@dataclass(frozen=True)
class Inputs:
    """A row an utterance."""

    topics: Tensor
    commonsense: dict[str, Tensor]
    """By head."""
    counts: sparse.csr_array
    cast: Tensor

    @classmethod
    def of(cls, speakers: Sequence[Sequence[str]], parts: Sequence[Words], config: ModelConfig) -> "Inputs":
        """`speakers` are by dialogue, and `parts` lie end to end."""
        topics, inferences = torch.cat([part.topics for part in parts]), torch.cat([part.inferences for part in parts])
        commonsense = {head: commonsense_for(head, topics, inferences) for head in config.heads}
        counts = sparse.vstack([part.counts for part in parts], "csr")
        return cls(topics, commonsense, counts, cast_vectors(speakers, config.cast))

    def dense(self, head: str) -> Tensor:
        """What the n-gram branch gets besides n-grams. The scales, chosen on validation, set how far it trusts each."""
        return torch.cat([0.5 * self.topics, 0.25 * self.commonsense[head], 0.3 * self.cast], -1)
