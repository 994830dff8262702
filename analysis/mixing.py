"""How much, and how, utterances mix Hindi and English. Names, numbers and punctuation are dropped first."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.bins import binned
from analysis.scores import FEWEST_DIALOGUES, labelled, measure_interval, score
from analysis.words import language_tokens, token_table
from coffee.table import SYSTEMS

MEASURES = {
    "cmi": "Code-mixing index: the percentage of words outside the dominant language, from 0 to 50.",
    "switches": "Switch points: neighbouring words in different languages.",
    "m_index": "M-index: 0 for one language alone, 1 for equal shares.",
    "i_index": "I-index: the share of neighbouring words that are in different languages.",
    "entropy": "Language entropy in bits: 0 for one language alone, 1 for equal shares.",
    "burstiness": "Burstiness of the runs of one language: -1 when all are equally long, higher when they vary.",
}
DOMINANT = ("Hindi", "English", "balanced", "neither")
LENGTH_CAVEAT = "Longer utterances have more room to mix, so a difference by code-mixing may be one of length."


def mixing(table: pd.DataFrame) -> pd.DataFrame:
    """For each row: its `hindi` and `english` word counts, the `MEASURES`, and its `dominant` language.

    A measure is missing where it is undefined, such as burstiness with one run. With no words, CMI is 0.
    """
    return _measures(_counts(table))


def mixing_by(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """The same, pooled over the `n` rows that share a value of `speaker`, `gold`, `coffee` or another column.

    No run or switch crosses utterances. Pooled CMI is high for someone who alternates between pure utterances too;
    `mean_cmi` and `mixed`, the share of utterances with a switch, are not. `low` and `high` are the 95% interval of
    `mean_cmi`, missing with too few `dialogues`.
    """
    rows = labelled(table) if column == "gold" else table
    counts = _counts(rows)
    each = _measures(counts).assign(mixed=counts["switches"] > 0, dialogue=pd.factorize(rows["dialogue"])[0])
    grouped = each.groupby(rows[column])
    summary = grouped.agg(
        n=("cmi", "size"), dialogues=("dialogue", "nunique"), mean_cmi=("cmi", "mean"), mixed=("mixed", "mean")
    )
    cmi, dialogue = each["cmi"].to_numpy(), each["dialogue"].to_numpy()
    ends = np.full((len(summary), 2), np.nan)
    for place in np.flatnonzero(summary["dialogues"] >= FEWEST_DIALOGUES).tolist():
        members = grouped.indices[summary.index[place]]
        ends[place] = measure_interval(cmi[members], dialogue[members])
    return summary.assign(low=ends[:, 0], high=ends[:, 1]).join(_measures(counts.groupby(rows[column]).sum()))


def errors_by_mixing(table: pd.DataFrame) -> pd.DataFrame:
    """For each range of CMI: `n`, `dialogues`, `mean_words`, and error rates `plain`, `plain_low`, `plain_high`, ...

    `Filter().narrowed("cmi", label)` selects a range's rows.
    """
    rows = labelled(table)
    measures = mixing(rows)
    rows = rows[["dialogue", "gold", *SYSTEMS]].assign(size=measures["hindi"] + measures["english"])
    records = {}
    for label, group in rows.groupby(binned(measures["cmi"], "cmi")):
        record = {"n": len(group), "dialogues": group["dialogue"].nunique(), "mean_words": group["size"].mean()}
        for system in SYSTEMS:
            result = score(group, system)
            low, high = result.accuracy_interval or (np.nan, np.nan)
            record |= {system: 1 - result.accuracy, f"{system}_low": 1 - high, f"{system}_high": 1 - low}
        records[label] = record
    return pd.DataFrame.from_dict(records, orient="index").rename_axis("cmi")


def _counts(table: pd.DataFrame) -> pd.DataFrame:
    """Per utterance, the counts that add up over utterances and give every measure."""
    tokens = language_tokens(token_table(table, "languages"))
    at, switch, hindi = tokens["at"].to_numpy(), tokens["switch"].to_numpy(), (tokens["languages"] == "hi").to_numpy()
    span_starts = np.flatnonzero(switch | (np.diff(at, prepend=-1) > 0))
    span_lengths = np.diff(span_starts, append=len(at))

    def total(rows: NDArray[Any], weights: NDArray[Any] | None = None) -> NDArray[np.int64]:
        return np.bincount(rows, weights, minlength=len(table)).astype(np.int64)

    counts = {"hindi": total(at[hindi]), "english": total(at[~hindi]), "switches": total(at[switch])}
    counts |= {"neighbours": (total(at) - 1).clip(0), "spans": total(at[span_starts])}
    return pd.DataFrame(counts | {"span_squares": total(at[span_starts], span_lengths**2)}, table.index)


def _measures(counts: pd.DataFrame) -> pd.DataFrame:
    hindi, english, spans = counts["hindi"], counts["english"], counts["spans"]
    words = hindi + english
    shares = hindi / words, english / words
    concentration = shares[0] ** 2 + shares[1] ** 2
    mean_span = words / spans
    deviation = ((spans * counts["span_squares"] - words**2) / (spans * (spans - 1))) ** 0.5
    dominant = np.select([hindi > english, english > hindi, words > 0], [0, 1, 2], 3)
    return counts[["hindi", "english"]].assign(
        cmi=100 * np.minimum(hindi, english) / words.clip(lower=1),
        switches=counts["switches"],
        m_index=(1 - concentration) / concentration,
        i_index=counts["switches"] / counts["neighbours"],
        entropy=sum(share * np.log2(1 / share.mask(share == 0, 1)) for share in shares),
        burstiness=(deviation - mean_span) / (deviation + mean_span),
        dominant=pd.Index(DOMINANT).take(dominant),
    )
