"""Published encoder-decoder checkpoints: COMET-BART and Marian translators."""

import warnings
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from coffee.devices import best_device
from coffee.errors import CoffeeError
from coffee.hub import locate


def load_seq2seq(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model, on the best device."""
    folder = locate(name)
    # Marian's tokenizer wants it for a normaliser that tokenising never calls.
    warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model = AutoModelForSeq2SeqLM.from_pretrained(
            folder,
            dtype=torch.float32,
            trust_remote_code=False,
            use_kernels=False,  # Or loading may fetch compiled code from the hub.
        )
    except (OSError, ValueError) as error:
        raise CoffeeError(f"{name} is not a text-to-text checkpoint: name a COMET or Marian model.") from error
    return tokenizer, model.to(best_device())
