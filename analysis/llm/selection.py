"""Which utterances the LLM is asked about."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from coffee.errors import CoffeeError


def choose(
    table: pd.DataFrame,
    *,
    dialogues: Collection[str] | None = None,
    turns: Collection[tuple[str, int]] | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The rows of a table, or of a slice of it, that meet every condition given, in input order.

    With one seed a larger sample contains every smaller one, so growing it reuses the cached replies.
    """
    rows = table
    if dialogues is not None:
        if unknown := sorted(set(dialogues) - set(table["dialogue"].unique())):
            raise CoffeeError(f"There is no dialogue {unknown[0]!r} here: choose one of the corpus's dialogue ids.")
        rows = rows[rows["dialogue"].isin(dialogues)]
    if turns is not None:
        rows = rows[pd.MultiIndex.from_frame(rows[["dialogue", "turn"]]).isin(list(turns))]
    if sample is not None:
        if sample < 1 or seed < 0:
            raise CoffeeError("That sample cannot be drawn: give a size of at least 1 and a seed of at least 0.")
        rows = rows.iloc[np.sort(np.random.default_rng(seed).permutation(len(rows))[:sample])]
    if rows.empty:
        raise CoffeeError("No utterance is chosen: pick a dialogue or widen the filter.")
    return rows
