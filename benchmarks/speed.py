"""Times the model beside its baselines, one after another, with cold caches: `python -m benchmarks.speed [PART...]`

Run it on an idle machine, with Chromium, the `dev` and `benchmark` extras, and COFFEE_DATA holding E-MaSaC. Only
the validation set is scored.
"""

import json
import os
import random
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

import coffee
from analysis.scores import score
from benchmarks import baselines, features, pages
from benchmarks.epoch import turns_a_second
from benchmarks.timing import Figures, seconds
from coffee.model.card import Card
from coffee.paths import SHIPPED_MODEL
from coffee.predictor import Model
from coffee.table import probabilities

CONFIG = Card.read(SHIPPED_MODEL).config


def command(*arguments: str) -> float:
    """Seconds for the whole process, in an empty home."""
    with tempfile.TemporaryDirectory() as home:
        line, env = [str(Path(sysconfig.get_path("scripts"), "coffee")), *arguments], os.environ | {"COFFEE_HOME": home}
        return seconds(lambda: subprocess.run(line, env=env, check=True, capture_output=True))


def corpus() -> Figures:
    """Utterances a second on the test set's text."""
    test, model = coffee.read("emasac:test"), coffee.load()
    texts = baselines.with_context(test)
    return {
        "ours": len(texts) / seconds(lambda: model.table(test)),
        "ours, whole process": len(texts) / command("predict", "emasac:test", "--format", "jsonl"),
        "authors": baselines.authors(CONFIG.backbone, texts[:13]),
        "onnx int8": baselines.onnx_int8(CONFIG.backbone, texts[::4]),
    }


def live() -> Figures:
    """Milliseconds for a turn never seen before, at the 95th percentile of 100."""
    model = coffee.load()
    turns = [(turn.speaker, turn.text) for turn in coffee.read("emasac:val").turns() if len(turn.text) > 12]
    fresh = iter(dict.fromkeys(turns[100:]))
    model.predict(turns[:99])

    def percentile(before: int) -> float:
        times = [seconds(lambda: model.predict([*turns[:before], next(fresh)])) for _ in range(100)]
        return 1000 * float(np.percentile(times, 95))

    return {"turn 2": percentile(1), "turn 100": percentile(99)}


def commands() -> Figures:
    """Seconds, the best of three."""
    return {" ".join(line): min(command(*line) for _ in range(3)) for line in (["--help"], ["read", "emasac:test"])}


def fidelity() -> Figures:
    """The fast path against fp32, and a batch against turns typed one by one, on validation."""
    validation = coffee.read("emasac:val")
    fast, exact = (Model(SHIPPED_MODEL, dtype=dtype) for dtype in (None, torch.float32))
    table, start = fast.table(validation), time.perf_counter()
    reference = exact.table(validation)
    rate, typist = len(reference) / (time.perf_counter() - start), coffee.load()
    said = [[(turn.speaker, turn.text) for turn in dialogue.turns] for dialogue in validation.dialogues[:12]]
    typed = [typist.predict(turns[: end + 1])[-1].coffee.probabilities for turns in said for end in range(len(turns))]
    gaps = probabilities(table, "coffee")[: len(typed)].to_numpy() - [list(odds.values()) for odds in typed]
    return {
        "F1, fast minus fp32": score(table, "coffee").weighted_f1 - score(reference, "coffee").weighted_f1,
        "same label": (table["coffee"] == reference["coffee"]).mean(),
        "largest gap, live against batch": np.abs(gaps).max(),
        "utterances a second in fp32": rate,
    }


def growth() -> Figures:
    """Seconds for one long dialogue, and for one ten times as long."""
    turns = list(dict.fromkeys((turn.speaker, turn.text) for turn in coffee.read("emasac:train").turns()))
    random.Random(0).shuffle(turns)

    def timed(part: list[tuple[str, str]]) -> float:
        model, chat = coffee.load(), coffee.Dialogue("chat", tuple(coffee.Turn(*turn) for turn in part))
        return seconds(lambda: model.table(coffee.Corpus("chat", (chat,))))

    return {"500 turns": timed(turns[:500]), "5,000 turns": timed(turns[500:5500])}


def training() -> Figures:
    """Turns a second in an epoch of a sample of the training set, its validation pass included."""
    train = coffee.read("emasac:train")
    ours = turns_a_second(coffee.load(), train.dialogues[:32])
    return {"ours": ours, "authors": baselines.authors(CONFIG.backbone, baselines.with_context(train)[:5], True)}


if __name__ == "__main__":
    of_model = corpus, live, commands, fidelity, growth, training
    of_features = features.readers, features.analyses, features.explanations, features.exports
    for part in *of_model, pages.typing, pages.pages, *of_features:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            print(
                json.dumps({part.__name__: {name: round(float(value), 4) for name, value in part().items()}}),
                flush=True,
            )
