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

    With one seed a larger sample contains every smaller one, so growing it reuses the cached replies. A sample
    remembers its seed, for `seed_of`.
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
        rows.attrs["seed"] = seed if dialogues is None and turns is None else None
    if rows.empty:
        raise CoffeeError("No utterance is chosen: pick a dialogue or widen the filter.")
    return rows


def last_turns(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop_duplicates("dialogue", keep="last")


def seed_of(rows: pd.DataFrame) -> int | None:
    """None unless `choose` drew these rows at random."""
    return rows.attrs.get("seed")


def openings_of(table: pd.DataFrame) -> dict[str, str]:
    """By id, a line to choose each dialogue by: the id, and how it begins."""
    first = table[table["turn"] == 0]
    return dict(zip(first["dialogue"], first["dialogue"] + ": " + first["text"].str[:60], strict=True))
