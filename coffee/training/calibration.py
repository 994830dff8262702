"""Sets each head's blend on validation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from sklearn.metrics import f1_score
from torch import Tensor
from torch.nn import functional as F

from coffee.model.blend import Blend
from coffee.table import SYSTEMS

Logits = dict[str, tuple[Tensor, Tensor]]
"""By head: the network's and the n-gram branch's, for the labelled validation turns."""
SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def f1(probabilities: Tensor, targets: Tensor, average: str) -> float:
    return float(f1_score(targets, probabilities.argmax(-1), average=average))


def calibrate(
    logits: Logits, targets: Tensor, shares: Sequence[float] = SHARES, offsets: bool = True
) -> dict[str, Blend]:
    """All heads share the network's share and the labels' offsets, which are chosen for the two main heads alike.

    Each then gets the temperature at which its validation labels are likeliest.
    """
    main = [torch.cat(part) for part in zip(*(logits[head] for head in SYSTEMS), strict=True)]
    both = targets.repeat(len(SYSTEMS))
    share = min(shares, key=lambda s: F.cross_entropy(torch.lerp(main[1], main[0], s), both).item())
    mixed = torch.lerp(main[1], main[0], share)
    best = Blend(share, _offsets(mixed, both) if offsets else (0.0,) * mixed.shape[1], 1.0)

    def tempered(head: str) -> Blend:
        def surprise(temperature: float) -> float:
            likelihoods = replace(best, temperature=temperature)(*logits[head])[torch.arange(len(targets)), targets]
            return -float(np.log(likelihoods.numpy() + 1e-12).mean())

        return replace(best, temperature=float(minimize_scalar(surprise, bounds=(0.3, 4)).x))

    return {head: tempered(head) for head in logits}


def _offsets(logits: Tensor, targets: Tensor) -> tuple[float, ...]:
    """Maximises a smooth weighted plus macro F1. Unlike a search over F1 itself, it chases no single utterance."""
    gold = F.one_hot(targets, logits.shape[1]).float()
    offsets = torch.zeros(logits.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([offsets], max_iter=30, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        chosen = ((logits + offsets) / 0.1).softmax(-1)
        scores = 2 * (chosen * gold).sum(0) / (chosen.sum(0) + gold.sum(0)).clamp(min=1)
        value = 0.02 * offsets.square().sum() - scores.mean() - scores @ gold.mean(0)
        value.backward()
        return value

    optimiser.step(loss)
    return tuple(offsets.tolist())
