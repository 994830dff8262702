"""A trained model as a folder: `model.json`, `weights.safetensors`, and `controls.safetensors` if it has controls."""

import tempfile
from dataclasses import replace
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from coffee.encoder import Encoder, TextEncoder
from coffee.errors import CoffeeError
from coffee.model.backbones import build_backbone
from coffee.model.blend import Blend
from coffee.model.card import CONTROLS, WEIGHTS, Card
from coffee.model.classifier import Classifier
from coffee.model.config import LORA_SCALE, ModelConfig
from coffee.table import SYSTEMS

BACKBONE, CLASSIFIER = "backbone.", "classifier."
"""How weights' names begin."""


def save_model(folder: Path, card: Card, weights: dict[str, Tensor]) -> None:
    """The folder appears whole or not at all."""
    controls = set(card.config.heads) - set(SYSTEMS)
    files: dict[str, dict[str, Tensor]] = {}
    for name, weight in weights.items():
        file = CONTROLS if controls.intersection(name.split(".")) else WEIGHTS
        files.setdefault(file, {})[name] = (weight.half() if weight.is_floating_point() else weight).contiguous()
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        card.write(draft)
        for file, tensors in files.items():
            save_file(tensors, draft / file)
        if folder.exists():
            folder.rmdir()  # Only an empty one. Windows will not rename over it.
        draft.rename(folder)


def load_model(
    folder: Path, sentence_width: int, device: torch.device, dtype: torch.dtype, controls: bool = False
) -> tuple[ModelConfig, Encoder, Classifier]:
    """The backbone comes with its adapter merged in, so that it runs as fast as the bare one."""
    card = Card.read(folder)
    config = card.config if controls else replace(card.config, heads=SYSTEMS)
    try:
        weights = load_file(folder / WEIGHTS) | (load_file(folder / CONTROLS) if controls else {})
    except (OSError, SafetensorError) as error:
        raise CoffeeError(f"The weights in {folder} are missing or damaged: copy the whole folder again.") from error

    backbone = build_backbone(config)
    backbone.load_state_dict({n.removeprefix(BACKBONE): w for n, w in weights.items()}, strict=False)
    for name, weight in backbone.named_parameters() if isinstance(backbone, TextEncoder) else ():
        layer = BACKBONE + name.removesuffix(".weight")
        if (down := weights.get(f"{layer}.lora_A.default.weight")) is not None:
            weight.data = weight.addmm(
                weights[f"{layer}.lora_B.default.weight"].float(), down.float(), alpha=LORA_SCALE
            )
        weight.data = weight.to(dtype)  # One at a time, so that no second fp32 copy piles up.
    classifier = Classifier(config, backbone.width, sentence_width)
    own = {name.removeprefix(CLASSIFIER): weight for name, weight in weights.items() if name.startswith(CLASSIFIER)}
    try:
        classifier.load_state_dict(own)
    except RuntimeError as error:
        raise CoffeeError(f"The weights in {folder} are of another model: copy the whole folder again.") from error
    classifier.blends = {head: Blend(**card.blends[head]) for head in config.heads}
    classifier.network.to(device)
    return config, backbone.to(device).eval(), classifier.eval()
