"""Hindi or English for each Roman word: a small network over its letters and neighbours, trained on HingLID."""

import math
import string
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from coffee.hashing import bucket, character_ngrams
from coffee.language.frequency import english_frequency
from coffee.language.lexicon import lexicon
from coffee.language.spelling import unstretched
from coffee.paths import ASSETS

WEIGHTS = ASSETS / "word_language.safetensors"
BUCKETS = 2**15
WIDTH = 16
REACH = 3
"""Neighbours seen on each side."""
LETTERS = 16
"""Places in a word's row of letters, with the marks at its two ends."""
SPAN = 4
"""Letters under one filter."""
_ALPHABET = "_<>" + string.ascii_lowercase


@lru_cache(maxsize=2**17)
def word_features(word: str) -> tuple[int, ...]:
    """What the word lists say of a word (two features), the word itself, then its n-grams."""
    entry = lexicon().exact(word)
    listed = entry.part if entry else "near" if lexicon().find(word) else "absent"
    english = round(math.log10(max(map(english_frequency, unstretched(word))) + 1e-9) * 1.5)
    known = [f"{listed} {english}", f"{listed != 'absent'} {english} {min(len(word), 6)}"]
    return tuple(bucket(f, BUCKETS) for f in [*known, f"word {word}", *character_ngrams(word[:30], (2, 3, 4, 5))])


@lru_cache(maxsize=2**17)
def _letters(word: str) -> tuple[int, ...]:
    """0 stands for any character outside the alphabet."""
    return tuple(_ALPHABET.find(letter) + 1 for letter in f"<{word[: LETTERS - 2]}>".ljust(LETTERS, "_"))


class LanguageIdentifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(BUCKETS, WIDTH, mode="sum")
        nn.init.normal_(self.features.weight, std=0.01)
        self.letters = nn.Embedding(len(_ALPHABET) + 1, WIDTH, padding_idx=1)
        self.filters = nn.Linear(SPAN * WIDTH, 192)
        self.shape = nn.Sequential(nn.ReLU(), nn.Dropout(0.2), nn.Linear(192, WIDTH))
        self.classify = nn.Sequential(nn.Linear((2 * REACH + 1) * WIDTH, 64), nn.ReLU(), nn.Linear(64, 1))

    @classmethod
    def load(cls) -> "LanguageIdentifier":
        model = cls()
        model.load_state_dict(load_file(WEIGHTS))
        return model.eval()

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """The log odds of Hindi for every word of every sentence, in one row."""
        words = list(chain.from_iterable(sentences))
        bags = [word_features(word) for word in words]
        ids = torch.tensor(list(chain.from_iterable(bags)))
        offsets = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
        # Dropping features in training teaches the network to cope with words that it has not met.
        vectors = self.features(ids, offsets, F.dropout(torch.ones(len(ids)), 0.4, self.training))
        # Filters over letters carry over to a new spelling, whose hashed n-grams may all be new.
        places = {word: place for place, word in enumerate(dict.fromkeys(words))}
        spans = self.letters(torch.tensor([_letters(word) for word in places])).unfold(1, SPAN, 1).flatten(2)
        strongest = self.filters(spans).amax(1)[[places[word] for word in words]]
        vectors = (vectors + self.shape(strongest)).tanh()
        owner = torch.arange(len(sentences)).repeat_interleave(torch.tensor([len(s) for s in sentences]))
        near = F.pad(owner, (REACH, REACH), value=-1).unfold(0, 2 * REACH + 1, 1) == owner[:, None]
        windows = F.pad(vectors, (0, 0, REACH, REACH)).unfold(0, 2 * REACH + 1, 1) * near[:, None]
        return self.classify(windows.flatten(1))[:, 0]

    @torch.no_grad()
    def is_hindi(self, sentences: Sequence[Sequence[str]]) -> list[list[bool]]:
        """For each folded word of each sentence."""
        parts = (sentences[start : start + 512] for start in range(0, len(sentences), 512))
        answers = chain.from_iterable((self(part) > 0).tolist() for part in parts if any(part))
        return [list(islice(answers, len(sentence))) for sentence in sentences]
