"""A COMET checkpoint, such as mismayil/comet-bart-ai2, as the knowledge source."""

import math
from collections.abc import Sequence
from threading import Lock

import torch
from torch.nn import functional as F

from coffee.knowledge.relations import BEAMS, Inference, Inferences
from coffee.seq2seq import load_seq2seq

ANY_EVENT = "PersonX does something"


class CheckpointSource:
    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = load_seq2seq(name)
        self._lock = Lock()

    def infer(self, events: Sequence[str], relations: Sequence[str]) -> list[Inferences]:
        with self._lock:
            return [{relation: self._answer(event, relation) for relation in relations} for event in events]

    @torch.no_grad()
    def _answer(self, event: str, relation: str) -> list[Inference]:
        queries = [f"{head} {relation} [GEN]" for head in (event, ANY_EVENT)]
        asked, unspecific = (
            self._tokenizer(query, return_tensors="pt", truncation=True, max_length=128).to(self._model.device)
            for query in queries
        )
        beams = self._model.generate(**asked, num_beams=BEAMS, num_return_sequences=BEAMS, max_length=24, min_length=0)
        texts = [text.strip() for text in self._tokenizer.batch_decode(beams, skip_special_tokens=True)]

        def log_probabilities(query: dict[str, torch.Tensor]) -> list[float]:
            repeated = {name: ids.expand(BEAMS, -1) for name, ids in query.items()}
            logits = self._model(**repeated, decoder_input_ids=beams[:, :-1]).logits
            # The end mark counts; the padding after it, which some checkpoints write as further end marks, does not.
            ended = F.pad(beams[:, 1:-1] == self._tokenizer.eos_token_id, (1, 0)).cumsum(1) > 0
            losses = F.cross_entropy(logits.mT, beams[:, 1:], reduction="none")
            return (-losses.masked_fill(ended, 0).sum(1)).tolist()

        scored = zip(texts, log_probabilities(asked), log_probabilities(unspecific), strict=True)
        answers: dict[str, Inference] = {}
        for text, score, prior in sorted(scored, key=lambda beam: -beam[1]):
            if text and text.lower() != "none":
                answers.setdefault(text, Inference(text, math.exp(score), math.exp(score - prior)))
        return list(answers.values())
