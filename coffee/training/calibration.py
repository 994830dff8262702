"""Sets each head's blend on validation."""

from dataclasses import replace
from itertools import product

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from sklearn.metrics import f1_score
from torch import Tensor

from coffee.model.blend import Blend
from coffee.table import SYSTEMS

Logits = dict[str, tuple[Tensor, Tensor]]
"""By head: the network's and the n-gram branch's, for the labelled validation turns."""


def f1(probabilities: Tensor, targets: Tensor, average: str) -> float:
    return float(f1_score(targets, probabilities.argmax(-1), average=average))


def calibrate(logits: Logits, targets: Tensor, frequencies: Tensor) -> dict[str, Blend]:
    """Three numbers a head, since more would fit the noise of a small validation set.

    All heads share the network's share and a lift for rare labels, chosen for the main heads' weighted and macro F1.
    Each then gets the temperature at which its validation labels are likeliest.
    """
    rarity = -(frequencies.clamp(min=1) / frequencies.max()).log()
    candidates = [
        Blend(share, tuple((lift * rarity).tolist()), 1.0)
        for share, lift in product((0.3, 0.4, 0.5, 0.6, 0.7), (0.0, 0.05, 0.1, 0.15, 0.2, 0.3))
    ]

    def merit(blend: Blend) -> float:
        return sum(f1(blend(*logits[head]), targets, kind) for head in SYSTEMS for kind in ("weighted", "macro"))

    best = max(candidates, key=merit)

    def tempered(head: str) -> Blend:
        def surprise(temperature: float) -> float:
            likelihoods = replace(best, temperature=temperature)(*logits[head])[torch.arange(len(targets)), targets]
            return -float(np.log(likelihoods.numpy() + 1e-12).mean())

        return replace(best, temperature=float(minimize_scalar(surprise, bounds=(0.3, 4)).x))

    return {head: tempered(head) for head in logits}
