"""The paper's commonsense extraction (section 5.2): from a code-mixed utterance to inferences and their vectors."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional as F

from coffee.hub import locate
from coffee.knowledge.checkpoint import CheckpointSource
from coffee.knowledge.generator import BundledSource
from coffee.knowledge.reading import MAX_CHARACTERS, Reading
from coffee.knowledge.relations import RELATIONS, Inferences, KnowledgeSource
from coffee.knowledge.sentences import SentenceEncoder
from coffee.language.pipeline import LanguagePipeline
from coffee.memo import Memo
from coffee.names import BUNDLED, LEXICON, downloads
from coffee.progress import Progress, silent

ALL_RELATIONS = tuple(RELATIONS)


class KnowledgePipeline:
    """`source` is "bundled" or a COMET checkpoint; `translator` is "lexicon" or a Marian checkpoint.

    Words in the language `without` give no topics.
    """

    def __init__(
        self, source: str = BUNDLED, translator: str = LEXICON, progress: Progress = silent, without: str | None = None
    ) -> None:
        for name in downloads(source, translator):
            locate(name, progress)
        self.language, self.without = LanguagePipeline(translator), without
        self.encoder = SentenceEncoder()
        self.source: KnowledgeSource = (
            BundledSource.load(self.encoder) if source == BUNDLED else CheckpointSource(source)
        )
        if isinstance(self.source, BundledSource):
            self.source.generator.to(self.encoder.device)
        self._inferred: Memo[tuple[str, tuple[str, ...]], Inferences] = Memo(
            lambda queries: self.source.infer([event for event, _ in queries], queries[0][1])
        )

    def read(
        self, texts: Sequence[str], relations: Sequence[str] = ALL_RELATIONS, given: Sequence[Mapping[int, str]] = ()
    ) -> list[Reading]:
        """All five steps. `given` has, for each text, word languages by offset that override ours."""
        tokens = self.language.analyse([text[:MAX_CHARACTERS] for text in texts], given)
        topics = [
            tuple(dict.fromkeys(t.topic for t in row if t.topic and t.language != self.without)) for row in tokens
        ]
        inferences = self.infer([" ".join(row) for row in topics], relations)
        return list(map(Reading, texts, map(tuple, tokens), topics, inferences))

    def infer(self, events: Sequence[str], relations: Sequence[str] = ALL_RELATIONS) -> list[Inferences]:
        """The last step alone, on English. An empty event has no inferences."""
        answers = iter(self._inferred([(event, tuple(relations)) for event in events if event.strip()]))
        return [next(answers) if event.strip() else {relation: [] for relation in relations} for event in events]

    def topic_vectors(self, readings: Sequence[Reading]) -> Tensor:
        """[readings, width]; zero where there are no topics."""
        vectors = self.encoder.vectors([" ".join(reading.topics) for reading in readings])
        return vectors * torch.tensor([bool(reading.topics) for reading in readings])[:, None]

    @torch.no_grad()
    def states(self, topics: Tensor, relations: Sequence[str]) -> Tensor:
        """[topic vectors, relations * width]: what the generator holds before it writes an answer."""
        events = topics.to(self.encoder.device)
        numbers = torch.tensor([ALL_RELATIONS.index(relation) for relation in relations], device=events.device)
        return cast(BundledSource, self.source).generator.query(events[:, None], numbers).flatten(1).cpu()

    def inference_vectors(self, readings: Sequence[Reading], relations: Sequence[str]) -> Tensor:
        """[readings, relations * width]: for each relation, its inferences' vectors averaged by their probability."""
        lists = [reading.inferences[relation] for reading in readings for relation in relations]
        every = [inference for found in lists for inference in found]
        rows = {text: row for row, text in enumerate(dict.fromkeys(inference.text for inference in every))}
        sums = F.embedding_bag(
            torch.tensor([rows[inference.text] for inference in every], dtype=torch.long),
            self.encoder.vectors(list(rows)),
            torch.tensor([0, *accumulate(map(len, lists[:-1]))]),
            mode="sum",
            per_sample_weights=torch.tensor([inference.probability for inference in every]),
        )
        return F.normalize(sums, dim=-1, eps=1e-30).view(len(readings), -1)
