"""Any plain table, such as scores or a concordance, as CSV, XLSX or LaTeX."""

import re
from typing import Any, Literal

import numpy as np
import pandas as pd

from analysis.export.sheets import to_csv, to_xlsx

FrameFormat = Literal["csv", "xlsx", "tex"]

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    # At the start of a row, these would be read as arguments of the line break or the rule above it.
    | {character: f"{{{character}}}" for character in "[]*"}
)
BLANKS = re.compile(r"[\s\0-\x1f\x7f-\x9f]+")


def encode_frame(frame: pd.DataFrame, form: FrameFormat) -> bytes:
    """The index becomes columns if it has a name or holds labels. LaTeX is a `tabular` for the booktabs package."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        names = [name or "" for name in frame.index.names]
        frame = pd.concat(
            [frame.index.to_frame(index=False).set_axis(names, axis=1), frame.reset_index(drop=True)], axis=1
        )
    header = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    columns = [column for _, column in frame.items()]
    lines = [header, *zip(*map(cells, columns), strict=True)]
    if form == "tex":
        return _latex(lines, "".join("r" if pd.api.types.is_numeric_dtype(column) else "l" for column in columns))
    return {"csv": to_csv, "xlsx": to_xlsx}[form](lines)


def cells(column: pd.Series) -> list[Any]:
    """Python's own values, with None for a missing one, and the items of a list or an interval joined as text."""
    values = column.astype(object).where(column.notna(), None).tolist()
    return [value if isinstance(value, str | int | float | None) else _plain(value) for value in values]


def one_line(text: str) -> str:
    """Line breaks, tabs and control characters become single spaces."""
    return BLANKS.sub(" ", text).strip()


def _plain(value: object) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return "; ".join(map(_text, value))
    return value.item() if isinstance(value, np.generic) else str(value)


def _latex(lines: list[Any], alignment: str) -> bytes:
    header, *rows = (" & ".join(map(_latex_cell, line)) + r" \\" for line in lines)
    body = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    preamble = r"% Needs \usepackage{booktabs}; Devanagari and emoji also need LuaLaTeX and fonts that have them."
    return "\n".join([preamble, *body, r"\end{tabular}", ""]).encode()


def _latex_cell(value: Any) -> str:
    text = one_line(_text(value)).translate(_LATEX)
    if isinstance(value, int | float):
        return text.replace("-", "$-$")
    return re.sub("-(?=-)", "-{}", text)


def _text(value: Any) -> str:
    if value is None:
        return ""
    return f"{value:z.3f}" if isinstance(value, float | np.floating) else str(value)
