"""Any rows of the prediction table, in the shape that `coffee predict` prints."""

from collections.abc import Iterator

import pandas as pd

from analysis.export.frames import cells
from analysis.export.rows import READ_FIELDS, Row
from analysis.features import own_columns
from analysis.notes.utterances import FIELDS
from coffee.table import SYSTEMS, labels_of, probabilities


def prediction_rows(table: pd.DataFrame) -> Iterator[Row]:
    """`read_rows`' fields, `plain` and `coffee`; also `cut` when true, and `notes` when the row has any attached."""
    labels = labels_of(table)
    own = own_columns(table)
    noted = [field for field in FIELDS if field in table]
    columns = {name: cells(table[name]) for name in (*READ_FIELDS, *own, *SYSTEMS, "cut", *noted)}
    odds = {system: probabilities(table, system).to_numpy() for system in SYSTEMS}
    for at in range(len(table)):
        row = {name: columns[name][at] for name in READ_FIELDS}
        row |= {name: value for name in own if (value := columns[name][at])}
        for system in SYSTEMS:
            chances = dict(zip(labels, odds[system][at].tolist(), strict=True))
            row[system] = {"label": columns[system][at], "probabilities": chances}
        if columns["cut"][at]:
            row["cut"] = True
        if any((notes := {field: columns[field][at] or None for field in noted}).values()):
            row["notes"] = notes
        yield row
