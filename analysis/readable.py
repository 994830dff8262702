"""Results as sentences and as tables with headings, which pages, downloads and the report all show."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from analysis.features import title, values
from analysis.mixing import mixing, mixing_by
from analysis.palette import SYSTEM_NAMES
from analysis.scores import FEWEST_DIALOGUES
from analysis.slices import FEWEST_ROWS, Slice
from analysis.trust import Calibration

CHANCE = "could be chance"
MEASURE_NAMES = {
    "cmi": "CMI",
    "switches": "Switch points",
    "m_index": "M-index",
    "i_index": "I-index",
    "entropy": "Entropy",
    "burstiness": "Burstiness",
}
GROUP_MEASURE_NAMES = MEASURE_NAMES | {"cmi": "Mean CMI", "switches": "Mean switches"}
CMI_INTERVAL = {"low": "95% from", "high": "95% to"}
SEARCH_METHOD = (
    f"Every slice of one or two conditions with {FEWEST_ROWS} utterances in {FEWEST_DIALOGUES} dialogues is tried. "
    "Among so many, some stand out by luck, so p is multiplied by their number (Bonferroni). "
    "Reliable means that it is still below 0.05."
)
CALIBRATION_METHOD = (
    "Answers are sorted into tenths by their probability. The calibration error (ECE) is the mean gap between a "
    "tenth's probability and its share of right answers, weighted by n: 0 is perfect. Few utterances inflate it."
)
_SHORT_NAMES = {"plain": "without", "coffee": "with"}


def counted(n: int, thing: str) -> str:
    return f"{n:,} {thing}{'s' * (n != 1)}"


def turn_name(back: int) -> str:
    return {0: "this turn itself", 1: "the turn before"}.get(back, f"the turn {back} back")


def score_line(score: Mapping[str, Any]) -> str:
    """What goes under a system's weighted F1, from `scores.evaluate`."""
    return f"Weighted F1{_bracketed(score['interval'], '.2f')}"


def difference_line(difference: Mapping[str, Any]) -> str:
    p = "" if difference["p"] is None else f", p = {difference['p']:.2g}"
    return (
        f"F1 {difference['weighted_f1']:+.3f}{_bracketed(difference['interval'], '+.3f')}{p}; "
        f"n = {difference['n']:,} in {counted(difference['dialogues'], 'dialogue')}"
    )


def emotion_table(scores: pd.DataFrame) -> pd.DataFrame:
    """From `stored.Summary.per_emotion`."""
    headings = {"support": "n", "gain": "Change in F1"}
    for system, word in _SHORT_NAMES.items():
        headings |= {f"{system}.{part}": f"{part.capitalize()} {word}" for part in ("precision", "recall", "f1")}
    return scores.rename(columns=headings)


def matrices_table(matrices: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each system's confusion matrix, one under the other, with a column for each predicted label."""
    return pd.concat({name: matrices[system] for system, name in SYSTEM_NAMES.items()}, names=["System", "Gold"])


def score_table(scores: pd.DataFrame, suffix: str = "") -> pd.DataFrame:
    """From `slices.scores_by`: weighted F1 and its change, or accuracy with the suffix `_accuracy`."""
    columns = {"n": scores["n"], "Dialogues": scores["dialogues"]}
    columns |= _both_systems(scores, "Accuracy" if suffix else "F1", suffix)
    if not suffix:
        columns |= {"Change": scores["difference"], "95% change": _intervals(scores, "difference", "+z.2f")}
    columns |= {"Fixed": scores["fixed"], "Broke": scores["broke"]}
    return pd.DataFrame(columns).rename_axis(title(str(scores.index.name)))


def score_sentence(scores: pd.DataFrame, suffix: str = "") -> str:
    """COFFEE's lowest and highest group, among those large enough for an interval. It holds users' text."""
    column = f"coffee{suffix}"
    sure = scores.dropna(subset=f"{column}_low").sort_values(column)
    if len(sure) < 2:
        return f"Too few dialogues to compare these groups (each needs {FEWEST_DIALOGUES}), so any gap {CHANCE}."
    lowest, highest = sure.iloc[0], sure.iloc[-1]
    return (
        f"With commonsense, the model does worst on “{lowest.name}” ({lowest[column]:.2f}) and best on "
        f"“{highest.name}” ({highest[column]:.2f}): {_overlap(lowest, highest, column)}."
    )


def slice_table(found: Sequence[Slice], measure: str) -> pd.DataFrame:
    """From `slices.weakest` or `commonsense_matters`. `measure` heads their `value` and `rest`."""
    header = ["Slice", "Verdict", "n", "Dialogues", f"{measure} here", "Elsewhere", "p"]
    rows = [
        [s.filter.describe(), "reliable" if s.reliable else CHANCE, s.n, s.dialogues, s.value, s.rest, _p(s.p)]
        for s in found
    ]
    return pd.DataFrame(rows, columns=header)


def search_sentence(found: Sequence[Slice]) -> str:
    if not found:
        return "No slice stands out from the rest. A small corpus or a narrow filter leaves few to try."
    reliable = sum(one.reliable for one in found)
    verdict = f"{reliable} reliable" if reliable else f"none reliable: each {CHANCE}"
    rest = f"; the rest {CHANCE}" if 0 < reliable < len(found) else ""
    return f"{counted(len(found), 'slice')} found, {verdict}{rest}."


def mixing_sentence(rows: pd.DataFrame) -> str:
    measures = mixing(rows)
    hindi, english = measures["hindi"].sum(), measures["english"].sum()
    if not hindi + english:
        return "These utterances have no Hindi or English words."
    return (
        f"{(measures['switches'] > 0).mean():.0%} of {counted(len(rows), 'utterance')} switch language. "
        f"{hindi / (hindi + english):.0%} of the words are Hindi, and {english / (hindi + english):.0%} English."
    )


def mixing_table(rows: pd.DataFrame, attribute: str, system: str = "coffee") -> pd.DataFrame:
    """The measures pooled by an attribute's values, the commonest first."""
    pooled = mixing_by(rows[["dialogue", "languages"]].assign(group=values(rows, attribute, system)), "group")
    pooled = pooled.assign(switches=pooled["switches"] / pooled["n"]).sort_values("n", ascending=False, kind="stable")
    names = {"n": "n", "dialogues": "Dialogues", "mixed": "Share mixed", "mean_cmi": GROUP_MEASURE_NAMES["cmi"]}
    names |= CMI_INTERVAL | GROUP_MEASURE_NAMES | {"cmi": "Pooled CMI"}
    return pooled[list(names)].rename(columns=names).rename_axis(title(attribute))


def utterance_mixing_table(rows: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each utterance's measures, with its index, from the highest in `measure` down."""
    said = rows[["speaker", "text"]].rename(columns=str.capitalize)
    measures = mixing(rows)[list(MEASURE_NAMES)].rename(columns=MEASURE_NAMES)
    return said.join(measures).sort_values(MEASURE_NAMES[measure], ascending=False, kind="stable")


def error_table(errors: pd.DataFrame) -> pd.DataFrame:
    """From `mixing.errors_by_mixing`."""
    sizes = {"n": errors["n"], "Dialogues": errors["dialogues"], "Mean words": errors["mean_words"]}
    return pd.DataFrame(sizes | _both_systems(errors, "Error rate")).rename_axis("CMI")


def error_sentence(errors: pd.DataFrame) -> str:
    if len(errors) < 2:
        return "These utterances all mix about equally, so there is nothing to compare."
    least, most = errors.iloc[0], errors.iloc[-1]
    return (
        f"With commonsense, the model is wrong on {least['coffee']:.0%} of the least mixed utterances "
        f"({least['mean_words']:.0f} words on average) and {most['coffee']:.0%} of the most mixed "
        f"({most['mean_words']:.0f} words): {_overlap(least, most, 'coffee')}."
    )


def calibration_table(found: Calibration) -> pd.DataFrame:
    bins = found.bins
    tenths = [f"{low:.0%} to {high:.0%}" for low, high in zip(bins["low"], bins["high"], strict=True)]
    columns = {"System": bins["system"].map(SYSTEM_NAMES), "Probability": tenths, "n": bins["n"]}
    return pd.DataFrame(columns | {"Mean probability": bins["confidence"], "Accuracy": bins["accuracy"]})


def calibration_sentence(found: Calibration, system: str) -> str:
    bins = found.bins[found.bins["system"] == system]
    sure, right = ((bins[column] * bins["n"]).sum() / bins["n"].sum() for column in ("confidence", "accuracy"))
    return f"{SYSTEM_NAMES[system]}: {sure:.0%} sure on average, {right:.0%} right"


def _both_systems(scores: pd.DataFrame, measure: str, suffix: str = "") -> dict[str, pd.Series]:
    columns = {}
    for system, word in _SHORT_NAMES.items():
        columns[f"{measure} {word}"] = scores[system + suffix]
        columns[f"95% {word}"] = _intervals(scores, system + suffix, ".2f")
    return columns


def _intervals(scores: pd.DataFrame, column: str, form: str) -> pd.Series:
    ends = scores[[f"{column}_low", f"{column}_high"]].dropna()
    spans = [_span(pair, form) for pair in ends.to_numpy()]
    return pd.Series(spans, ends.index, dtype="str").reindex(scores.index)


def _span(ends: Sequence[float], form: str) -> str:
    return f"{ends[0]:{form}} to {ends[1]:{form}}"


def _bracketed(ends: Sequence[float] | None, form: str) -> str:
    return "" if ends is None else f" ({_span(ends, form)})"


def _overlap(one: pd.Series, other: pd.Series, column: str) -> str:
    low, high = f"{column}_low", f"{column}_high"
    if pd.isna(one[low]) or pd.isna(other[low]):
        return "too few dialogues to tell"
    apart = one[high] < other[low] or other[high] < one[low]
    return "their intervals do not overlap" if apart else f"their intervals overlap, so the gap {CHANCE}"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
