"""What the model is given of each utterance. Every head gets the same, apart from the commonsense."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import torch
from scipy import sparse
from torch import Tensor

from coffee.corpus.dialogue import speaker_key
from coffee.encoder import pretrained
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.knowledge.reading import Reading
from coffee.knowledge.relations import RELATIONS
from coffee.model import cosmic
from coffee.model.backbones import backbone_text
from coffee.model.config import ModelConfig
from coffee.model.ngrams import ngram_counts


def pipeline_for(config: ModelConfig) -> KnowledgePipeline:
    return KnowledgePipeline(config.knowledge, config.translator, without=config.without)


def relations_for(config: ModelConfig) -> tuple[str, ...]:
    """COFFEE's relations, then those of heads that are named after one."""
    return tuple(dict.fromkeys([*config.relations, *(head for head in config.heads if head in RELATIONS)]))


def commonsense_for(head: str, topics: Tensor, inferences: Tensor, config: ModelConfig) -> Tensor:
    """What a head is given as commonsense: the only input in which heads differ.

    `inferences` has a block of columns for each of `relations_for(config)`.
    """
    blocks = len(config.relations)
    own = inferences[:, : blocks * topics.shape[1]]
    if head == "plain":
        return own.new_zeros(()).expand_as(own)
    if head == "topics-only":
        return topics.repeat(1, blocks)
    if head == "shuffled":
        return own[torch.randperm(len(own), generator=torch.Generator().manual_seed(0))]
    if head in RELATIONS:
        return inferences.split(topics.shape[1], 1)[relations_for(config).index(head)].repeat(1, blocks)
    return own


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
    aside: Tensor | None
    """What CoMPM's or COSMIC's context layer reads in place of the topics."""

    @classmethod
    def of(cls, readings: Sequence[Reading], pipeline: KnowledgePipeline, config: ModelConfig) -> "Words":
        topics, aside = pipeline.topic_vectors(readings), None
        if config.architecture == "compm":
            aside = pretrained(config.backbone).encode([backbone_text(reading, config) for reading in readings])
        elif config.architecture == "cosmic":
            aside = pipeline.states(topics, cosmic.RELATIONS)
        counts = ngram_counts(readings if config.topics else [replace(reading, topics=()) for reading in readings])
        return cls(topics, pipeline.inference_vectors(readings, relations_for(config)), counts, aside)


@dataclass(frozen=True)
class Inputs:
    """A row an utterance."""

    topics: Tensor
    commonsense: dict[str, Tensor]
    """By head."""
    counts: sparse.csr_array
    cast: Tensor
    aside: Tensor
    """What the context layer reads besides the turn vectors."""

    @classmethod
    def of(cls, speakers: Sequence[Sequence[str]], parts: Sequence[Words], config: ModelConfig) -> "Inputs":
        """`speakers` are by dialogue, and `parts` lie end to end."""
        topics, inferences = torch.cat([part.topics for part in parts]), torch.cat([part.inferences for part in parts])
        commonsense = {head: commonsense_for(head, topics, inferences, config) for head in config.heads}
        counts = sparse.vstack([part.counts for part in parts], "csr")
        topics = topics if config.topics else torch.zeros_like(topics)
        aside = torch.cat(asides) if (asides := [part.aside for part in parts if part.aside is not None]) else topics
        return cls(topics, commonsense, counts, cast_vectors(speakers, config.cast), aside)

    def dense(self, head: str) -> Tensor:
        """What the n-gram branch gets besides n-grams. The scales, chosen on validation, set how far it trusts each."""
        return torch.cat([0.5 * self.topics, 0.25 * self.commonsense[head], 0.3 * self.cast], -1)
