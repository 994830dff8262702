"""A trained model, ready to answer. One instance is safe to share between threads."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor

from coffee.corpus import Corpus, Dialogue, Turn
from coffee.devices import best_device, best_dtype
from coffee.encoder import Text, TextEncoder
from coffee.errors import CoffeeError
from coffee.hub import locate
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.knowledge.reading import MAX_CHARACTERS, Reading
from coffee.memo import Memo
from coffee.model.card import Card
from coffee.model.context import Layout
from coffee.model.inputs import Inputs, Words, backbone_text
from coffee.model.storage import load_model
from coffee.prediction import PredictedTurn, Prediction
from coffee.progress import Progress, in_parts, silent
from coffee.tabulate import tabulate

Spoken = tuple[str, Reading]
"""A speaker, and what the pipeline made of their words."""

_GROUP = 2000
"""Turns of whole dialogues that are held in memory together."""


@dataclass(frozen=True)
class CorpusPrediction:
    table: pa.Table
    vectors: dict[str, NDArray[np.float16]]
    """A row an utterance: `fine-tuned` from the backbone, and `fused` from COFFEE's gate."""


@dataclass(frozen=True)
class _Part:
    """Some consecutive turns, with all the work done that needs no context."""

    readings: Sequence[Reading]
    turns: Tensor
    cut: list[bool]
    words: Words


class Model:
    def __init__(self, folder: Path, progress: Progress = silent, dtype: torch.dtype | None = None) -> None:
        """`dtype` is the backbone's number format: by default the fastest that the processor has."""
        self.folder, self.card = folder, Card.read(folder)
        for name in self.card.config.downloads():
            locate(name, progress)
        self.pipeline = KnowledgePipeline(self.card.config.knowledge, self.card.config.translator)
        self._device = best_device()
        self._dtype = dtype or best_dtype(self._device)
        self._part = 384 if self._device.type == "cpu" else _GROUP  # Turns between reports of progress.
        self.config, self.backbone, self.classifier = load_model(folder, self.pipeline.encoder.width, self._dtype)
        self.backbone.to(self._device)
        self.classifier.network.to(self._device)
        self._read: Memo[tuple[str, tuple[tuple[int, str], ...]], Reading] = Memo(
            lambda keys: self.pipeline.read(
                [text for text, _ in keys], self.config.relations, [dict(k[1]) for k in keys]
            )
        )
        self._encode: Memo[Text, tuple[Tensor, bool]] = Memo(
            lambda texts: zip(self.backbone.encode(texts), self.backbone.too_long(texts), strict=True)
        )

    def predict(self, turns: Iterable[tuple[str, str]]) -> list[PredictedTurn]:
        """The turns of one dialogue, as (speaker, text). Turns seen before cost no backbone pass."""
        turns = list(turns)
        if any(isinstance(turn, str) or len(turn) != 2 for turn in turns):
            raise CoffeeError('A dialogue is a list of (speaker, text) pairs: write [("Anu", "Result aa gaya!")].')
        readings = self.read([Turn(speaker, text) for speaker, text in turns])
        return self.predict_read([list(zip((speaker for speaker, _ in turns), readings, strict=True))])

    def table(self, corpus: Corpus, progress: Progress = silent) -> pd.DataFrame:
        """The table that `coffee.table` describes."""
        return self.predict_corpus(corpus, progress).table.to_pandas()

    def read(self, turns: Sequence[Turn]) -> list[Reading]:
        """The pipeline's five steps, for the relations that this model uses."""
        return self._read([(turn.text, tuple(turn.languages.items())) for turn in turns])

    def predict_read(self, dialogues: Sequence[Sequence[Spoken]]) -> list[PredictedTurn]:
        """All turns of several dialogues, end to end. A reading's topics or inferences may have been edited."""
        readings = [reading for dialogue in dialogues for _, reading in dialogue]
        speakers = [[speaker for speaker, _ in dialogue] for dialogue in dialogues]
        return self._answer(speakers, [self._prepared(readings)])[0] if readings else []

    def predict_corpus(self, corpus: Corpus, progress: Progress = silent) -> CorpusPrediction:
        total = sum(len(dialogue.turns) for dialogue in corpus.dialogues)
        if not total:
            raise CoffeeError("There is nothing to predict: give at least one turn.")
        extras = list(dict.fromkeys(name for turn in corpus.turns() for name in turn.extras))
        tuned = np.empty((total, self.backbone.width), np.float16)
        fused = np.empty((total, self.config.width), np.float16)
        tables, start = [], 0
        for group in _groups(corpus.dialogues):
            turns = [turn for dialogue in group for turn in dialogue.turns]
            parts = []
            for first in range(0, len(turns), self._part):
                progress("Predicting", start + first, total)
                parts.append(self._prepared(self.read(turns[first : first + self._part])))
            speakers = [[turn.speaker for turn in dialogue.turns] for dialogue in group]
            rows = slice(start, start := start + len(turns))
            predicted, tuned[rows], fused[rows] = self._answer(speakers, parts)
            tables.append(tabulate(group, predicted, extras))
        progress("Predicting", total, total)
        return CorpusPrediction(pa.concat_tables(tables), {"fine-tuned": tuned, "fused": fused})

    def vectors(self, turns: Sequence[Turn], pretrained: bool, progress: Progress = silent) -> NDArray[np.float16]:
        """Each turn alone, through the backbone as it was before training or after."""
        encoder = self._pretrained if pretrained else self.backbone
        parts = (
            encoder.encode([backbone_text(reading, self.config.text_form) for reading in self.read(part)]).half()
            for part in in_parts(turns, self._part, "Encoding", progress)
        )
        return torch.cat(list(parts)).numpy()

    @cached_property
    def _pretrained(self) -> TextEncoder:
        return TextEncoder(self.config.backbone, self._dtype).to(self._device)

    def _prepared(self, readings: Sequence[Reading]) -> _Part:
        encoded = self._encode([backbone_text(reading, self.config.text_form) for reading in readings])
        cut = [long or len(reading.text) > MAX_CHARACTERS for (_, long), reading in zip(encoded, readings, strict=True)]
        words = Words.of(readings, self.pipeline, self.config.relations)
        return _Part(readings, torch.stack([vector for vector, _ in encoded]), cut, words)

    def _answer(
        self, speakers: Sequence[Sequence[str]], parts: Sequence[_Part]
    ) -> tuple[list[PredictedTurn], NDArray[np.float32], NDArray[np.float32]]:
        """The predictions, the turn vectors and the fused vectors."""
        turns, layout = torch.cat([part.turns for part in parts]), Layout.of(speakers)
        opinions = self.classifier.opinions(
            turns, Inputs.of(speakers, [part.words for part in parts], self.config), layout
        )
        probabilities = self.classifier.probabilities(opinions)
        plain, coffee = (
            [Prediction(dict(zip(self.config.labels, row, strict=True))) for row in probabilities[system].tolist()]
            for system in ("plain", "coffee")
        )
        fused = opinions["coffee"].fused
        predicted = map(
            PredictedTurn,
            (speaker for names in speakers for speaker in names),
            (reading for part in parts for reading in part.readings),
            plain,
            coffee,
            fused.lambda_k.tolist(),
            fused.lambda_v.tolist(),
            fused.gate.mean(-1).tolist(),
            (row[: turn + 1] for row, turn in zip(fused.attention.tolist(), layout.position.tolist(), strict=True)),
            (cut for part in parts for cut in part.cut),
        )
        return list(predicted), turns.numpy(), fused.vectors.cpu().numpy()


def _groups(dialogues: Sequence[Dialogue]) -> Iterator[list[Dialogue]]:
    group: list[Dialogue] = []
    size = 0
    for dialogue in dialogues:
        group.append(dialogue)
        size += len(dialogue.turns)
        if size >= _GROUP:
            yield group
            group, size = [], 0
    if size:
        yield group
