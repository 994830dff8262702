"""Builds the table that `coffee.table` describes."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from coffee.corpus import Dialogue
from coffee.prediction import PredictedTurn
from coffee.table import SYSTEMS, USER_PREFIX

_TEXTS = pa.list_(pa.string())


def tabulate(dialogues: Sequence[Dialogue], predicted: Sequence[PredictedTurn], extras: Sequence[str]) -> pa.Table:
    """`predicted` has an entry for each turn of each dialogue. `extras` names the file's further columns."""
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    readings = [turn.reading for turn in predicted]
    columns: dict[str, Any] = {
        "dialogue": [dialogue.id for dialogue in dialogues for _ in dialogue.turns],
        "turn": [number for dialogue in dialogues for number in range(len(dialogue.turns))],
        "speaker": [turn.speaker for turn in turns],
        "text": [turn.text for turn in turns],
        "gold": pa.array([turn.gold for turn in turns], pa.string()),
    }
    columns |= {system: [getattr(turn, system).label for turn in predicted] for system in SYSTEMS}
    for system in SYSTEMS:
        for label in predicted[0].plain.probabilities:
            columns[f"{system}.{label}"] = [getattr(turn, system).probabilities[label] for turn in predicted]
    for name, field in {
        "words": "text",
        "languages": "language",
        "standards": "standard",
        "glosses": "english",
    }.items():
        columns[name] = pa.array([[getattr(token, field) or "" for token in r.tokens] for r in readings], _TEXTS)
    columns["starts"] = pa.array([[token.start for token in r.tokens] for r in readings], pa.list_(pa.int32()))
    columns["topics"] = pa.array([reading.topics for reading in readings], _TEXTS)
    for relation in readings[0].inferences:
        found = [reading.inferences[relation] for reading in readings]
        columns[relation] = pa.array([[i.text for i in row] for row in found], _TEXTS)
        columns[f"{relation}.generic"] = pa.array([[i.generic for i in row] for row in found], pa.list_(pa.bool_()))
    for name in ("lambda_k", "lambda_v", "gate", "attention", "cut"):
        columns[name] = [getattr(turn, name) for turn in predicted]
    for name in extras:
        columns[USER_PREFIX + name] = pa.array([turn.extras.get(name) for turn in turns], pa.string())
    return pa.table(columns)
