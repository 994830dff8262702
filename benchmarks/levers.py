"""Changes one thing at a time in the small recipe, or tries a rival of the shipped model, and scores it on validation.

COFFEE_DATA=DATA python -m benchmarks.levers [NAME...]

With no name, it runs the small recipe's levers. Models stay in runs/levers, so a stopped run resumes.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sklearn.metrics import log_loss

import coffee
from analysis.scores import score
from benchmarks import warm_ups
from benchmarks.accuracy import everyday
from benchmarks.augmenting import as_people_type, half, respelled
from coffee.paths import SHIPPED_MODEL
from coffee.table import SYSTEMS, probabilities
from coffee.training.recipes import CONTROLS, RECIPES, Recipe
from coffee.training.train import Materials, train

SMALL = replace(RECIPES["small"], offsets=False)
HINGLISH = SMALL.on(text_form="text")
FULL = RECIPES["default"]
CONTROLLED = FULL.on(heads=(*SYSTEMS, *CONTROLS))


@dataclass(frozen=True)
class Lever:
    recipe: Recipe = SMALL
    corpora: tuple[str, ...] = ("emasac:train", "written")
    augment: Callable[[coffee.Corpus], coffee.Corpus] | None = None
    warm_up: warm_ups.WarmUp | None = None
    teachers: tuple[str, ...] = ()


LEVERS = {
    "as it is": Lever(),
    "another seed": Lever(replace(SMALL, seed=1)),
    "no n-gram branch": Lever(SMALL.on(ngrams=False)),
    "no written dialogues": Lever(corpora=("emasac:train",)),
    "no weight averaging": Lever(replace(SMALL, averaging=0)),
    "no masking": Lever(replace(SMALL, masking=0)),
    "Hinglish input": Lever(HINGLISH),
    "Hinglish and gloss input": Lever(SMALL.on(text_form="text+gloss")),
    "masked words first": Lever(HINGLISH, warm_up=warm_ups.masked_words),
    "MELD first": Lever(warm_up=warm_ups.meld),
    "spelling augmentation": Lever(augment=respelled),
    "speaker augmentation": Lever(augment=as_people_type),
}
RIVALS = {
    "RoBERTa on Hinglish": Lever(replace(FULL, epochs=3, seed=1).on(text_form="text")),
    "MPNet": Lever(CONTROLLED.on(backbone="sentence-transformers/all-mpnet-base-v2")),
    "RoBERTa-large": Lever(
        replace(FULL, epochs=2, adapter_rate=2.5e-4, averaging=0.99).on(backbone="FacebookAI/roberta-large")
    ),
    "distilled": Lever(
        replace(CONTROLLED, epochs=3, batch=56, adapter_rate=6e-4, head_rate=7e-4, averaging=0.99),
        teachers=("shipped", "MPNet", "RoBERTa on Hinglish"),
    ),
}


def trained(name: str) -> Path:
    if name == "shipped":
        return SHIPPED_MODEL
    lever, folder = (LEVERS | RIVALS)[name], Path("runs/levers", name)
    if not folder.exists():
        corpora, recipe = list(map(coffee.read, lever.corpora)), lever.recipe
        if lever.augment:
            corpora = [half(lever.augment, corpus) for corpus in corpora]
        if lever.warm_up:
            recipe = warm_ups.warmed(recipe, lever.warm_up, folder.with_suffix(".warmed"))
        materials = Materials(teachers=tuple(map(trained, lever.teachers)))
        train(corpora, coffee.read("emasac:val"), folder, recipe, materials=materials)
    return folder


def trial(name: str) -> dict[str, Any]:
    model, validation = coffee.load(trained(name)), coffee.read("emasac:val")
    table, sentences = model.table(validation), everyday(model, "val")
    scores, odds = score(table, "coffee"), probabilities(table, "coffee").sort_index(axis=1).astype("float32")
    return {
        "lever": name,
        "weighted F1": scores.weighted_f1,
        "macro F1": scores.macro_f1,
        "log loss": log_loss(table["gold"], odds, labels=odds.columns),
        "renamed": score(model.table(as_people_type(validation)), "coffee").weighted_f1,
        "everyday": sentences["right"]["coffee"],
        "chat agreement": sentences["agreement"]["chat"],
    }


if __name__ == "__main__":
    for chosen in sys.argv[1:] or LEVERS:
        print(json.dumps(trial(chosen)), flush=True)
