"""Published encoder-decoder checkpoints: COMET-BART and Marian translators."""

from typing import Any

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from coffee.devices import best_device
from coffee.errors import CoffeeError
from coffee.hub import locate


def load_seq2seq(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model, on the best device."""
    folder = locate(name)
    try:
        return AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder).to(best_device())
    except (OSError, ValueError) as error:
        raise CoffeeError(f"{name} is not a text-to-text checkpoint: name a COMET or Marian model.") from error
