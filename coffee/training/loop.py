"""The one training loop. A step's randomness comes from its number, so resuming changes nothing."""

import random
import time
from collections.abc import Callable
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from typing import Any, cast

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from coffee.devices import best_device
from coffee.errors import CoffeeError
from coffee.model.ngrams import NgramBranch
from coffee.progress import Progress
from coffee.training.calibration import SHARES, calibrate, f1
from coffee.training.checkpoint import optimiser_groups, read_checkpoint, restore_optimiser, write_checkpoint
from coffee.training.examples import Examples
from coffee.training.learner import Learner
from coffee.training.regression import fit_branch

CHECKPOINT_SECONDS = 60
WARM_UP = 0.06
PATIENCE = 300
"""Steps after which a network that still gives one answer to everything is not going to learn."""


def team() -> PartialState:
    """This process and its device, among those that `accelerate launch` started; usually it is alone."""
    return PartialState(cpu=best_device().type == "cpu")


class Run:
    def __init__(self, learner: Learner, train: Examples, validation: Examples, checkpoint: Path) -> None:
        self.learner, self.train, self.validation, self.checkpoint = learner, train, validation, checkpoint
        self.recipe, self.team = learner.recipe, team()
        frequencies = train.targets[train.labelled].bincount(minlength=len(self.recipe.model.labels)).float()
        weights = frequencies.clamp(min=1) ** -self.recipe.class_weighting
        self.class_weights = weights * frequencies.sum() / (weights * frequencies).sum()
        self.targets = train.weighted_targets(self.class_weights, self.recipe.teaching)
        network = learner.classifier.network
        self.clipped = [
            [*learner.tuned, *network.context.parameters()],
            *(list(h.parameters()) for h in network.heads.values()),
        ]
        # Adam moves each of λ's weights a full step at once, which at the heads' rate pins λ to 0 or 1 for good.
        of_lambda = [weight for weight in network.heads.parameters() if len(weight) == 1]
        others = [*network.context.parameters(), *(weight for weight in network.heads.parameters() if len(weight) > 1)]
        groups = [
            {"params": learner.tuned, "peak": self.recipe.adapter_rate},
            {"params": others, "peak": self.recipe.head_rate},
            {"params": of_lambda, "peak": self.recipe.head_rate / 20},
        ]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        self.trained = learner.trained()
        self.average = {name: weight.detach().clone() for name, weight in self.trained.items()}
        self.best: dict[str, Tensor] = {}
        self.epochs: list[dict[str, Any]] = []
        self.step = 0

    def finish(self, progress: Progress, log: Callable[[str], None]) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """Train to the end. Gives the best epoch's weights, and its validation record."""
        if self.checkpoint.exists():
            self._resume()
            log(f"Resuming after step {self.step}.")
        else:
            self._fit_ngrams(progress)
        shuffler = random.Random(self.recipe.seed)
        epochs = [self._own_share(self.train.batches(self.recipe.batch, shuffler)) for _ in range(self.recipe.epochs)]
        batches, ends = [batch for epoch in epochs for batch in epoch], list(accumulate(map(len, epochs)))
        saved = time.monotonic()
        self.learner.start_learning()
        while self.step < len(batches):
            self._learn(batches[self.step], len(batches))
            self.step += 1
            if self.step in ends:
                log(self._validate())
            if self.team.is_main_process and (self.step in ends or time.monotonic() - saved > CHECKPOINT_SECONDS):
                self._save()
                saved = time.monotonic()
            progress("Training", self.step, len(batches))
        return self.best | self.learner.fitted(), max(self.epochs, key=self._merit)

    def _own_share(self, batches: list[list[range]]) -> list[list[range]]:
        """Every process takes equally many, so the first few may be used twice."""
        own, of = self.team.process_index, self.team.num_processes
        return [batches[(start + own) % len(batches)] for start in range(0, len(batches), of)]

    def _fit_ngrams(self, progress: Progress) -> None:
        inputs, rows, branches = self.train.inputs, self.train.labelled, self.learner.classifier.ngrams
        for done, (head, branch) in enumerate(branches.items()):
            progress("Fitting n-grams", done, len(branches))
            counts = inputs.counts[rows.numpy()]
            fit_branch(
                cast(NgramBranch, branch),
                counts,
                inputs.dense(head)[rows],
                self.train.targets[rows],
                self.class_weights,
            )
        progress("Fitting n-grams", len(branches), len(branches))

    def _learn(self, batch: list[range], steps: int) -> None:
        chance = random.Random(f"{self.recipe.seed} {self.step} {self.team.process_index}")
        torch.manual_seed(chance.getrandbits(63))
        pace = min((self.step + 1) / (WARM_UP * steps), (steps - self.step) / ((1 - WARM_UP) * steps), 1)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * pace
        self.learner.loss(self.train, batch, self.targets, chance).backward()
        if self.team.num_processes > 1:
            gradients = [weight.grad for weight in self.trained.values() if weight.grad is not None]
            nn.utils.vector_to_parameters(reduce(nn.utils.parameters_to_vector(gradients), "mean"), gradients)
        for weights in self.clipped:  # Apart, so that a control's gradient cannot slow the backbone.
            nn.utils.clip_grad_norm_(weights, 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()
        # Early on the average is short, or it would remember the random start.
        share = max(1 - self.recipe.averaging, 9 / (self.step + 10))
        averages = [self.average[name] for name in self.trained]
        get_ema_multi_avg_fn(1 - share)(averages, list(self.trained.values()), self.step)

    def _validate(self) -> str:
        targets = self.validation.targets[self.validation.labelled]
        with self.learner.using(self.average):
            logits = self.learner.logits(self.validation)
        blind, answers = self.recipe.model.architecture == "blind", logits[self.recipe.model.leading[-1]][0].argmax(-1)
        if self.step >= PATIENCE and not blind and len(answers.unique()) == 1 < len(targets.unique()):
            self.checkpoint.unlink(missing_ok=True)
            raise CoffeeError("Training is stuck on one answer for every turn: try another --seed or --backbone.")
        blends = calibrate(logits, targets, (0.0,) if blind else SHARES, self.recipe.offsets)
        scores = {
            head: {f"{kind}_f1": f1(blend(*logits[head]), targets, kind) for kind in ("weighted", "macro")}
            | {"network_weighted_f1": f1(logits[head][0], targets, "weighted")}
            for head, blend in blends.items()
        }
        epoch = {
            "epoch": len(self.epochs) + 1,
            "validation": scores,
            "blends": {h: asdict(b) for h, b in blends.items()},
        }
        self.epochs.append(epoch)
        if max(self.epochs, key=self._merit) is epoch:
            self.best = {name: weight.cpu().clone() for name, weight in self.average.items()}
        figures = ", ".join(f"{head} {score['weighted_f1']:.3f}" for head, score in scores.items())
        return f"Epoch {epoch['epoch']} of {self.recipe.epochs}, validation weighted F1: {figures}"

    def _save(self) -> None:
        groups = {"weights": self.trained | self.learner.fitted(), "average": self.average, "best": self.best}
        write_checkpoint(
            self.checkpoint, groups | optimiser_groups(self.optimiser), {"step": self.step, "epochs": self.epochs}
        )

    def _resume(self) -> None:
        groups, facts = read_checkpoint(self.checkpoint)
        self.learner.load_state_dict(groups["weights"], strict=False)
        restore_optimiser(self.optimiser, groups)
        self.average = {name: weight.to(self.learner.device) for name, weight in groups["average"].items()}
        self.best, self.step, self.epochs = groups.get("best", {}), facts["step"], facts["epochs"]

    def _merit(self, epoch: dict[str, Any]) -> float:
        """The leading heads count alike, so the choice of epoch favours none."""
        return sum(epoch["validation"][head]["weighted_f1"] for head in self.recipe.model.leading)
