"""From turn vectors to the dialogue representation D_c (section 5.1)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from coffee.corpus.dialogue import speaker_key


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

    def speaker_numbers(self) -> Tensor:
        """For each turn, how many speakers of its dialogue spoke before its own first did."""
        numbers, position, number = [0] * len(self.position), self.position.tolist(), 0
        for rows in self.speakers:
            number = number + 1 if position[rows[0]] else 0
            for row in rows:
                numbers[row] = number
        return torch.tensor(numbers)


def by_step(groups: list[list[int]], device: torch.device) -> tuple[Tensor, list[int]]:
    """Every group's first row, then every second row and so on, longest group first; and how many each step has."""
    groups = sorted(groups, key=len, reverse=True)
    steps = [[g[step] for g in takewhile(lambda g: len(g) > step, groups)] for step in range(len(groups[0]))]  # noqa: B023
    return torch.tensor([row for rows in steps for row in rows], device=device), list(map(len, steps))


def along(gru: nn.GRU, turns: Tensor, groups: list[list[int]]) -> Tensor:
    """Run `gru` over each group of rows, and put its outputs back in the rows' order."""
    order, sizes = by_step(groups, turns.device)
    return gru(PackedSequence(turns[order], torch.tensor(sizes)))[0].data[order.argsort()]


def projection(width: int, d: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(width), nn.Dropout(dropout), nn.Linear(width, d))


class Direct(nn.Module):
    """For a backbone that has read the context itself. With `hidden`, this and a linear head make an MLP."""

    def __init__(self, turn_width: int, d: int, dropout: float, hidden: bool) -> None:
        super().__init__()
        self.turn = nn.Sequential(*projection(turn_width, d, dropout), *[nn.ReLU()] * hidden, nn.LayerNorm(d))

    def forward(self, turns: Tensor, aside: Tensor, layout: Layout) -> Tensor:
        return self.turn(turns)


class DialogueContext(nn.Module):
    """Adds to each turn what was said so far, and what its own speaker said so far."""

    def __init__(self, turn_width: int, topic_width: int, d: int, dropout: float) -> None:
        super().__init__()
        self.turn = projection(turn_width, d, dropout)
        self.topics = nn.Sequential(nn.Dropout(2 * dropout), nn.Linear(topic_width, d))
        self.dialogue, self.speaker = nn.GRU(d, d // 2), nn.GRU(d, d // 2)
        self.history = nn.Sequential(nn.Dropout(dropout), nn.Linear(d, d))
        self.norm = nn.LayerNorm(d)

    def forward(self, turns: Tensor, topics: Tensor, layout: Layout) -> Tensor:
        alone = self.turn(turns) + self.topics(topics * 4)
        histories = along(self.dialogue, alone, layout.dialogues), along(self.speaker, alone, layout.speakers)
        return self.norm(alone + self.history(torch.cat(histories, -1)))
