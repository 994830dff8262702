"""DialogXL (Shen et al. 2021) on a BERT-family backbone: a memory of earlier turns' states, under four head masks."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from coffee.encoder import TextEncoder
from coffee.model.context import Layout

MEMORY = 400
"""Word pieces before a turn that it can see."""
LOCAL = 5
"""Earlier turns that a local head sees."""
_BLOCK = 24
"""Turns that go through the layers together. The masks make that the same as one at a time."""


def head_masks(queries: Tensor, keys: Tensor, heads: int) -> Tensor:
    """[heads, queries, keys]: true where a head may look. Twelve heads split 5/5/1/1.

    Each piece is a row of: its turn, that turn's place in its dialogue, its speaker, its turn's first piece, itself.
    """
    turn, place, speaker, first, _ = queries.T[:, :, None]
    key_turn, _, key_speaker, _, piece = keys.T[:, None, :]
    back = turn - key_turn
    memory = (back > 0) & (back <= place) & (first - piece <= MEMORY)
    same = speaker == key_speaker
    kinds = torch.stack([memory & (back <= LOCAL), memory, memory & same, memory & ~same]) | (back == 0)
    few = max(heads // 12, 1) if heads >= 4 else 0
    local = (heads - 2 * few) // 2
    return kinds[[0] * local + [1] * (heads - 2 * few - local) + [2] * few + [3] * few]


class MemoryEncoder(TextEncoder):
    def remembering(self, pieces: Sequence[Sequence[int]], layout: Layout) -> Tensor:
        """The mean of each turn's last hidden states."""
        device, layers = self.transformer.device, self.transformer.encoder.layer
        heads = self.transformer.config.num_attention_heads
        lengths = torch.tensor([len(ids) for ids in pieces])
        of_turns = [torch.arange(len(pieces)), layout.position, layout.speaker_numbers(), lengths.cumsum(0) - lengths]
        facts = torch.stack(of_turns, 1).repeat_interleave(lengths, 0)
        facts = torch.cat([facts, torch.arange(len(facts))[:, None]], 1).to(device)
        ids = torch.tensor([piece for turn in pieces for piece in turn], device=device)

        memories: list[list[Tensor]] = [[] for _ in layers]
        sums, end = torch.zeros(len(pieces), self.width, device=device), 0
        for block in lengths.split(_BLOCK):
            start, end = end, end + int(block.sum())
            own = facts[start:end]
            mask = head_masks(own, facts[max(start - MEMORY, 0) : end], heads)[None]
            hidden = self.transformer.embeddings(
                input_ids=ids[None, start:end],
                position_ids=(own[:, 4] - own[:, 3] + self.first_position)[None],
                token_type_ids=torch.zeros_like(ids[None, start:end]),
            )
            for layer, memory in zip(layers, memories, strict=True):
                of = layer.attention.self
                query, *seen = (
                    w(hidden).unflatten(-1, (heads, -1)).transpose(1, 2) for w in (of.query, of.key, of.value)
                )
                pair = torch.cat([*memory, torch.stack(seen)], -2)
                memory[:] = [pair[..., -MEMORY:, :].detach()]
                attended = F.scaled_dot_product_attention(query, pair[0], pair[1], mask).transpose(1, 2).flatten(2)
                hidden = layer.attention.output(attended, hidden)
                hidden = layer.output(layer.intermediate(hidden), hidden)
            sums.index_add_(0, own[:, 0], hidden[0].float())
        return sums / lengths.to(device)[:, None]
