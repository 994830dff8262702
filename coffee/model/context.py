"""From turn vectors to the dialogue representation D_c (section 5.1)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn


def speaker_key(name: str) -> str:
    return name.strip().casefold()


@dataclass(frozen=True)
class Layout:
    """Which of a row of turns belong together."""

    dialogues: list[list[int]]
    speakers: list[list[int]]
    position: Tensor

    @classmethod
    def of(cls, dialogues: Sequence[Sequence[str]]) -> "Layout":
        """From each dialogue's speakers, turn by turn."""
        by_dialogue, by_speaker = defaultdict(list), defaultdict(list)
        turns = ((number, name) for number, names in enumerate(dialogues) for name in names)
        for row, (number, name) in enumerate(turns):
            by_dialogue[number].append(row)
            by_speaker[number, speaker_key(name)].append(row)
        position = torch.tensor([turn for names in dialogues for turn in range(len(names))])
        return cls(list(by_dialogue.values()), list(by_speaker.values()), position)


def _along(gru: nn.GRU, turns: Tensor, groups: list[list[int]]) -> Tensor:
    """Run `gru` over each group of rows, and put its outputs back in the rows' order."""
    order = torch.tensor([row for group in groups for row in group], device=turns.device)
    outputs = [gru(rows)[0] for rows in turns[order].split([len(group) for group in groups])]
    return torch.cat(outputs)[order.argsort()]


class DialogueContext(nn.Module):
    """Adds to each turn what was said so far, and what its own speaker said so far."""

    def __init__(self, turn_width: int, topic_width: int, d: int, dropout: float) -> None:
        super().__init__()
        self.turn = nn.Sequential(nn.LayerNorm(turn_width), nn.Dropout(dropout), nn.Linear(turn_width, d))
        self.topics = nn.Sequential(nn.Dropout(2 * dropout), nn.Linear(topic_width, d))
        self.dialogue, self.speaker = nn.GRU(d, d // 2), nn.GRU(d, d // 2)
        self.history = nn.Sequential(nn.Dropout(dropout), nn.Linear(d, d))
        self.norm = nn.LayerNorm(d)

    def forward(self, turns: Tensor, topics: Tensor, layout: Layout) -> Tensor:
        alone = self.turn(turns) + self.topics(topics * 4)
        histories = _along(self.dialogue, alone, layout.dialogues), _along(self.speaker, alone, layout.speakers)
        return self.norm(alone + self.history(torch.cat(histories, -1)))
