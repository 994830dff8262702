"""A trained model, ready to answer. One instance is safe to share between threads."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor

from coffee.corpus import Corpus, Dialogue, Turn
from coffee.devices import best_device, best_dtype
from coffee.encoder import Text
from coffee.encoder import pretrained as untrained
from coffee.errors import CoffeeError
from coffee.hub import locate
from coffee.knowledge.reading import MAX_CHARACTERS, Reading
from coffee.memo import Memo
from coffee.model.backbones import backbone_text, turn_texts, turn_vectors
from coffee.model.card import Card
from coffee.model.context import Layout
from coffee.model.dialogxl import MemoryEncoder
from coffee.model.fusion import Fused
from coffee.model.inputs import Inputs, Words, pipeline_for
from coffee.model.storage import load_model
from coffee.prediction import PredictedTurn, Prediction
from coffee.progress import Progress, in_parts, silent
from coffee.table import SYSTEMS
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


class Model:
    def __init__(self, folder: Path, progress: Progress = silent, dtype: torch.dtype | None = None) -> None:
        """`dtype` is the backbone's number format: by default the fastest that the processor has."""
        self.folder, self.card = folder, Card.read(folder)
        for name in self.card.config.downloads():
            locate(name, progress)
        self.pipeline = pipeline_for(self.card.config)
        device = best_device()
        self._part = 384 if device.type == "cpu" else _GROUP  # Turns between reports of progress.
        self.config, self.backbone, self.classifier = load_model(
            folder, self.pipeline.encoder.width, device, dtype or best_dtype(device)
        )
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
        if not all(map(_is_pair, turns)):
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
        if not readings:
            return []
        return self._answer(speakers, readings, [Words.of(readings, self.pipeline, self.config)], silent)[0]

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
            readings, words = [], []
            # Reading takes about a third of the time, and the backbone the rest.
            for part in in_parts(turns, self._part, "Predicting", _within(progress, start, 1 / 3, total)):
                readings += (read := self.read(part))
                words.append(Words.of(read, self.pipeline, self.config))
            encoding = _within(progress, start + len(turns) / 3, 2 / 3, total)
            speakers = [[turn.speaker for turn in dialogue.turns] for dialogue in group]
            rows = slice(start, start := start + len(turns))
            predicted, tuned[rows], fused[rows] = self._answer(speakers, readings, words, encoding)
            tables.append(tabulate(group, predicted, extras))
        progress("Predicting", total, total)
        return CorpusPrediction(pa.concat_tables(tables), {"fine-tuned": tuned, "fused": fused})

    def vectors(self, turns: Sequence[Turn], pretrained: bool, progress: Progress = silent) -> NDArray[np.float16]:
        """Each turn alone, through the backbone as it was before training or after."""

        def encoded(part: Sequence[Turn]) -> Tensor:
            if pretrained:
                return untrained(self.config.backbone).encode([backbone_text(r, self.config) for r in self.read(part)])
            return self.backbone.encode(turn_texts([[turn.speaker] for turn in part], self.read(part), self.config))

        return torch.cat([encoded(part).half() for part in in_parts(turns, self._part, "Encoding", progress)]).numpy()

    def _turn_vectors(self, texts: Sequence[Text], layout: Layout, progress: Progress) -> tuple[Tensor, list[bool]]:
        """And whether each text was too long."""
        if isinstance(self.backbone, MemoryEncoder):  # Its vectors depend on more than their texts.
            return turn_vectors(self.backbone, texts, layout), self.backbone.too_long(texts)
        found = [pair for part in in_parts(texts, self._part, "Predicting", progress) for pair in self._encode(part)]
        return torch.stack([vector for vector, _ in found]), [long for _, long in found]

    def _answer(
        self, speakers: Sequence[Sequence[str]], readings: Sequence[Reading], words: Sequence[Words], progress: Progress
    ) -> tuple[list[PredictedTurn], NDArray[np.float32], NDArray[np.float32]]:
        """The predictions, the turn vectors and the fused vectors."""
        layout = Layout.of(speakers)
        turns, cut = self._turn_vectors(turn_texts(speakers, readings, self.config), layout, progress)
        opinions = self.classifier.opinions(turns, Inputs.of(speakers, words, self.config), layout)
        probabilities = self.classifier.probabilities(opinions)
        plain, coffee = (
            [Prediction(dict(zip(self.config.labels, row, strict=True))) for row in probabilities[system].tolist()]
            for system in SYSTEMS
        )
        fused = cast(Fused, opinions["coffee"].fused)
        predicted = map(
            PredictedTurn,
            (speaker for names in speakers for speaker in names),
            readings,
            plain,
            coffee,
            fused.lambda_k.tolist(),
            fused.lambda_v.tolist(),
            fused.gate.mean(-1).tolist(),
            (row[: turn + 1] for row, turn in zip(fused.attention.tolist(), layout.position.tolist(), strict=True)),
            (long or len(reading.text) > MAX_CHARACTERS for long, reading in zip(cut, readings, strict=True)),
        )
        return list(predicted), turns.numpy(), fused.vectors.cpu().numpy()


def _is_pair(turn: object) -> bool:
    if isinstance(turn, str) or not isinstance(turn, Collection):
        return False
    return len(turn) == 2 and all(isinstance(part, str) for part in turn)


def _within(progress: Progress, start: float, scale: float, total: int) -> Progress:
    return lambda task, done, _: progress(task, int(start + scale * done), total)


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
