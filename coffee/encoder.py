"""Texts to vectors with a BERT-family transformer: the backbone and the commonsense encoder are both this."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from coffee.devices import best_device, best_dtype
from coffee.errors import CoffeeError
from coffee.hub import locate

MAX_PIECES = 128
"""Word pieces read of one text. The rest is cut."""

Text = str | tuple[str, ...]


def pack(lengths: Sequence[int], width: int) -> list[tuple[int, int]]:
    """The (row, column) at which each text starts when rows of `width` pieces are filled longest text first."""
    used: list[int] = []
    places = [(0, 0)] * len(lengths)
    row = length = 0
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        # Rows that were too full for the last text are too full for another of its length.
        first, length = row if lengths[index] == length else 0, lengths[index]
        row = next((r for r in range(first, len(used)) if used[r] + length <= width), len(used))
        if row == len(used):
            used.append(0)
        places[index] = (row, used[row])
        used[row] += lengths[index]
    return places


class Encoder(nn.Module, ABC):
    """Called on the `pieces` of some texts, it gives a vector for each."""

    width: int

    @abstractmethod
    def pieces(self, texts: Sequence[Text]) -> list[list[int]]: ...

    @abstractmethod
    def too_long(self, texts: Sequence[Text]) -> list[bool]: ...

    @property
    def device(self) -> torch.device:
        return next(self.parameters(), torch.empty(0)).device

    @torch.no_grad()
    def encode(self, texts: Sequence[Text]) -> Tensor:
        """One row a text, on the CPU."""
        size = 96 if self.device.type == "cpu" else 1024
        parts = [self(self.pieces(texts[start : start + size])).cpu() for start in range(0, len(texts), size)]
        return torch.cat(parts) if parts else torch.zeros(0, self.width)


class TextEncoder(Encoder):
    """The mean of a text's last hidden states.

    Several texts share a row, each seeing only itself, so that almost no work is spent on padding.
    """

    def __init__(self, name: str, dtype: torch.dtype = torch.float32, attention: str | None = None) -> None:
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        folder = locate(name)
        try:
            tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self.transformer: Any = AutoModel.from_pretrained(
                folder,
                dtype=dtype,
                add_pooling_layer=False,
                attention_probs_dropout_prob=0.0,
                attn_implementation=attention,
                trust_remote_code=False,
                use_kernels=False,  # Or loading may fetch compiled code from the hub.
            )
        except (OSError, TypeError, ValueError) as error:
            raise CoffeeError(
                f"{name} cannot serve as an encoder: name a BERT, RoBERTa, XLM-R or MPNet model."
            ) from error
        self.mask_id: int = tokenizer.mask_token_id
        # Set up once and never changed, the Rust tokenizer is safe to share between threads.
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_PIECES)
        self.tokenizer.encode_special_tokens = True  # A typed "</s>" is text.
        self.transformer.requires_grad_(False)
        self.width = self.transformer.config.hidden_size
        # RoBERTa numbers positions from after its padding id, BERT from zero.
        self.first_position: int = getattr(self.transformer.embeddings, "padding_idx", -1) + 1

    def pieces(self, texts: Sequence[Text]) -> list[list[int]]:
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]

    def too_long(self, texts: Sequence[Text]) -> list[bool]:
        return [bool(encoding.overflowing) for encoding in self.tokenizer.encode_batch_fast(list(texts))]

    def masked(self, ids: Sequence[int], share: float, chance: random.Random) -> list[int]:
        """With that share of the pieces hidden, but never the opening one or a separator."""
        return [ids[0], *(self.mask_id if i != ids[-1] and chance.random() < share else i for i in ids[1:])]

    def pooled_from(self, ids: Sequence[int]) -> int:
        """The first piece that counts in the mean."""
        return 0

    def forward(self, pieces: Sequence[Sequence[int]]) -> Tensor:
        lengths = [len(ids) for ids in pieces]
        width = max(*lengths, min(sum(lengths), 64))
        places = pack(lengths, width)
        ids, positions, owner, pool = np.zeros((4, max(row for row, _ in places) + 1, width), dtype=np.int64)
        for number, (text, (row, column)) in enumerate(zip(pieces, places, strict=True), start=1):
            span = np.s_[row, column : column + len(text)]
            ids[span], positions[span], owner[span] = text, np.arange(len(text)), number  # Padding is owner 0.
            pool[span][self.pooled_from(text) :] = number

        device = self.device
        owners = torch.from_numpy(owner).to(device)
        hidden_from = owners[:, None, :, None] != owners[:, None, None, :]
        hidden = self.transformer(
            input_ids=torch.from_numpy(ids).to(device),
            position_ids=torch.from_numpy(positions + self.first_position).to(device),
            token_type_ids=torch.zeros_like(owners),
            attention_mask=torch.where(hidden_from, -torch.inf, 0.0).to(self.transformer.dtype),
        ).last_hidden_state
        sums = torch.zeros(len(pieces) + 1, self.width, device=device)
        sums = sums.index_add(0, torch.from_numpy(pool.ravel()).to(device), hidden.flatten(0, 1).float())
        return sums[1:] / torch.from_numpy(np.bincount(pool.ravel())[1:, None]).to(device)


@lru_cache(maxsize=1)
def pretrained(name: str) -> TextEncoder:
    """A backbone as it was before any training."""
    device = best_device()
    return TextEncoder(name, best_dtype(device)).to(device)
