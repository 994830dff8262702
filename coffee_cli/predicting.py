"""`coffee predict`, `coffee evaluate` and `coffee commonsense`."""

import io
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import coffee
from analysis.caveats import caveats, model_caveats
from coffee.corpus import is_named, source_bytes
from coffee.corpus.limits import MAX_TURNS
from coffee.corpus.unpacking import decode
from coffee.knowledge.reading import Reading
from coffee.knowledge.relations import RELATIONS
from coffee.model.card import Card
from coffee.names import BUNDLED, LEXICON
from coffee.paths import SHIPPED_MODEL
from coffee.progress import in_parts
from coffee.table import SYSTEMS
from coffee_cli.console import choose_format, emit, emit_rows, progress_bars, remark, text_table
from coffee_cli.options import Columns, File, Format, Knowledge, ModelFolder, Out, Shape, Sheet, Translator, read_corpus
from coffee_cli.reading import describe

if TYPE_CHECKING:
    import pandas as pd


def read_for(model: Path, file: str, sheet: str | None, columns: list[str] | None) -> coffee.Corpus:
    """A file whose gold labels may be the eight emotions or the model's own."""
    corpus = read_corpus(file, sheet, columns, Card.read(model).gold_labels)
    describe(corpus)
    return corpus


def predictions(corpus: coffee.Corpus, model: Path) -> "pd.DataFrame":
    from coffee.cache import Results

    with progress_bars() as progress:
        table = Results(corpus, lambda: coffee.load(model, progress), model).table(progress)
    if cut := table["cut"].sum():
        remark(f"Utterances too long to be read whole, and marked as cut: {cut:,}.")
    return table


def predict(
    file: File,
    shape: Shape = None,
    out: Out = None,
    model: ModelFolder = SHIPPED_MODEL,
    sheet: Sheet = None,
    columns: Columns = None,
) -> None:
    """Give each utterance's emotion, without and with commonsense."""
    from analysis.export.predictions import prediction_rows

    shape = choose_format(shape, out, file)
    for caveat in model_caveats(Card.read(model).config):
        remark(caveat)
    emit_predictions(list(prediction_rows(predictions(read_for(model, file, sheet, columns), model))), shape, out)


def emit_predictions(rows: list[dict[str, Any]], shape: Format, out: Path | None) -> None:
    if shape is not Format.table:
        emit_rows(rows, shape, out)
        return
    systems = [system for system in (*SYSTEMS, "llm") if any(system in row for row in rows)]

    def answer(found: dict[str, Any]) -> str:
        if "probabilities" in found:
            return f"{found['label']} {found['probabilities'][found['label']]:.0%}"
        return found["label"] or f"({found['outcome']})"

    fields = "dialogue", "turn", "speaker", "gold"
    lines = ([*(row[field] for field in fields), *(answer(row[s]) for s in systems), row["text"]] for row in rows)
    emit(text_table([*fields, *systems, "text"], lines), out)


def evaluate(
    file: File,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    model: ModelFolder = SHIPPED_MODEL,
    sheet: Sheet = None,
    columns: Columns = None,
) -> None:
    """Score both predictions against the file's gold labels, with 95% intervals."""
    from analysis import scores

    corpus = read_for(model, file, sheet, columns)
    if not any(turn.gold for turn in corpus.turns()):
        raise coffee.CoffeeError(f"{corpus.name} has no gold labels: add an emotion column, or [emotion] after a line.")
    report = scores.evaluate(predictions(corpus, model))
    for caveat in caveats(corpus, Card.read(model)):
        remark(caveat)
    emit(json.dumps(report, indent=1).encode() + b"\n" if as_json else _summary(report), None)


def _summary(report: dict[str, Any]) -> bytes:
    def line(name: str, sign: str = "") -> list[str]:
        found = report[name]
        span = "{:{s}.3f} to {:{s}.3f}".format(*found["interval"], s=sign) if found["interval"] else "too few dialogues"
        weighted, macro, accuracy = (f"{found[key]:{sign}.3f}" for key in ("weighted_f1", "macro_f1", "accuracy"))
        return [name, weighted, span, macro, accuracy]

    plain, with_commonsense = (report[system]["per_emotion"] for system in SYSTEMS)
    emotions = (
        [name, of["support"], f"{of['f1']:.3f}", f"{with_commonsense[name]['f1']:.3f}"] for name, of in plain.items()
    )
    parts = (
        text_table(
            ["", "weighted F1", "95% interval", "macro F1", "accuracy"], [*map(line, SYSTEMS), line("difference", "+")]
        ),
        text_table(["emotion", "n", "plain F1", "coffee F1"], emotions),
        f"{report['difference']['sentence']}.\n".encode(),
    )
    return b"\n".join(parts)


def commonsense(
    file: File,
    raw: Annotated[bool, Option("--raw", help="Send each line, in English, straight to the knowledge model.")] = False,
    shape: Shape = None,
    out: Out = None,
    knowledge: Knowledge = BUNDLED,
    translator: Translator = LEXICON,
) -> None:
    """Show the five pipeline steps for each line of a text file."""
    shape = choose_format(shape, out, file)
    lines = _lines(file)
    from coffee.knowledge.pipeline import KnowledgePipeline

    readings: list[Reading] = []
    with progress_bars() as progress:
        pipeline = KnowledgePipeline(knowledge, translator, progress)
        for part in in_parts(lines, 64, "Finding commonsense", progress):
            if raw:
                readings += [
                    Reading(line, (), (), found) for line, found in zip(part, pipeline.infer(part), strict=True)
                ]
            else:
                readings += pipeline.read(part)
    if shape is Format.table:
        emit(b"\n".join(text_table(["text", reading.text], _steps(reading).items()) for reading in readings), out)
    else:
        rows = (r.as_json() if shape is Format.jsonl else {"text": r.text, **_steps(r)} for r in readings)
        emit_rows(rows, shape, out)


def _lines(file: str) -> list[str]:
    if is_named(file):
        return [turn.text for turn in coffee.read(file).turns()]
    lines = [line.removesuffix("\n") for line in io.StringIO(decode(source_bytes(file)[0]).lstrip("\ufeff"), None)]
    if not 0 < len(lines) <= MAX_TURNS:
        raise coffee.CoffeeError(f"The file has {len(lines):,} lines: give from 1 to {MAX_TURNS:,}.")
    return lines


def _steps(reading: Reading) -> dict[str, str]:
    words = [token for token in reading.tokens if token.language != "other"]
    return {
        "languages": " ".join(f"{token.text}/{token.language}" for token in words),
        "devanagari": " ".join(token.devanagari or token.text for token in words),
        "cleaned": " ".join(token.devanagari or token.text for token in words if not token.stop),
        "topics": ", ".join(reading.topics),
    } | {relation: "; ".join(inference.text for inference in reading.inferences[relation]) for relation in RELATIONS}
