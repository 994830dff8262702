"""The model while it learns: the backbone, as a rule frozen under a LoRA adapter, and the classifier."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.helpers import disable_input_dtype_casting
from torch import Tensor, nn

from coffee.devices import best_dtype
from coffee.encoder import TextEncoder
from coffee.model.backbones import build_backbone, turn_vectors
from coffee.model.classifier import Classifier
from coffee.model.config import LORA_SCALE
from coffee.model.dialogxl import MemoryEncoder
from coffee.training.calibration import Logits
from coffee.training.examples import Examples
from coffee.training.recipes import Recipe


class Learner(nn.Module):
    def __init__(self, recipe: Recipe, sentence_width: int, device: torch.device) -> None:
        super().__init__()
        self.recipe, self.device, self.dtype = recipe, device, best_dtype(device)
        rank = recipe.model.rank
        # On a CPU, the fused attention's backward pass is several times slower than the plain one.
        attention = "eager" if device.type == "cpu" else None
        self.backbone = build_backbone(recipe.model, self.dtype if rank else torch.float32, attention)
        if rank and isinstance(self.backbone, TextEncoder):
            adapter = LoraConfig(r=rank, lora_alpha=rank * LORA_SCALE, target_modules="all-linear")
            inject_adapter_in_model(adapter, self.backbone.transformer)
        else:
            self.backbone.requires_grad_()
        self.tuned = [weight for weight in self.backbone.parameters() if weight.requires_grad]
        for weight in self.tuned:
            weight.data = weight.data.float()  # Small updates would be lost in bf16.
        self.classifier = Classifier(recipe.model, self.backbone.width, sentence_width)
        self.backbone.to(device)
        self.classifier.network.to(device)

    def trained(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def fitted(self) -> dict[str, Tensor]:
        """What is set before the first step: the n-gram branches' weights, and KET's graph."""
        return dict(self.classifier.ngrams.named_buffers("classifier.ngrams")) | dict(
            self.backbone.named_buffers("backbone", recurse=False)
        )

    @contextmanager
    def _mixed_precision(self) -> Iterator[None]:
        autocast = torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)
        with autocast, disable_input_dtype_casting(self.backbone):
            yield

    def loss(self, examples: Examples, stretches: Sequence[range], targets: Tensor, masker: random.Random) -> Tensor:
        """`targets` [turns, labels] is how much each label counts for each turn."""
        rows, layout = [row for stretch in stretches for row in stretch], examples.layout(stretches)
        pieces = self.backbone.pieces([examples.texts[row] for row in rows])
        if isinstance(self.backbone, TextEncoder):
            pieces = [self.backbone.masked(ids, self.recipe.masking, masker) for ids in pieces]
        with self._mixed_precision(), torch.set_grad_enabled(self.recipe.adapter_rate > 0):
            backbone = self.backbone
            turns = backbone.remembering(pieces, layout) if isinstance(backbone, MemoryEncoder) else backbone(pieces)
        commonsense = {head: vectors[rows] for head, vectors in examples.inputs.commonsense.items()}
        answers = self.classifier.network(turns, examples.inputs.aside[rows], commonsense, layout)
        wanted = (targets[rows] / targets[rows].sum()).to(self.device)
        return -(torch.stack([answer.logits for answer in answers.values()]).log_softmax(-1) * wanted).sum() / 2

    def logits(self, examples: Examples) -> Logits:
        layout = examples.layout(examples.dialogues)
        with self._mixed_precision():
            turns = turn_vectors(self.backbone, examples.texts, layout)
        opinions = self.classifier.opinions(turns, examples.inputs, layout)
        return {head: (o.network[examples.labelled], o.ngrams[examples.labelled]) for head, o in opinions.items()}

    def start_learning(self) -> None:
        """A fixed backbone gives fixed vectors, with no dropout."""
        self.train()
        self.backbone.train(self.recipe.adapter_rate > 0)

    @contextmanager
    def using(self, weights: dict[str, Tensor]) -> Iterator[None]:
        """Evaluate with other values of the trained weights, then go back to training."""
        own = {name: weight.detach().clone() for name, weight in self.trained().items()}
        self.load_state_dict(weights, strict=False)
        self.eval()
        yield
        self.load_state_dict(own, strict=False)
        self.start_learning()
