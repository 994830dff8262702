"""Runs one experiment with one seed, and keeps its record in place of its weights."""

import platform
import shutil
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import torch

from coffee.corpus import Corpus, fingerprint
from coffee.model.card import Card
from coffee.progress import Progress
from coffee.reproduction.experiments import Experiment
from coffee.reproduction.record import Record
from coffee.training.heads import every_head
from coffee.training.loop import team
from coffee.training.recipes import RECIPES
from coffee.training.train import Materials, train


class Splits(NamedTuple):
    train: Corpus
    validation: Corpus
    test: Corpus


def run(
    experiment: Experiment,
    seed: int,
    splits: Splits,
    materials: Materials,
    folder: Path,
    progress: Progress,
    log: Callable[[str], None],
) -> None:
    """A run that was stopped goes on from its checkpoint. Test is predicted once, by the chosen epoch."""
    start, recipe = time.monotonic(), replace(RECIPES[experiment.name], seed=seed)
    model = folder / "unfinished" / f"{experiment.name}.{seed}"
    if not model.exists():
        train([splits.train], splits.validation, model, recipe, progress, log, materials)
    if not team().is_main_process:
        return
    card, odds = Card.read(model), every_head(model, splits.test, progress)
    epoch = card.training["epoch"]
    scores = card.training["validation"][epoch - 1]
    Record(
        experiment=experiment.name,
        seed=seed,
        recipe=asdict(recipe) | {"materials": card.training["materials"]},
        hardware=_hardware(),
        seconds=round(time.monotonic() - start),
        epoch=epoch,
        validation={system: scores[head]["weighted_f1"] for system, head in experiment.systems.items()},
        test=fingerprint(splits.test),
        labels=list(card.config.labels),
        predictions={s: "".join(map(str, odds[head].argmax(-1).tolist())) for s, head in experiment.systems.items()},
    ).write(folder)
    shutil.rmtree(model)


def _hardware() -> str:
    device = team().device
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{platform.machine()} {device.type.upper()}, {torch.get_num_threads()} threads"
