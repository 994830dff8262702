"""CoMPM (Lee and Lee 2022): a speaker's earlier turns, read by a frozen encoder, are added to the context vector."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from coffee.model.context import Layout, along, projection


class SpeakerMemory(nn.Module):
    def __init__(self, turn_width: int, d: int, dropout: float) -> None:
        super().__init__()
        self.turn, self.remembered = projection(turn_width, d, dropout), projection(turn_width, d, dropout)
        self.gru = nn.GRU(d, d, num_layers=2, dropout=dropout)
        self.norm = nn.LayerNorm(d)

    def memory(self, pretrained: Tensor, layout: Layout) -> Tensor:
        """For each turn, the GRU's output after its speaker's turn before it; zeros if there is none."""
        outputs = along(self.gru, self.remembered(pretrained), layout.speakers)
        before = {row: earlier for rows in layout.speakers for earlier, row in pairwise(rows)}
        padded = torch.cat([outputs, outputs.new_zeros(1, outputs.shape[1])])
        return padded[[before.get(row, -1) for row in range(len(outputs))]]

    def forward(self, turns: Tensor, pretrained: Tensor, layout: Layout) -> Tensor:
        return self.norm(self.turn(turns) + self.memory(pretrained, layout))
