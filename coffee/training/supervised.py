"""The short training routine of the pipeline's two decoders, which take minutes and so are not resumed."""

import math
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from coffee.progress import Progress


def minimise(
    module: nn.Module,
    loss: Callable[[Tensor], Tensor],
    *,
    examples: int,
    epochs: int,
    batch: int,
    rate: float,
    progress: Progress,
) -> None:
    """Train `module` in place. `loss` takes the indices of a batch of examples."""
    steps = epochs * math.ceil(examples / batch)
    optimiser = torch.optim.AdamW(module.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.05, anneal_strategy="linear")
    module.train()
    for _ in range(epochs):
        for indices in torch.randperm(examples).split(batch):
            loss(indices).backward()
            nn.utils.clip_grad_norm_(module.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            progress("Training", schedule.last_epoch, steps)
    module.eval()


def save_half(module: nn.Module, path: Path) -> None:
    weights = {name: w.half() if w.is_floating_point() else w for name, w in module.state_dict().items()}
    save_file(weights, path, metadata={"version": "1"})
