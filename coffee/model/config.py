"""What a trained model is, apart from its weights."""

from dataclasses import dataclass

from coffee.names import BUNDLED, LEXICON, downloads

LORA_SCALE = 2
"""LoRA's alpha over its rank."""


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    labels: tuple[str, ...] = ()
    """Set by training, from the data."""
    cast: tuple[str, ...] = ()
    """Set by training: the speakers who say enough for their habits to be learnt. See `inputs.cast_vectors`."""
    vocabulary: tuple[str, ...] = ()
    """Set by training, for KET alone."""
    architecture: str = "recurrent"
    """How a turn gets its context: recurrent, history (the paper's), compm, dialogxl, ket, cosmic, or blind."""
    backbone: str = "FacebookAI/roberta-base"
    relations: tuple[str, ...] = ("xWant", "oReact")
    knowledge: str = BUNDLED
    translator: str = LEXICON
    heads: tuple[str, ...] = ("plain", "coffee")
    leading: tuple[str, ...] = ("plain", "coffee")
    """The heads that shape the backbone and choose the epoch. The others learn from it as it is."""
    text_form: str = "english"
    """What the backbone reads: see `backbones.backbone_text`."""
    without: str | None = None
    """A language, hi or en, whose words reach neither the backbone nor the knowledge model."""
    topics: bool = True
    """Whether every head gets the translated topics."""
    ngrams: bool = True
    """Whether every head has an n-gram branch."""
    rank: int = 16
    """Of the LoRA adapter on each linear layer of the backbone. At zero, all its weights are tuned."""
    context_pieces: int = 512
    """The longest input of a backbone that reads earlier turns with the target."""
    width: int = 256
    window: int = 8
    """Turns that the fusion attends to, the present one included."""
    dropout: float = 0.2

    def downloads(self) -> list[str]:
        """The pretrained models that this one needs."""
        return downloads(self.backbone, self.knowledge, self.translator)
