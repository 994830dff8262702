"""Results go to standard output or a file; progress and remarks go to standard error."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from analysis import export
from coffee.errors import CoffeeError
from coffee.progress import Progress
from coffee_cli.options import Format

_errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def remark(text: str) -> None:
    _errors.print(_CONTROL.sub(" ", text))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal. In a log, a line at each tenth of a task."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    tasks: dict[str, TaskID] = {}
    tenths: dict[str, int] = {}
    with Bars(
        *columns, console=_errors, transient=True, redirect_stdout=False, disable=not _errors.is_terminal
    ) as bars:

        def report(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total, visible=done < total)
            tenth = 10 * done // max(total, 1)
            if not _errors.is_terminal and 0 < tenth < 10 and tenths.get(task) != tenth:
                remark(f"{task}: {10 * tenth}%")
            tenths[task] = tenth

        yield report


def choose_format(shape: Format | None, out: Path | None, source: str = "-") -> Format:
    """Also refuses, before any long work, an output that cannot be written or would replace the input."""
    if out and not out.resolve().parent.is_dir():
        raise CoffeeError(f"There is no folder {out.parent} to write {out.name} in: create it, or choose another.")
    if out and out.exists() and Path(source).exists() and out.samefile(source):
        raise CoffeeError(f"{out} is the input file: give -o another name.")
    suffix = out.suffix.lower().removeprefix(".") if out else ""
    if not shape and suffix not in (*Format, "", "txt"):
        raise CoffeeError(f"There is no .{suffix} output: name the file .jsonl, .csv, .xlsx or .txt, or add --format.")
    shape = shape or Format.__members__.get(suffix, Format.table)
    if shape is Format.xlsx and not out:
        raise CoffeeError("A workbook cannot be printed: add -o NAME.xlsx.")
    return shape


def emit(data: bytes, out: Path | None) -> None:
    if out is None:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    try:
        out.write_bytes(data)
    except OSError as error:
        raise CoffeeError(f"{out} cannot be written ({error.strerror}): close it, or choose another name.") from error


def emit_rows(rows: Iterable[export.Row], shape: Format, out: Path | None) -> None:
    """In any format but the table, which each command lays out itself."""
    emit(export.encode(rows, cast(export.Format, shape.value)), out)


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Aligned columns, a line a row; the last column is left to run on. Control characters never reach the terminal."""
    lines = [[_CONTROL.sub(" ", "" if cell is None else str(cell)) for cell in row] for row in (header, *rows)]
    widths = [min(max(cell_len(line[column]) for line in lines), 40) for column in range(len(header))]
    padded = (
        "  ".join(cell + " " * (w - cell_len(cell)) for cell, w in zip(line, widths, strict=True)) for line in lines
    )
    return "".join(line.rstrip() + "\n" for line in padded).encode()
