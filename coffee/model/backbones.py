"""For each architecture: the text that stands for a turn, and the backbone that makes a vector of it."""

import re
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from coffee.corpus.dialogue import speaker_key
from coffee.encoder import Encoder, Text, TextEncoder
from coffee.knowledge.reading import Reading
from coffee.model import ket
from coffee.model.config import ModelConfig
from coffee.model.context import Layout
from coffee.model.dialogxl import MemoryEncoder

_EARLIER = {"history": 5, "compm": 64, "ket": ket.EARLIER}
"""Earlier turns in a turn's text. CoMPM reads all that fit in `context_pieces`."""


def _joined(words: Iterable[str]) -> str:
    # A closing full stop is a habit of the typist, and says nothing about the speaker.
    return re.sub(r"(?<!\.)\.$", "", re.sub(r" (?=[.,!?])", "", " ".join(words)))


def backbone_text(reading: Reading, config: ModelConfig) -> Text:
    """The utterance alone, in standard spelling and the model's `text_form`.

    text: `mujhe darr lag raha hai`; text+gloss: that, then `fear seem`; english: `me fear seem -ing is`.
    """
    tokens = [token for token in reading.tokens if token.language != config.without]
    if config.text_form == "english":
        return _joined(token.english or token.standard for token in tokens)
    text = _joined(token.standard for token in tokens)
    gloss = " ".join(token.topic for token in tokens if token.topic and token.language == "hi")
    return (text, gloss) if config.text_form == "text+gloss" and gloss else text


def turn_texts(speakers: Sequence[Sequence[str]], readings: Sequence[Reading], config: ModelConfig) -> list[Text]:
    """What the backbone reads for each turn. `speakers` are by dialogue, and `readings` lie end to end."""
    texts = [backbone_text(reading, config) for reading in readings]
    if (earlier := _EARLIER.get(config.architecture)) is None:
        return texts
    layout = Layout.of(speakers)
    marks = {
        "history": [f"{speaker_key(name)}: " for names in speakers for name in names],
        "compm": [f"s{number + 1}: " for number in layout.speaker_numbers().tolist()],
        "ket": [""] * len(texts),
    }[config.architecture]
    lines = [m + (text if isinstance(text, str) else " ".join(text)) for m, text in zip(marks, texts, strict=True)]
    return [tuple(lines[row - min(turn, earlier) : row + 1]) for row, turn in enumerate(layout.position.tolist())]


class ContextEncoder(TextEncoder):
    """Reads a turn after its earlier turns, the oldest cut first, and gives the mean over the turn's own pieces."""

    def __init__(
        self, name: str, length: int, dtype: torch.dtype = torch.float32, attention: str | None = None
    ) -> None:
        super().__init__(name, dtype, attention)
        self.length = length

    def pieces(self, texts: Sequence[Text]) -> list[list[int]]:
        lines = list(dict.fromkeys(line for text in texts for line in text))
        known = dict(zip(lines, super().pieces(lines), strict=True))
        rows = []
        for text in texts:
            opening, *own = known[text[-1]]
            before = [piece for line in text[:-1] for piece in known[line][1:]]
            rows.append([opening, *(before + own)[1 - self.length :]])
        return rows

    def too_long(self, texts: Sequence[Text]) -> list[bool]:
        return super().too_long([text[-1] for text in texts])

    def pooled_from(self, ids: Sequence[int]) -> int:
        """Every line closes with the same separator."""
        return next((place + 1 for place in range(len(ids) - 2, 0, -1) if ids[place] == ids[-1]), 0)


class Blind(Encoder):
    """Reads nothing: the floors have no backbone."""

    width = 2

    def pieces(self, texts: Sequence[Text]) -> list[list[int]]:
        return [[] for _ in texts]

    def too_long(self, texts: Sequence[Text]) -> list[bool]:
        return [False] * len(texts)

    def forward(self, pieces: Sequence[Sequence[int]]) -> Tensor:
        return torch.zeros(len(pieces), self.width)


def build_backbone(config: ModelConfig, dtype: torch.dtype = torch.float32, attention: str | None = None) -> Encoder:
    if config.architecture == "blind":
        return Blind()
    if config.architecture == "ket":
        return ket.Ket(config.vocabulary, config.dropout)
    if config.architecture in ("history", "compm"):
        return ContextEncoder(config.backbone, config.context_pieces, dtype, attention)
    return (MemoryEncoder if config.architecture == "dialogxl" else TextEncoder)(config.backbone, dtype, attention)


@torch.no_grad()
def turn_vectors(backbone: Encoder, texts: Sequence[Text], layout: Layout) -> Tensor:
    """On the CPU."""
    if isinstance(backbone, MemoryEncoder):
        return backbone.remembering(backbone.pieces(texts), layout).cpu()
    return backbone.encode(texts)
