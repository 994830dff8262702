"""COSMIC (Ghosal et al. 2020): commonsense vectors update each speaker's internal, external and intent states."""

import torch
from torch import Tensor, nn

from coffee.model.context import Layout, by_step, projection

RELATIONS = ("xIntent", "xEffect", "xReact", "oEffect", "oReact")
STATE, EMOTION = 150, 450
REACH = 128
"""Past context states that attention sees, which keeps its cost linear in a dialogue's length."""


class _Reader(nn.Module):
    """Reads dialogues in one direction, side by side."""

    def __init__(self, d: int) -> None:
        super().__init__()
        self.attention = nn.Linear(STATE, 1)
        self.context = nn.GRUCell(d + 2 * STATE, STATE)
        self.internal, self.external = nn.GRUCell(d + STATE, STATE), nn.GRUCell(2 * d + STATE, STATE)
        self.intent, self.emotion = nn.GRUCell(d + STATE, STATE), nn.GRUCell(d + 3 * STATE, EMOTION)

    def forward(self, turns: Tensor, commonsense: Tensor, speaker: Tensor, dialogues: list[list[int]]) -> Tensor:
        """`commonsense` is [n, relations, d]; `speaker` [n] numbers the speakers within each dialogue."""
        order, sizes = by_step(dialogues, turns.device)
        parties = int(speaker.max()) + 1
        internal, external, intent = turns.new_zeros(3, sizes[0], parties, STATE)
        past, emotion, emotions = turns.new_zeros(sizes[0], 1, STATE), turns.new_zeros(sizes[0], EMOTION), []
        for u, vectors, who in zip(*(part[order].split(sizes) for part in (turns, commonsense, speaker)), strict=True):
            n = len(u)
            internal, external, intent, past = internal[:n], external[:n], intent[:n], past[:n]
            own = torch.arange(n, device=u.device), who
            speaks = (torch.arange(parties, device=u.device) == who[:, None])[..., None]
            x_intent, x_effect, x_react, o_effect, o_react = vectors[:, :, None].unbind(1)

            a = (self.attention(past).softmax(1) * past).sum(1, keepdim=True).expand_as(internal)
            context = self.context(torch.cat([u, internal[own], external[own]], -1), past[:, -1])
            past = torch.cat([past[:, 1 - REACH :], context[:, None]], 1)
            # The speaker is updated from what the turn does to them, listeners from what it does to others.
            effect, react = torch.where(speaks, x_effect, o_effect), torch.where(speaks, x_react, o_react)
            internal = _update(self.internal, [effect, a], internal)
            external = _update(self.external, [u[:, None].expand_as(react), react, a], external)
            intends = self.intent(torch.cat([x_intent[:, 0], internal[own]], -1), intent[own])
            intent = torch.where(speaks, intends[:, None], intent)
            emotion = self.emotion(torch.cat([u, internal[own], external[own], intends], -1), emotion[:n])
            emotions.append(emotion)
        return torch.cat(emotions)[order.argsort()]


def _update(cell: nn.GRUCell, inputs: list[Tensor], states: Tensor) -> Tensor:
    return cell(torch.cat(inputs, -1).flatten(0, 1), states.flatten(0, 1)).view_as(states)


class Cosmic(nn.Module):
    """The second reader goes backwards, so a turn's vector depends on later turns."""

    def __init__(self, turn_width: int, sentence_width: int, d: int, dropout: float) -> None:
        super().__init__()
        self.turn, self.commonsense = projection(turn_width, d, dropout), projection(sentence_width, d, dropout)
        self.forwards, self.backwards = _Reader(d), _Reader(d)
        self.join = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * EMOTION, d), nn.ReLU(), nn.LayerNorm(d))

    def forward(self, turns: Tensor, states: Tensor, layout: Layout) -> Tensor:
        commonsense = self.commonsense(states.view(len(turns), len(RELATIONS), -1))
        given = self.turn(turns), commonsense, layout.speaker_numbers().to(turns.device)
        both = self.forwards(*given, layout.dialogues), self.backwards(*given, [d[::-1] for d in layout.dialogues])
        return self.join(torch.cat(both, -1))
