"""From labelled corpora to a model folder."""

import hashlib
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast

import torch
from safetensors.torch import load_file

from coffee.cache import model_fingerprint, pipeline_fingerprint
from coffee.corpus import Corpus, fingerprint, read
from coffee.corpus.dialogue import speaker_key
from coffee.errors import CoffeeError
from coffee.hub import locate
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.model.card import WEIGHTS, Card
from coffee.model.inputs import pipeline_for
from coffee.model.ket import Ket
from coffee.model.storage import BACKBONE, save_model
from coffee.names import BUNDLED
from coffee.progress import Progress, silent
from coffee.table import SYSTEMS
from coffee.training import concepts, teaching
from coffee.training.examples import Examples
from coffee.training.learner import Learner
from coffee.training.loop import Run, team
from coffee.training.recipes import RECIPES, ROBERTA, Recipe


@dataclass(frozen=True, kw_only=True)
class Materials:
    """Files that a run learns from besides its corpora."""

    teachers: tuple[Path, ...] = ()
    """Model folders to distil."""
    conceptnet: Path | None = None
    affect: Path | None = None
    """NRC-VAD. KET alone reads this and ConceptNet."""

    def fingerprints(self, recipe: Recipe) -> dict[str, Any]:
        found: dict[str, Any] = {"teachers": [model_fingerprint(folder)[:16] for folder in self.teachers]}
        if recipe.model.architecture == "ket":
            if not self.conceptnet:
                raise CoffeeError("KET needs ConceptNet's edges: give --conceptnet FILE.")
            files = {"conceptnet": self.conceptnet, "affect": self.affect}
            found |= {name: hashlib.sha256(path.read_bytes()).hexdigest()[:16] for name, path in files.items() if path}
        return found


def train(
    corpora: Sequence[Corpus],
    validation: Corpus,
    out: Path,
    recipe: Recipe = RECIPES["default"],
    progress: Progress = silent,
    log: Callable[[str], None] = lambda line: None,
    materials: Materials = Materials(),
) -> Card:
    """Train, and write the best epoch to `out`. The same call again resumes a run that was stopped."""
    out = out.resolve()
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise CoffeeError(f"{out} already holds something: give --out a new or empty folder.")
    recipe = recipe.on(labels=_labels(corpora, validation), cast=cast_of(corpora))
    if recipe.model.architecture == "cosmic" and recipe.model.knowledge != BUNDLED:
        raise CoffeeError("COSMIC reads the bundled knowledge model's vectors: leave out --knowledge.")
    teaching.check_teachers(materials.teachers, recipe.model.labels)
    record = {
        "recipe": {name: value for name, value in asdict(recipe).items() if name != "model"},
        "trained_on": _sources(corpora, materials.teachers),
        "chosen_on": {"name": validation.name, "fingerprint": fingerprint(validation)},
        "materials": materials.fingerprints(recipe),
    }
    job = hashlib.sha256(
        json.dumps([record, asdict(recipe.model), team().num_processes, pipeline_fingerprint()]).encode()
    ).hexdigest()[:12]
    checkpoint, tuned = (out.with_name(f"{out.name}.{job}.{kind}") for kind in ("checkpoint", "backbone"))
    _check_writable(out.parent)

    if not team().is_main_process:
        progress, log = silent, lambda line: None
    for name in recipe.model.downloads():
        locate(name, progress)
    if not recipe.adapter_rate and not tuned.exists():
        log("Tuning the backbone first.")
        first = replace(ROBERTA, model=recipe.model, seed=recipe.seed, epochs=recipe.epochs, batch=recipe.batch)
        train(corpora, validation, tuned, first.on(architecture="recurrent", leading=SYSTEMS), progress, log)

    pipeline = pipeline_for(recipe.model)
    lessons = [teaching.with_remixes(corpora)] if materials.teachers else corpora
    examples = Examples.of([d for corpus in lessons for d in corpus.dialogues], pipeline, recipe.model, progress)
    if materials.teachers:
        taught = teaching.opinion_of(materials.teachers, lessons[0], recipe.model.labels, progress)
        examples = replace(examples, taught=taught)
    held_out = Examples.of(validation.dialogues, pipeline, recipe.model, progress)
    learner = _learner(recipe, examples, pipeline, materials)
    if not recipe.adapter_rate:
        adapter = {name: weight for name, weight in load_file(tuned / WEIGHTS).items() if name.startswith(BACKBONE)}
        learner.load_state_dict(adapter, strict=False)
    number_format = str(learner.dtype).removeprefix("torch.")
    log(f"Training on {learner.device.type} in {number_format}: {', '.join(recipe.model.labels)}.")
    run = Run(learner, examples, held_out, checkpoint)
    weights, best = run.finish(progress, log)

    record |= {
        "device": learner.device.type,
        "processes": team().num_processes,
        "epoch": best["epoch"],
        "validation": [epoch["validation"] for epoch in run.epochs],
    }
    card = Card(learner.recipe.model, best["blends"], record)
    if team().is_main_process:
        save_model(out, card, weights)
        checkpoint.unlink()
        shutil.rmtree(tuned, ignore_errors=True)
    team().wait_for_everyone()
    return card


def _sources(corpora: Sequence[Corpus], teachers: Sequence[Path]) -> list[dict[str, str]]:
    """A pupil has learnt from its teachers' corpora too."""
    sources = [{"name": corpus.name, "fingerprint": fingerprint(corpus)} for corpus in corpora]
    sources += [source for folder in teachers for source in Card.read(folder).training["trained_on"]]
    return [source for place, source in enumerate(sources) if source not in sources[:place]]


def _check_writable(folder: Path) -> None:
    """Or the first checkpoint would find it out, minutes into the run."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CoffeeError(f"Nothing can be written in {folder} ({error.strerror}): give --out another.") from error


def _learner(recipe: Recipe, examples: Examples, pipeline: KnowledgePipeline, materials: Materials) -> Learner:
    torch.manual_seed(recipe.seed)
    if recipe.model.architecture != "ket" or not materials.conceptnet:
        return Learner(recipe, pipeline.encoder.width, team().device)
    graph, affect = concepts.read_conceptnet(materials.conceptnet), concepts.read_affect(materials.affect)
    vocabulary = concepts.vocabulary_of((text[-1] for text in examples.texts), graph)
    learner = Learner(recipe.on(vocabulary=vocabulary), pipeline.encoder.width, team().device)
    concepts.furnish(cast(Ket, learner.backbone), vocabulary, graph, affect, pipeline.encoder)
    return learner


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
