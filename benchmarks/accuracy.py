"""Scores a model's accuracy, robustness, calibration and controls: `python -m benchmarks.accuracy MODEL val|test`

Choose on val. Run test once, for a finished choice. COFFEE_DATA must hold E-MaSaC.
"""

import json
import random
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from sklearn.model_selection import GroupKFold

import coffee
from analysis import scores
from analysis.trust import reliability
from benchmarks.augmenting import as_people_type
from benchmarks.everyday import alone, everyday_rows
from coffee.model.card import CONTROLS
from coffee.predictor import Model
from coffee.table import SYSTEMS, probabilities
from coffee.training.calibration import calibrate, f1
from coffee.training.heads import every_head

FITTING_EMOJI = dict(zip(sorted(everyday_rows("val")["emotion"].unique()), "😡🙄🤮😰😍👍😭😲", strict=True))


def everyday(model: Model, split: str) -> dict[str, Any]:
    rows, chance = everyday_rows(split), random.Random(0)

    def stretch(text: str) -> str:
        return re.sub(r"[aeiou]", lambda match: match[0] * chance.choice([1] * 8 + [3, 4]), text)

    forms = {name: rows[name] for name in ("devanagari", "chat")}
    forms |= {
        "stretched": rows["roman"].map(stretch),
        "emoji": rows["roman"] + " " + rows["emotion"].map(FITTING_EMOJI),
    }
    clean = model.table(alone(rows["roman"], rows["emotion"]))
    return {
        "n": len(rows),
        "right": {system: (clean[system] == clean["gold"]).mean() for system in SYSTEMS},
        "by emotion": (clean["coffee"] == clean["gold"]).groupby(clean["gold"]).mean().to_dict(),
        "agreement": {
            name: (model.table(alone(texts, rows["emotion"]))["coffee"] == clean["coffee"]).mean()
            for name, texts in forms.items()
        },
    }


def controls(model: Model, corpus: coffee.Corpus, table: pd.DataFrame) -> dict[str, Any]:
    """Each control head, and what true inferences gain over it in a head trained the same way."""
    odds = {head: found for head, found in every_head(model.folder, corpus).items() if head not in SYSTEMS}
    table = table.assign(**{head: [model.config.labels[i] for i in found.argmax(-1)] for head, found in odds.items()})
    report: dict[str, Any] = {head: scores.score(table, head).weighted_f1 for head in odds}
    return report | {
        f"detached over {h}": asdict(scores.compare(table, h, "detached")) for h in odds if h != "detached"
    }


def offsets(model: Model, table: pd.DataFrame) -> dict[str, Any]:
    """COFFEE's F1 without label offsets, and with each fifth of the dialogues getting those set on the rest."""
    labels, blends = list(model.config.labels), model.classifier.blends
    gold = torch.tensor([labels.index(label) for label in table["gold"]])
    bare = {
        system: torch.tensor(probabilities(table, system)[labels].to_numpy("float32")).log() * blend.temperature
        - torch.tensor(blend.offsets)
        for system, blend in blends.items()
    }
    fair = bare["coffee"].clone()
    for rest, fifth in GroupKFold(5).split(table, groups=table["dialogue"]):
        found = calibrate({system: (logits[rest],) * 2 for system, logits in bare.items()}, gold[rest])
        fair[fifth] += torch.tensor(found["coffee"].offsets)
    trials = {"none": bare["coffee"], "set on other dialogues": fair}
    return {name: {kind: f1(logits, gold, kind) for kind in ("weighted", "macro")} for name, logits in trials.items()}


if __name__ == "__main__":
    loaded, part = coffee.load(Path(sys.argv[1])), sys.argv[2]
    emasac = coffee.read(f"emasac:{part}")
    predictions = loaded.table(emasac)
    figures = scores.evaluate(predictions)
    figures["calibration error"] = {system: reliability(predictions, system).ece for system in SYSTEMS}
    figures["mean"] = predictions[["lambda_k", "lambda_v", "gate"]].mean().to_dict()
    if part == "val":
        figures["renamed, with capitals"] = scores.score(loaded.table(as_people_type(emasac)), "coffee").weighted_f1
        figures["offsets"] = offsets(loaded, predictions)
    figures["everyday"] = everyday(loaded, part)
    if (loaded.folder / CONTROLS).exists():
        figures["controls"] = controls(loaded, emasac, predictions)
    print(json.dumps(figures, indent=1))
