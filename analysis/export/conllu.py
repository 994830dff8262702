"""Tagged text as CoNLL-U (https://universaldependencies.org/format.html): an utterance is a sentence, with no syntax."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import pandas as pd

from analysis.export.frames import cells
from analysis.export.rows import READ_FIELDS
from coffee.table import SYSTEMS

_COMMENTS = ("speaker", "gold", *SYSTEMS, "tag", "note", "corrected")
_TOKENS = ("words", "starts", "languages", "glosses")
_BLANKS = re.compile(r"[\s\0-\x1f\x7f-\x9f]+")
_MISC = str.maketrans({"|": r"\p", "\\": r"\\", " ": "-", "=": "-"})


def to_conllu(table: pd.DataFrame) -> bytes:
    """MISC holds `Lang` (hi, en, name or other) and `Gloss`; comments hold the speaker, labels and notes."""
    columns = {name: cells(table[name]) for name in (*READ_FIELDS, *_COMMENTS) if name in table}
    columns |= {name: table[name].tolist() for name in _TOKENS}
    sentences, dialogue = [], None
    for values in zip(*columns.values(), strict=True):
        row = dict(zip(columns, values, strict=True))
        if not (tokens := list(_token_lines(row))):
            continue  # The format has no empty sentence.
        name = quote(row["dialogue"], safe="")
        comments = {"newdoc id": name if name != dialogue else "", "sent_id": f"{name}-{row['turn']}"}
        comments |= {field: _one_line(row.get(field) or "") for field in ("text", *_COMMENTS)}
        lines = [f"# {field} = {value}" for field, value in comments.items() if value]
        sentences.append("\n".join([*lines, *tokens, "", ""]))
        dialogue = name
    return unicodedata.normalize("NFC", "".join(sentences)).encode()


def _token_lines(row: Mapping[str, Any]) -> Iterator[str]:
    number = 0
    for word, start, language, gloss in zip(*(row[name] for name in _TOKENS), strict=True):
        if not (form := _one_line(word)):
            continue
        end = start + len(word)
        misc = [f"Gloss={english.translate(_MISC)}"] if (english := _one_line(gloss)) else []
        misc.append(f"Lang={language}")
        if end < len(row["text"]) and not _BLANKS.search(row["text"], end - 1, end + 1):
            misc.append("SpaceAfter=No")
        number += 1
        yield "\t".join([str(number), form, *"_" * 7, "|".join(misc)])


def _one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()
