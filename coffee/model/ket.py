"""KET (Zhong et al. 2019): words enriched by their ConceptNet neighbours, under a hierarchical transformer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from coffee.encoder import Encoder, Text
from coffee.language.tokens import split

EARLIER, WORDS, WORD_WIDTH, NEIGHBOURS = 6, 30, 100, 10
PADDING, UNKNOWN, START = range(3)
"""The vocabulary's entries are numbered after these."""


def words_of(text: str) -> list[str]:
    return [word for word, _, _ in split(text)]


class Ket(Encoder):
    """A text is a turn's earlier turns and then itself. `training.concepts` fills the vectors and buffers."""

    neighbours: Tensor
    edge_weights: Tensor
    affect: Tensor

    def __init__(self, vocabulary: Sequence[str], dropout: float) -> None:
        super().__init__()
        self.numbers = {word: number for number, word in enumerate(vocabulary, START + 1)}
        size, self.width = len(vocabulary) + START + 1, 2 * WORD_WIDTH
        self.register_buffer("neighbours", torch.zeros(size, NEIGHBOURS, dtype=torch.int32))
        self.register_buffer("edge_weights", torch.zeros(size, NEIGHBOURS))
        self.register_buffer("affect", torch.zeros(size))
        self.vectors = nn.Embedding(size, WORD_WIDTH, padding_idx=PADDING)
        self.balance = nn.Parameter(torch.zeros(()))  # λ, before its sigmoid.
        self.project = nn.Linear(2 * WORD_WIDTH, self.width)
        self.positions = nn.Parameter(0.1 * torch.randn(EARLIER + 1, WORDS + 1, self.width))
        sizes = self.width, 4, self.width, dropout
        self.within, self.across = (nn.TransformerEncoderLayer(*sizes, batch_first=True) for _ in range(2))
        self.target = nn.TransformerDecoderLayer(*sizes, batch_first=True)

    def pieces(self, texts: Sequence[Text]) -> list[list[int]]:
        def numbered(said: str) -> list[int]:
            ids = [self.numbers.get(word, UNKNOWN) for word in words_of(said)[:WORDS]]
            return [START, *ids, *[PADDING] * (WORDS - len(ids))]

        return [[i for said in ([""] * EARLIER + list(text))[-EARLIER - 1 :] for i in numbered(said)] for text in texts]

    def too_long(self, texts: Sequence[Text]) -> list[bool]:
        return [len(words_of(text[-1])) > WORDS for text in texts]

    def concepts(self, ids: Tensor, context: Tensor) -> Tensor:
        """For `ids` [n, words], each word's neighbours mixed by relatedness to `context` [n, d] and by affect."""
        neighbours = self.neighbours[ids].long()
        vectors = self.vectors(neighbours)
        cosines = torch.einsum("nwkd,nd->nwk", F.normalize(vectors, dim=-1), F.normalize(context, dim=-1))
        scores = torch.lerp(
            self.affect[neighbours], self.edge_weights[ids] * cosines.abs().float(), self.balance.sigmoid()
        )
        shares = scores.masked_fill(neighbours == PADDING, -1e4).softmax(-1) * (neighbours != PADDING)
        return torch.einsum("nwk,nwkd->nwd", shares, vectors)

    def forward(self, pieces: Sequence[Sequence[int]]) -> Tensor:
        ids = torch.tensor(pieces, device=self.device)
        n, words, absent = len(ids), self.vectors(ids), ids == PADDING
        context = (words * ~absent[..., None]).sum(1)
        enriched = self.project(torch.cat([words, self.concepts(ids, context)], -1))
        enriched, absent = enriched.view(n, *self.positions.shape) + self.positions, absent.view(n, EARLIER + 1, -1)
        earlier = self.within(enriched[:, :-1].flatten(0, 1), src_key_padding_mask=absent[:, :-1].flatten(0, 1))
        unsaid = absent[:, :-1].flatten(1)
        earlier = self.across(earlier.view(n, -1, self.width), src_key_padding_mask=unsaid)
        target = self.target(
            enriched[:, -1], earlier, tgt_key_padding_mask=absent[:, -1], memory_key_padding_mask=unsaid
        )
        return target.float().masked_fill(absent[:, -1, :, None], -torch.inf).amax(1)
