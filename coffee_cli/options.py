"""Arguments that several subcommands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import coffee
from coffee.corpus.labels import Labels
from coffee.emotions import EMOTIONS
from coffee.errors import CoffeeError


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    xlsx = "xlsx"


File = Annotated[str, Argument(metavar="FILE", help="A path, - for standard input, demo, or emasac:train|val|test.")]
Shape = Annotated[Format | None, Option("--format", help="By default, what the name given to -o implies, or a table.")]
Out = Annotated[Path | None, Option("--out", "-o", dir_okay=False, help="Write here instead of standard output.")]
ModelFolder = Annotated[
    Path,
    Option("--model", metavar="DIR", show_default=False, help="A folder from `coffee train`, for the shipped model."),
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column", metavar="ROLE=HEADER", help="Which column is text, speaker, gold, dialogue or turn. Repeatable."
    ),
]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server, in place of OPENAI_BASE_URL.")]
Knowledge = Annotated[
    str, Option(metavar="NAME", help="`bundled`, or a COMET checkpoint such as mismayil/comet-bart-ai2, or its folder.")
]
Translator = Annotated[
    str,
    Option(metavar="NAME", help="`lexicon`, or a Marian checkpoint such as Helsinki-NLP/opus-mt-hi-en, or its folder."),
]
ConceptNet = Annotated[
    Path | None,
    Option(
        metavar="FILE", exists=True, dir_okay=False, help="For KET: lines of relation, head and tail, tab-separated."
    ),
]
Affect = Annotated[
    Path | None,
    Option(metavar="FILE", exists=True, dir_okay=False, help="For KET: the NRC-VAD lexicon, in place of VADER's."),
]


def read_corpus(file: str, sheet: str | None, columns: list[str] | None, labels: Labels = EMOTIONS) -> coffee.Corpus:
    roles = {}
    for column in columns or []:
        role, equals, header = column.partition("=")
        if not equals:
            raise CoffeeError(f"--column {column} has no role: write it like --column text=Utterance.")
        roles[role] = header
    return coffee.read(file, sheet=sheet, columns=roles, labels=labels)
