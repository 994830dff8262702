"""Changes one thing at a time in the small recipe, with the same seed, and scores each on validation.

COFFEE_DATA=DATA python -m benchmarks.levers [LEVER...]

Models stay in runs/levers, so a stopped run resumes.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional as F

import coffee
from benchmarks.everyday import alone, everyday_rows
from coffee.model.card import Card
from coffee.training.heads import every_head
from coffee.training.recipes import RECIPES
from coffee.training.train import Materials, train

SMALL = replace(RECIPES["small"], offsets=False)
LEVERS = {
    "as it is": SMALL,
    "another seed": replace(SMALL, seed=1),
    "Hinglish input": SMALL.on(text_form="text"),
    "Hinglish and gloss input": SMALL.on(text_form="text+gloss"),
    "distilled": SMALL,
    "no written dialogues": SMALL,
    "no weight averaging": replace(SMALL, averaging=0),
    "no masking": replace(SMALL, masking=0),
}
TEACHERS = list(LEVERS)[:4]


def trained(lever: str) -> Path:
    if not (folder := Path("runs/levers", lever)).exists():
        corpora = [coffee.read(name) for name in ("emasac:train", *["written"] * (lever != "no written dialogues"))]
        materials = Materials(teachers=tuple(map(trained, TEACHERS)) if lever == "distilled" else ())
        train(corpora, coffee.read("emasac:val"), folder, LEVERS[lever], materials=materials)
    return folder


def trial(lever: str) -> dict[str, Any]:
    folder, rows = trained(lever), everyday_rows("val")
    card = Card.read(folder)

    def answers(corpus: coffee.Corpus) -> tuple[torch.Tensor, torch.Tensor]:
        gold = [card.config.labels.index(str(turn.gold)) for turn in corpus.turns()]
        return every_head(folder, corpus)["coffee"], torch.tensor(gold)

    odds, gold = answers(coffee.read("emasac:val"))
    everyday, meant = answers(alone(rows["roman"], rows["emotion"]))
    return {
        "lever": lever,
        **card.training["validation"][card.training["epoch"] - 1]["coffee"],
        "log loss": F.nll_loss(odds.log(), gold).item(),
        "everyday": (everyday.argmax(-1) == meant).float().mean().item(),
    }


if __name__ == "__main__":
    for name in sys.argv[1:] or LEVERS:
        print(json.dumps(trial(name)), flush=True)
