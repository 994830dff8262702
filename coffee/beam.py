"""Beam search for the two small recurrent decoders: transliteration and commonsense."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional as F

END = 0
"""The symbol that opens and closes a sequence."""

Step = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
"""(last symbols [inputs, beams], states [inputs, beams, width]) to (logits [inputs, beams, symbols], new states)."""


def teacher_forcing(sequences: Tensor) -> tuple[Tensor, Tensor]:
    """For rows closed and padded with END: the symbol before each place, and which places are not padding."""
    return F.pad(sequences[:, :-1], (1, 0), value=END), F.pad(sequences[:, :-1] != END, (1, 0), value=True)


def beam_search(step: Step, start: Tensor, beams: int, length: int) -> tuple[Tensor, Tensor]:
    """The likeliest sequences for each start state: symbols [inputs, beams, steps] and log probabilities, best first.

    A sequence has at least one symbol and at most `length`, and is padded with END.
    """
    rows = torch.arange(len(start), device=start.device)[:, None]
    states = start[:, None]
    symbols = torch.full((len(start), 1, 1), END, device=start.device)
    scores = torch.zeros(len(start), 1, device=start.device)
    for position in range(length + 1):
        logits, states = step(symbols[..., -1], states)
        gains = logits.log_softmax(-1)
        if position == 0:
            gains[..., END] = -torch.inf
        else:
            closed = symbols[..., -1] == END
            gains[..., END + 1 :].masked_fill_((closed | (position == length))[..., None], -torch.inf)
            gains[..., END].masked_fill_(closed, 0.0)
        scores, best = (scores[..., None] + gains).flatten(1).topk(beams)
        parents, chosen = best // gains.shape[-1], best % gains.shape[-1]
        states = states[rows, parents]
        symbols = torch.cat([symbols[rows, parents], chosen[..., None]], -1)
        if (chosen == END).all():
            break
    return symbols[..., 1:], scores
