"""Sentence vectors for topics and inferences, from the small BERT-family encoder that the knowledge side shares."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from coffee.devices import best_device
from coffee.encoder import TextEncoder
from coffee.memo import Memo
from coffee.names import SENTENCE_ENCODER


class SentenceEncoder(TextEncoder):
    def __init__(self) -> None:
        super().__init__(SENTENCE_ENCODER)
        self.to(best_device())
        self._memo: Memo[str, Tensor] = Memo(lambda texts: F.normalize(self.encode(texts), dim=-1))

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """Of unit length."""
        return torch.stack(self._memo(texts)) if texts else torch.zeros(0, self.width)
