"""Any two sets of answers, from models or LLMs, on the utterances that both cover."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from analysis.scores import NO_ANSWER, compare, outcome, score
from coffee.errors import CoffeeError

SIDES = ("A", "B")


def paired(rows: pd.DataFrame, first: pd.Series, second: pd.Series) -> pd.DataFrame:
    """The rows in both series' indices, with their labels as `A` and `B`, and what B did to A's as `outcome`."""
    shared = rows.index.isin(first.index) & rows.index.isin(second.index)
    if not shared.any():
        raise CoffeeError("None of these utterances was answered by both: choose another pair, or loosen the filter.")
    pair = rows.loc[shared, ["dialogue", "turn", "speaker", "text", "gold"]].assign(A=first, B=second)
    return pair.assign(outcome=outcome(pair, *SIDES))


def evaluate_pair(pair: pd.DataFrame) -> dict[str, Any]:
    """Each side's `Score`, and B's `difference` from A, shaped like `scores.evaluate`."""
    scores = {side: asdict(score(pair, side)) for side in SIDES}
    return scores | {"difference": asdict(compare(pair, *SIDES, name="Against A, B"))}


def differing(pair: pd.DataFrame) -> pd.DataFrame:
    """Where the two answers differ, with `NO_ANSWER` for a missing one."""
    answered = pair.fillna(dict.fromkeys(SIDES, NO_ANSWER))
    return answered[answered["A"] != answered["B"]]
