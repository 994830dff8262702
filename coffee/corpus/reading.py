"""From a source to a corpus."""

import json
from pathlib import Path

from coffee.corpus import emasac, semeval, typed
from coffee.corpus.dialogue import Corpus
from coffee.corpus.labels import Labels
from coffee.emotions import EMOTIONS
from coffee.paths import ASSETS


def read(source: str | Path, *, labels: Labels = EMOTIONS) -> Corpus:
    path = Path(source)
    name = path.name
    if source == "demo":
        path = ASSETS / "demo.txt"
    elif isinstance(source, str) and source.startswith("emasac:"):
        path = emasac.path(source.removeprefix("emasac:"))
    text = path.read_text(encoding="utf-8-sig")
    return semeval.parse(json.loads(text), name, labels) if path.suffix == ".json" else typed.parse(text, name, labels)


def read_text(text: str, *, labels: Labels = EMOTIONS) -> Corpus:
    return typed.parse(text, "pasted text", labels)
