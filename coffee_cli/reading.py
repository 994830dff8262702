"""`coffee read`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from analysis.export import read_rows
from coffee import Corpus
from coffee.emotions import EMOTIONS
from coffee_cli.console import choose_format, emit, emit_rows, remark, text_table
from coffee_cli.options import Columns, File, Format, Out, Shape, Sheet, read_corpus


def read(
    file: File,
    shape: Shape = None,
    out: Out = None,
    sheet: Sheet = None,
    columns: Columns = None,
    any_labels: Annotated[
        bool, Option("--any-labels", help="Accept labels beyond the eight, as training does.")
    ] = False,
    statistics: Annotated[
        bool, Option("--statistics", help="Count dialogues, speakers, words and emotions instead of listing turns.")
    ] = False,
) -> None:
    """Show how a file was understood. Loads no model."""
    shape = choose_format(shape, out, file)
    corpus = read_corpus(file, sheet, columns, None if any_labels else EMOTIONS)
    describe(corpus)
    if statistics:
        _emit_statistics(corpus, shape, out)
    elif shape is Format.table:
        fields = "dialogue", "turn", "speaker", "gold", "text"
        emit(text_table(fields, ([row[field] for field in fields] for row in read_rows(corpus))), out)
    else:
        emit_rows(read_rows(corpus), shape, out)


def _emit_statistics(corpus: Corpus, shape: Format, out: Path | None) -> None:
    from analysis.corpus_statistics import corpus_statistics

    row = asdict(corpus_statistics(corpus))
    row |= {f"gold.{label}": count for label, count in row.pop("emotions").items()}
    if shape is Format.table:
        emit(text_table(("statistic", "value"), ((name, round(value, 2)) for name, value in row.items())), out)
    else:
        emit_rows([row], shape, out)


def describe(corpus: Corpus) -> None:
    """Say what was read and what was left out."""
    turns = list(corpus.turns())
    counts = (
        f"dialogues: {len(corpus.dialogues):,}, turns: {len(turns):,}, labelled: {sum(bool(t.gold) for t in turns):,}"
    )
    left_out = "".join(f" Left out, {reason}: {count:,}." for reason, count in corpus.left_out.items())
    remark(f"Read {corpus.name} as {corpus.form} ({counts}).{left_out}")
