"""The bundled knowledge model: a small COMET of our own (after Bosselut et al. 2019), trained on ATOMIC."""

import re
from collections.abc import Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from coffee.beam import END, beam_search, teacher_forcing
from coffee.knowledge.relations import BEAMS, RELATIONS, Inference, Inferences
from coffee.knowledge.sentences import SentenceEncoder
from coffee.paths import ASSETS

WEIGHTS = ASSETS / "knowledge.safetensors"
MAX_TAIL = 5
"""Word pieces in an answer."""


class Generator(nn.Module):
    """A GRU that writes an answer from an event's sentence vector and a relation. A zero vector means any event."""

    piece_ids: Tensor

    def __init__(self, piece_ids: Tensor, width: int) -> None:
        super().__init__()
        self.register_buffer("piece_ids", piece_ids)  # Our symbols, as ids in the encoder's vocabulary.
        self.relation = nn.Embedding(len(RELATIONS), 2 * width)
        self.event = nn.Linear(width, 2 * width)
        self.condition = nn.Sequential(nn.GELU(), nn.Dropout(0.2), nn.Linear(2 * width, width))
        self.symbol = nn.Embedding(len(piece_ids), width)
        self.gru = nn.GRU(width, width, batch_first=True)
        self.read_out = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width), nn.Dropout(0.2))
        self.bias = nn.Parameter(torch.zeros(len(piece_ids)))

    def query(self, events: Tensor, relations: Tensor) -> Tensor:
        scaled = F.dropout(events * events.shape[-1] ** 0.5, 0.1, self.training)
        return self.condition(self.event(scaled) + self.relation(relations))

    def decode(self, queries: Tensor, symbols: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        outputs, state = self.gru(self.symbol(symbols) * 8 + queries[:, None], state[None].contiguous())
        return self.read_out(outputs + queries[:, None]), state[0]

    def logits(self, outputs: Tensor) -> Tensor:
        return F.linear(outputs, self.symbol.weight, self.bias).float()

    def log_probability(self, queries: Tensor, tails: Tensor) -> Tensor:
        """Of each tail [n, steps], which is closed and padded with END."""
        previous, open_ = teacher_forcing(tails)
        outputs, _ = self.decode(queries, previous, queries.tanh())
        losses = F.cross_entropy(self.logits(outputs[open_]), tails[open_], reduction="none")
        return -losses.new_zeros(tails.shape).masked_scatter(open_, losses).sum(1)

    def generate(self, queries: Tensor) -> tuple[Tensor, Tensor]:
        def step(symbols: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
            # Most answers are short, and the search ignores a closed beam's logits. The first step has one beam.
            going = ((symbols != END) | (symbols.shape[1] == 1)).nonzero(as_tuple=True)
            outputs, state = self.decode(queries[going[0]], symbols[going][:, None], states[going])
            logits = states.new_zeros(*symbols.shape, len(self.bias)).index_put_(going, self.logits(outputs[:, 0]))
            return logits, states.index_put(going, state)

        return beam_search(step, queries.tanh(), BEAMS, MAX_TAIL)


class BundledSource:
    """Answers queries with a `Generator`, on whichever device that has been moved to."""

    def __init__(self, encoder: SentenceEncoder, generator: Generator) -> None:
        self.encoder = encoder
        self.generator = generator.eval()

    @classmethod
    def load(cls, encoder: SentenceEncoder) -> "BundledSource":
        weights = load_file(WEIGHTS)
        generator = Generator(weights["piece_ids"], encoder.width)
        generator.load_state_dict(weights)
        return cls(encoder, generator)

    @torch.no_grad()
    def infer(self, events: Sequence[str], relations: Sequence[str]) -> list[Inferences]:
        device = self.generator.bias.device
        size = 64 if device.type == "cpu" else 1024
        ids = torch.tensor([list(RELATIONS).index(relation) for relation in relations], device=device)
        answers: list[list[Inference]] = []
        for start in range(0, len(events), size):
            part = self.encoder.vectors(events[start : start + size]).to(device)
            answers += self._answer(part.repeat_interleave(len(ids), 0), ids.repeat(len(part)))
        return [dict(zip(relations, answers[i : i + len(ids)], strict=True)) for i in range(0, len(answers), len(ids))]

    def _answer(self, events: Tensor, relations: Tensor) -> list[list[Inference]]:
        tails, scores = self.generator.generate(self.generator.query(events, relations))
        # Few answers are distinct, so each is spelled out and given its prior once.
        keyed = torch.cat([relations[:, None, None].expand(-1, BEAMS, 1), tails], -1).cpu()
        distinct, index = keyed.flatten(0, 1).unique(dim=0, return_inverse=True)
        distinct = distinct.to(events.device)
        any_event = self.generator.query(events.new_zeros(len(distinct), events.shape[1]), distinct[:, 0])
        priors = self.generator.log_probability(any_event, distinct[:, 1:]).cpu()
        piece_ids = self.generator.piece_ids.tolist()
        texts = [self._spell([piece_ids[s] for s in tail if s != END]) for tail in distinct[:, 1:].tolist()]
        scores, index = scores.cpu(), index.view_as(scores)
        columns = index.tolist(), scores.exp().tolist(), (scores - priors[index]).exp().tolist()
        return [
            [Inference(texts[i], probability, lift) for i, probability, lift in zip(*beams, strict=True)]
            for beams in zip(*columns, strict=True)
        ]

    def _spell(self, pieces: list[int]) -> str:
        text = self.encoder.tokenizer.decode(pieces)
        return re.sub(r"\bperson([xyz])\b", lambda match: "Person" + match[1].upper(), text)
