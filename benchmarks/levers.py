"""Changes one thing at a time in the small recipe, with the same seed, and scores each on validation.

COFFEE_DATA=DATA python -m benchmarks.levers DATA/meld/train_sent_emo.csv.gz [LEVER...]
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

import coffee
from benchmarks.everyday import alone, everyday_rows
from coffee.devices import best_device
from coffee.emotions import EMOTIONS
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.model.blend import Blend
from coffee.progress import silent
from coffee.training.examples import Examples
from coffee.training.learner import Learner
from coffee.training.loop import Run
from coffee.training.recipes import RECIPES, Recipe
from coffee.training.train import cast_of

SMALL = replace(RECIPES["small"], model=replace(RECIPES["small"].model, labels=tuple(EMOTIONS)))
LEVERS = {
    "as it is": SMALL,
    "MELD warm-up": SMALL,
    "no written dialogues": SMALL,
    "Hinglish input": replace(SMALL, model=replace(SMALL.model, text_form="text")),
    "Hinglish and gloss input": replace(SMALL, model=replace(SMALL.model, text_form="text+gloss")),
    "no weight averaging": replace(SMALL, averaging=0),
    "no masking": replace(SMALL, masking=0),
    "another seed": replace(SMALL, seed=1),
}


def trial(lever: str, pipeline: KnowledgePipeline, meld: str) -> dict[str, Any]:
    recipe = LEVERS[lever]
    cast = cast_of([coffee.read("emasac:train")])
    recipe = replace(recipe, model=replace(recipe.model, cast=cast))

    def examples(*corpora: coffee.Corpus) -> Examples:
        return Examples.of([d for corpus in corpora for d in corpus.dialogues], pipeline, recipe.model, silent)

    def fit(schedule: Recipe, *sources: str) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
        learner.recipe = schedule
        with tempfile.TemporaryDirectory() as scratch:
            run = Run(learner, examples(*map(coffee.read, sources)), validation, Path(scratch, "checkpoint"))
            return run.finish(silent, lambda line: print(line, file=sys.stderr))

    validation = examples(coffee.read("emasac:val"))
    torch.manual_seed(recipe.seed)
    learner = Learner(recipe, pipeline.encoder.width, best_device())
    if lever == "MELD warm-up":
        fit(replace(recipe, epochs=1), meld)
    weights, best = fit(recipe, "emasac:train", *["written"] * (lever != "no written dialogues"))
    rows = everyday_rows("val")
    everyday = examples(alone(rows["roman"], rows["emotion"]))
    with learner.using(weights):
        answers = Blend(**best["blends"]["coffee"])(*learner.logits(everyday)["coffee"]).argmax(-1)
    return {
        "lever": lever,
        **best["validation"]["coffee"],
        "everyday": (answers == everyday.targets).float().mean().item(),
    }


if __name__ == "__main__":
    shared = KnowledgePipeline()
    for name in sys.argv[2:] or LEVERS:
        print(json.dumps(trial(name, shared, sys.argv[1])), flush=True)
