"""The `coffee` command. Each subcommand imports what it needs when it runs, so that the others start at once."""

import io
import sys

import typer

from coffee.errors import CoffeeError
from coffee_cli import comparing, predicting, reading, reporting, reproducing, results, serving, training

app = typer.Typer(
    help="Emotions in Hindi-English dialogue, without and with commonsense.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serving.dashboard,
    reading.read,
    predicting.predict,
    predicting.evaluate,
    predicting.commonsense,
    comparing.compare,
    reporting.report,
    training.train,
    reproducing.reproduce,
    results.results,
    serving.fetch,
):
    app.command()(command)


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # A Windows pipe would refuse Devanagari.
    try:
        app()
    except CoffeeError as error:
        sys.exit(str(error))
