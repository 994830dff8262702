"""Times an epoch of the default recipe."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from coffee import Dialogue
from coffee.devices import best_device
from coffee.predictor import Model
from coffee.progress import silent
from coffee.training.examples import Examples
from coffee.training.learner import Learner
from coffee.training.loop import Run
from coffee.training.recipes import RECIPES


def turns_a_second(model: Model, dialogues: Sequence[Dialogue], batch: int = RECIPES["default"].batch) -> float:
    """An eighth as many dialogues are validated, and that pass counts."""
    recipe = replace(RECIPES["default"], epochs=1, batch=batch).on(labels=model.config.labels)
    examples, held_out = (
        Examples.of(part, model.pipeline, recipe.model, silent) for part in (dialogues, dialogues[::8])
    )
    moments: list[float] = []
    with tempfile.TemporaryDirectory() as scratch:
        learner = Learner(recipe, model.pipeline.encoder.width, best_device())
        run = Run(learner, examples, held_out, Path(scratch, "run"))
        run.finish(lambda task, *_: moments.append(time.perf_counter()), lambda line: None)
    return len(examples.texts) / (moments[-1] - moments[-1 - run.step])
