"""Seconds for each reader, analysis and export, on the test set's text and on 100,000 utterances."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import get_args
from xml.sax.saxutils import escape

import coffee
from analysis import explain, slices
from analysis.concordance import concordance, switch_points
from analysis.embeddings_pca import pca
from analysis.explain_similar import most_similar
from analysis.export import Format, encode, read_rows
from analysis.export.conllu import to_conllu
from analysis.export.frames import encode_frame
from analysis.export.predictions import prediction_rows
from analysis.features import add_features
from analysis.filter import EVERYTHING, Filter
from analysis.keyness import Group, contrast
from analysis.mixing import mixing_by
from analysis.report import report
from analysis.scores import evaluate
from analysis.trust import calibration, doubtful_gold
from benchmarks.timing import SIZES, Figures, seconds, tiled
from coffee.cache import Results
from coffee.corpus import Turn, read_bytes
from coffee.model.card import Card
from coffee.paths import SHIPPED_MODEL

Works = Iterator[tuple[str, Callable[[], object]]]


def readers() -> Figures:
    return _at_each_size(_readers)


def analyses() -> Figures:
    return _at_each_size(_analyses)


def exports() -> Figures:
    return _at_each_size(_exports)


def explanations() -> Figures:
    """For a turn that the model has not read yet, by the length of its dialogue."""
    model, turns = coffee.load(), list(coffee.read("emasac:test").turns())
    explain.removals(model, turns[-2:])
    figures = {}
    for length in 10, 1_000:
        dialogue = turns[:length]
        figures[f"what moved it, turn {length:,}"] = seconds(partial(explain.removals, model, dialogue))
        (reading,) = model.read([Turn("", "Wah, kya baat hai!")])
        figures[f"try a change, turn {length:,}"] = seconds(partial(explain.predict_instead, model, dialogue, reading))
    return figures


def _at_each_size(works: Callable[[Path, Results], Works]) -> Figures:
    figures: Figures = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            figures |= {f"{name}, {size:,}": seconds(work) for name, work in works(*tiled(size, Path(folder)))}
    return figures


def _readers(file: Path, results: Results) -> Works:
    turns = list(results.corpus.turns())
    texts = {
        "typed.txt": "".join(f"{turn.speaker}: {turn.text} [{turn.gold}]\n" for turn in turns),
        "whatsapp.txt": "".join(f"14/03/24, 9:15 pm - {turn.speaker}: {turn.text}\n" for turn in turns),
        "chat.cha": "@UTF8\n@Begin\n" + "".join(f"*{turn.speaker[:3].upper()}:\t{turn.text}\n" for turn in turns),
        "elan.eaf": _elan(turns),
    }
    files = {"semeval.json": file.read_bytes()} | {name: text.encode() for name, text in texts.items()}
    files |= {f"table.{form}": encode(read_rows(results.corpus), form) for form in get_args(Format)}
    for name, data in files.items():
        yield name, partial(read_bytes, data, name)


def _elan(turns: list[Turn]) -> str:
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{at}" TIME_VALUE="{at}000"/>' for at in range(len(turns) + 1))
    annotations = "".join(
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{at}" TIME_SLOT_REF1="t{at}" TIME_SLOT_REF2="t{at + 1}">'
        f"<ANNOTATION_VALUE>{escape(turn.text)}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
        for at, turn in enumerate(turns)
    )
    tier = f'<TIER TIER_ID="Anu">{annotations}</TIER>'
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{tier}</ANNOTATION_DOCUMENT>"


def _analyses(_: Path, results: Results) -> Works:
    yield "open stored results", lambda: add_features(results.table())
    table, vectors = add_features(results.table()), results.vectors("fine-tuned")
    yield "filter by label and length", lambda: Filter(gold=("anger", "neutral"), length=(4, 15)).apply(table)
    yield "filter by words", lambda: Filter(words="nahin").apply(table)
    yield "scores", lambda: evaluate(table)
    yield "scores by speaker", lambda: slices.scores_by(table, "speaker")
    yield "slice finder", lambda: slices.weakest(table)
    yield "code-mixing", lambda: mixing_by(table, "speaker")
    yield "concordance", lambda: concordance(table, "nahin", order="right")
    yield "switch points", lambda: switch_points(table)
    yield "key words", lambda: contrast(table, Group(EVERYTHING, False), Group(EVERYTHING, True), 3.84, 3)
    yield "calibration", lambda: calibration(table)
    yield "doubtful gold", lambda: doubtful_gold(table)
    yield "similar utterances", lambda: most_similar(vectors, 0, 8)
    yield "PCA", lambda: pca(vectors, 2)


def _exports(_: Path, results: Results) -> Works:
    table = add_features(results.table())
    yield "report", lambda: report(table, results.corpus, Card.read(SHIPPED_MODEL), "Shipped model")
    for form in get_args(Format):
        yield form, partial(encode, prediction_rows(table), form)
    yield "conllu", lambda: to_conllu(table)
    yield "tex, a concordance", partial(encode_frame, concordance(table, "nahin"), "tex")
