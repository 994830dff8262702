"""Roman spelling to Devanagari for words outside the lexicon: a character GRU with attention, trained on Dakshina."""

import math
import string
from collections.abc import Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from coffee.beam import END, beam_search, teacher_forcing
from coffee.language.frequency import hindi_frequency
from coffee.paths import ASSETS

WEIGHTS = ASSETS / "transliterator.safetensors"
ROMAN = "$" + string.ascii_lowercase
DEVANAGARI = "$" + "".join(map(chr, range(0x901, 0x94E)))
MAX_LETTERS = 24
WIDTH = 192
FREQUENCY_WEIGHT, LETTER_WEIGHT = 0.5, 0.3
"""What a candidate's frequency in Hindi and its length count beside the model's score. Chosen on development data.

Without the length, a very common word beats the whole of a rare word that begins with it.
"""


def spell(words: Sequence[str], alphabet: str) -> Tensor:
    """Words as rows of letter numbers, closed and padded with END."""
    rows = [torch.tensor([alphabet.index(c) for c in word[:MAX_LETTERS] if c in alphabet] + [END]) for word in words]
    return pad_sequence(rows, batch_first=True, padding_value=END)


class Transliterator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.roman = nn.Embedding(len(ROMAN), 48)
        self.reader = nn.GRU(48, WIDTH // 2, 2, batch_first=True, bidirectional=True, dropout=0.1)
        self.devanagari = nn.Embedding(len(DEVANAGARI), 48)
        self.writer = nn.GRU(48, WIDTH, batch_first=True)
        self.query = nn.Linear(WIDTH, WIDTH)
        self.read_out = nn.Sequential(
            nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, len(DEVANAGARI))
        )

    @classmethod
    def load(cls) -> "Transliterator":
        model = cls()
        model.load_state_dict(load_file(WEIGHTS))
        return model.eval()

    def _read(self, letters: Tensor) -> tuple[Tensor, Tensor]:
        _, present = teacher_forcing(letters)
        packed = pack_padded_sequence(self.roman(letters), present.sum(1), batch_first=True, enforce_sorted=False)
        memory, _ = pad_packed_sequence(self.reader(packed)[0], batch_first=True, total_length=letters.shape[1])
        return memory, present[:, None]

    def _logits(self, outputs: Tensor, memory: Tensor, present: Tensor) -> Tensor:
        seen = F.scaled_dot_product_attention(self.query(outputs), memory, memory, present)
        return self.read_out(torch.cat([outputs, seen], -1))

    def loss(self, letters: Tensor, targets: Tensor) -> Tensor:
        memory, present = self._read(letters)
        previous, open_ = teacher_forcing(targets)
        outputs, _ = self.writer(self.devanagari(previous), memory[None, :, 0].contiguous())
        return F.cross_entropy(self._logits(outputs, memory, present)[open_], targets[open_], label_smoothing=0.05)

    @torch.no_grad()
    def transliterate(self, words: Sequence[str]) -> list[str]:
        """The best of eight candidates for each lower-case word, favouring those that are real Hindi words."""

        def merit(candidate: tuple[str, float]) -> float:
            word, score = candidate
            return score + FREQUENCY_WEIGHT * math.log(hindi_frequency(word) + 1e-8) + LETTER_WEIGHT * len(word)

        parts = (self._candidates(words[start : start + 256]) for start in range(0, len(words), 256))
        return [max(candidates, key=merit)[0] for part in parts for candidates in part]

    def _candidates(self, words: Sequence[str]) -> list[list[tuple[str, float]]]:
        memory, present = self._read(spell(words, ROMAN))

        def step(symbols: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
            outputs, _ = self.writer(self.devanagari(symbols.reshape(-1, 1)), states.flatten(0, 1)[None].contiguous())
            outputs = outputs.view_as(states)
            return self._logits(outputs, memory, present), outputs

        beams, scores = beam_search(step, memory[:, 0], 8, memory.shape[1] + 3)
        return [
            [("".join(DEVANAGARI[s] for s in beam if s != END), score) for beam, score in zip(*row, strict=True)]
            for row in zip(beams.tolist(), scores.tolist(), strict=True)
        ]
