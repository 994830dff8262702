"""Labelled dialogues made ready for the training loop."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor

from coffee.corpus import Dialogue
from coffee.encoder import Text
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.model.backbones import turn_texts
from coffee.model.config import ModelConfig
from coffee.model.context import Layout
from coffee.model.inputs import Inputs, Words, relations_for
from coffee.progress import Progress, in_parts

UNLABELLED = -100
"""Such a turn is still context for the others."""


@dataclass(frozen=True)
class Examples:
    texts: list[Text]
    speakers: list[str]
    inputs: Inputs
    targets: Tensor
    dialogues: list[range]
    taught: Tensor | None = None
    """The teachers' probabilities for every turn."""

    @classmethod
    def of(
        cls, dialogues: Sequence[Dialogue], pipeline: KnowledgePipeline, config: ModelConfig, progress: Progress
    ) -> "Examples":
        turns, relations = [turn for dialogue in dialogues for turn in dialogue.turns], relations_for(config)
        readings = [
            reading
            for part in in_parts(turns, 1024, "Finding commonsense", progress)
            for reading in pipeline.read([t.text for t in part], relations, [t.languages for t in part])
        ]
        speakers = [[turn.speaker for turn in dialogue.turns] for dialogue in dialogues]
        return cls(
            turn_texts(speakers, readings, config),
            [turn.speaker for turn in turns],
            Inputs.of(speakers, [Words.of(readings, pipeline, config)], config),
            torch.tensor([config.labels.index(turn.gold) if turn.gold else UNLABELLED for turn in turns]),
            spans([len(dialogue.turns) for dialogue in dialogues]),
        )

    @property
    def labelled(self) -> Tensor:
        return self.targets != UNLABELLED

    def weighted_targets(self, class_weights: Tensor, teaching: float) -> Tensor:
        """[turns, labels]. Teachers were trained with class weights already, and alone teach an unlabelled turn."""
        gold = torch.zeros(len(self.targets), len(class_weights))
        gold[self.labelled] = class_weights.diag()[self.targets[self.labelled]]
        if self.taught is None:
            return gold
        return torch.where(self.labelled[:, None], torch.lerp(gold, self.taught, teaching), self.taught)

    def layout(self, stretches: Sequence[range]) -> Layout:
        return Layout.of([[self.speakers[row] for row in stretch] for stretch in stretches])

    def batches(self, size: int, shuffler: random.Random) -> list[list[range]]:
        """One epoch. Dialogues are cut at random into short stretches, so that a batch mixes several scenes."""
        stretches = []
        for rest in self.dialogues:
            while rest:
                length = shuffler.randint(6, 16)
                stretches.append(rest[:length])
                rest = rest[length:]
        if self.taught is None:
            labelled = self.labelled.tolist()
            stretches = [stretch for stretch in stretches if any(labelled[row] for row in stretch)]
        shuffler.shuffle(stretches)
        batches: list[list[range]] = [[]]
        for stretch in stretches:
            if sum(map(len, batches[-1])) >= size:
                batches.append([])
            batches[-1].append(stretch)
        return batches


def spans(lengths: Sequence[int]) -> list[range]:
    """The rows of each dialogue when they lie end to end."""
    return [range(end - length, end) for length, end in zip(lengths, accumulate(lengths), strict=True)]
