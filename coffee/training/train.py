"""From labelled corpora to a model folder."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from coffee.cache import pipeline_fingerprint
from coffee.corpus import Corpus, fingerprint, read
from coffee.errors import CoffeeError
from coffee.hub import locate
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.model.card import Card
from coffee.model.context import speaker_key
from coffee.model.storage import save_model
from coffee.progress import Progress, silent
from coffee.training.examples import Examples
from coffee.training.learner import Learner
from coffee.training.loop import Run, team
from coffee.training.recipes import RECIPES, Recipe


def train(
    corpora: Sequence[Corpus],
    validation: Corpus,
    out: Path,
    recipe: Recipe = RECIPES["default"],
    progress: Progress = silent,
    log: Callable[[str], None] = lambda line: None,
) -> Card:
    """Train, and write the best epoch to `out`. The same call again resumes a run that was stopped."""
    out = out.resolve()
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise CoffeeError(f"{out} already holds something: give --out a new or empty folder.")
    config = replace(recipe.model, labels=_labels(corpora, validation), cast=cast_of(corpora))
    recipe = replace(recipe, model=config)
    record = {
        "recipe": {name: value for name, value in asdict(recipe).items() if name != "model"},
        "trained_on": [{"name": corpus.name, "fingerprint": fingerprint(corpus)} for corpus in corpora],
        "chosen_on": {"name": validation.name, "fingerprint": fingerprint(validation)},
    }
    job = hashlib.sha256(
        json.dumps([record, asdict(config), team().num_processes, pipeline_fingerprint()]).encode()
    ).hexdigest()[:12]
    checkpoint = out.with_name(f"{out.name}.{job}.checkpoint")
    out.parent.mkdir(parents=True, exist_ok=True)

    if not team().is_main_process:
        progress, log = silent, lambda line: None
    for name in config.downloads():
        locate(name, progress)
    pipeline = KnowledgePipeline(config.knowledge, config.translator)
    torch.manual_seed(recipe.seed)
    learner = Learner(recipe, pipeline.encoder.width, team().device)
    examples = Examples.of(
        [dialogue for corpus in corpora for dialogue in corpus.dialogues], pipeline, config, progress
    )
    held_out = Examples.of(validation.dialogues, pipeline, config, progress)
    log(
        f"Training on {learner.device.type} in {str(learner.dtype).removeprefix('torch.')}: {', '.join(config.labels)}."
    )
    run = Run(learner, examples, held_out, checkpoint)
    weights, best = run.finish(progress, log)

    history = [epoch["validation"] for epoch in run.epochs]
    record |= {
        "device": learner.device.type,
        "processes": team().num_processes,
        "epoch": best["epoch"],
        "validation": history,
    }
    card = Card(config, best["blends"], record)
    if team().is_main_process:
        save_model(out, card, weights)
        checkpoint.unlink()
    team().wait_for_everyone()
    return card


def cast_of(corpora: Sequence[Corpus]) -> tuple[str, ...]:
    """The speakers with at least 150 labelled turns."""
    turns = Counter(speaker_key(turn.speaker) for corpus in corpora for turn in corpus.turns() if turn.gold)
    return tuple(sorted(name for name, count in turns.items() if name and count >= 150))


def _labels(corpora: Sequence[Corpus], validation: Corpus) -> tuple[str, ...]:
    if fingerprint(read("demo")) in map(fingerprint, (*corpora, validation)):
        raise CoffeeError("The demo corpus is for showing models, never for training them: give another file.")
    labels = {turn.gold for corpus in corpora for turn in corpus.turns() if turn.gold}
    checked = {turn.gold for turn in validation.turns() if turn.gold}
    if len(labels) < 2:
        raise CoffeeError("The training data has fewer than two different labels: give files with gold emotions.")
    if not checked:
        raise CoffeeError(f"{validation.name} has no gold labels: give --val a labelled file.")
    if unknown := sorted(checked - labels):
        raise CoffeeError(f"The validation label {unknown[0]!r} is not in the training data: add examples of it there.")
    return tuple(sorted(labels))
