"""Tagged text as CoNLL-U, the format of Universal Dependencies: an utterance is a sentence, with no syntax."""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import pandas as pd

from analysis.export.frames import BLANKS, cells, one_line
from analysis.export.rows import READ_FIELDS
from coffee.table import SYSTEMS

_COMMENTS = ("speaker", "gold", *SYSTEMS, "tag", "note", "corrected")
_TOKENS = ("words", "starts", "languages", "glosses")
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
        comments |= {field: one_line(row.get(field) or "") for field in ("text", *_COMMENTS)}
        lines = [f"# {field} = {value}" for field, value in comments.items() if value]
        sentences.append("\n".join([*lines, *tokens, "", ""]))
        dialogue = name
    return unicodedata.normalize("NFC", "".join(sentences)).encode()


def _token_lines(row: Mapping[str, Any]) -> Iterator[str]:
    number = 0
    for word, start, language, gloss in zip(*(row[name] for name in _TOKENS), strict=True):
        if not (form := one_line(word)):
            continue
        end = start + len(word)
        misc = [f"Gloss={english.translate(_MISC)}"] if (english := one_line(gloss)) else []
        misc.append(f"Lang={language}")
        if end < len(row["text"]) and not BLANKS.search(row["text"], end - 1, end + 1):
            misc.append("SpaceAfter=No")
        number += 1
        yield "\t".join([str(number), form, *"_" * 7, "|".join(misc)])
