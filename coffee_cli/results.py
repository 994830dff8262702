"""`coffee results`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from coffee_cli.console import choose_format, emit, emit_rows, remark, text_table
from coffee_cli.options import Format, Out, Shape

if TYPE_CHECKING:
    from analysis.results import Measured


def results(
    folder: Annotated[
        Path | None, Option("--from", metavar="DIR", help="A folder from `coffee reproduce`, for the shipped runs.")
    ] = None,
    shape: Shape = None,
    out: Out = None,
) -> None:
    """Show the stored measurements beside the paper's. Loads no model."""
    from analysis.export.frames import encode_frame
    from analysis.results import has_summary, own_runs, read
    from analysis.results.measured import SUBSTITUTIONS
    from analysis.results.systems import SYSTEMS
    from analysis.results.tables import score_table

    shape = choose_format(shape, out)
    measured = read(folder)
    if shape is Format.table:
        emit(_report(measured), out)
    elif shape is Format.jsonl:
        emit_rows(measured.rows(), shape, out)
    else:
        emit(encode_frame(score_table(measured, SYSTEMS), "csv" if shape is Format.csv else "xlsx"), out)
    if shape is not Format.table:
        remark(SUBSTITUTIONS)
    if folder is None and has_summary(own_runs()):
        remark(f'These are the shipped runs. For your own: coffee results --from "{own_runs()}"')


def _report(measured: "Measured") -> bytes:
    from analysis.results import claims, tables
    from analysis.results.measured import SUBSTITUTIONS
    from analysis.results.systems import SYSTEMS

    scores = tables.score_table(measured, SYSTEMS)
    numbers = {words: f"[{number}]" for number, words in enumerate(tables.methods(scores), 1)}
    notes = scores["method"].map(numbers) + (" run: " + scores["command"]).fillna("")
    shown = tables.readable_scores(scores).assign(Method=notes).fillna("").reset_index()
    parts = [
        "\n".join((*claims.headline(measured), claims.significance(measured), claims.T_TEST_READING)),
        *(text_table([*part], part.to_numpy().tolist()).decode() for part in (claims.claims_table(measured), shown)),
        "\n".join(f"{number} {words}" for words, number in numbers.items()),
        f"{tables.scope(measured)}\n{SUBSTITUTIONS}",
    ]
    return ("\n\n".join(part.rstrip() for part in parts) + "\n").encode()
