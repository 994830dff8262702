"""How a head's two opinions, the network's and the n-gram branch's, become one set of probabilities."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Blend:
    """Set on validation by `training.calibration`."""

    network_share: float
    offsets: tuple[float, ...]
    """Added to each label's score."""
    temperature: float

    def __call__(self, network_logits: Tensor, ngram_logits: Tensor) -> Tensor:
        mixed = torch.lerp(ngram_logits, network_logits, self.network_share) + torch.tensor(self.offsets)
        return (mixed / self.temperature).softmax(-1)
