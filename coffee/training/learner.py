"""The model while it learns: a frozen backbone with a LoRA adapter, under the classifier."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.helpers import disable_input_dtype_casting
from torch import Tensor, nn
from torch.nn import functional as F

from coffee.devices import best_dtype
from coffee.encoder import TextEncoder
from coffee.model.classifier import Classifier
from coffee.model.config import LORA_SCALE
from coffee.training.calibration import Logits
from coffee.training.examples import Examples
from coffee.training.recipes import Recipe


class Learner(nn.Module):
    def __init__(self, recipe: Recipe, sentence_width: int, device: torch.device) -> None:
        super().__init__()
        self.recipe, self.device, self.dtype = recipe, device, best_dtype(device)
        # On a CPU, the fused attention's backward pass is several times slower than the plain one.
        self.backbone = TextEncoder(recipe.model.backbone, self.dtype, "eager" if device.type == "cpu" else "sdpa")
        adapter = LoraConfig(
            r=recipe.model.rank, lora_alpha=recipe.model.rank * LORA_SCALE, target_modules="all-linear"
        )
        inject_adapter_in_model(adapter, self.backbone.transformer)
        self.adapter = [weight for weight in self.backbone.parameters() if weight.requires_grad]
        for weight in self.adapter:
            weight.data = weight.data.float()  # Small updates would be lost in bf16.
        self.classifier = Classifier(recipe.model, self.backbone.width, sentence_width)
        self.backbone.to(device)
        self.classifier.network.to(device)

    def trained(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def fitted(self) -> dict[str, Tensor]:
        """The n-gram branches' weights."""
        return dict(self.classifier.ngrams.named_buffers("classifier.ngrams"))

    @contextmanager
    def _mixed_precision(self) -> Iterator[None]:
        autocast = torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)
        with autocast, disable_input_dtype_casting(self.backbone.transformer):
            yield

    def loss(self, examples: Examples, stretches: Sequence[range], weights: Tensor, masker: random.Random) -> Tensor:
        rows = [row for stretch in stretches for row in stretch]
        pieces = self.backbone.pieces([examples.texts[row] for row in rows])
        for ids in pieces:
            ids[1:-1] = [self.backbone.mask_id if masker.random() < self.recipe.masking else i for i in ids[1:-1]]
        with self._mixed_precision():
            turns = self.backbone(pieces)
        commonsense = {head: vectors[rows] for head, vectors in examples.inputs.commonsense.items()}
        answers = self.classifier.network(turns, examples.inputs.topics[rows], commonsense, examples.layout(stretches))
        targets, weights = examples.targets[rows].to(self.device), weights.to(self.device)
        return torch.stack([F.cross_entropy(answer.logits, targets, weights) for answer in answers.values()]).sum() / 2

    def logits(self, examples: Examples) -> Logits:
        with self._mixed_precision():
            turns = self.backbone.encode(examples.texts)
        opinions = self.classifier.opinions(turns, examples.inputs, examples.layout(examples.dialogues))
        return {head: (o.network[examples.labelled], o.ngrams[examples.labelled]) for head, o in opinions.items()}

    @contextmanager
    def using(self, weights: dict[str, Tensor]) -> Iterator[None]:
        """Evaluate with other values of the trained weights, then go back to training."""
        own = {name: weight.detach().clone() for name, weight in self.trained().items()}
        self.load_state_dict(weights, strict=False)
        self.eval()
        yield
        self.load_state_dict(own, strict=False)
        self.train()
