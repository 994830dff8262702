"""What the report says, from the same functions and figures as the pages."""

from typing import Any

import pandas as pd

from analysis import notes, readable, slices
from analysis.figures.confusions import f1_figure, matrices_figure
from analysis.figures.slices import systems_figure
from analysis.figures.trust import reliability_figure
from analysis.filter import Filter
from analysis.mixing import LENGTH_CAVEAT, MEASURES, errors_by_mixing
from analysis.palette import SYSTEM_NAMES
from analysis.scores import cell_rows
from analysis.stored import Summary, summarise
from analysis.trust import calibration
from coffee.table import SYSTEMS

_CONFUSIONS = 5
_EXAMPLES = 3


def sections(table: pd.DataFrame, rows: pd.DataFrame, where: Filter) -> dict[str, Any]:
    """The names that `page.html` uses. `scored` is None without gold labels."""
    scored = bool(rows["gold"].notna().any())
    changed = rows[rows["plain"] != rows["coffee"]]
    predicted = pd.DataFrame({name: rows[system].value_counts() for system, name in SYSTEM_NAMES.items()})
    tagged = notes.summary(rows) if "tag" in rows else pd.DataFrame()
    return {
        "n": len(rows),
        "dialogues": rows["dialogue"].nunique(),
        "systems": SYSTEM_NAMES,
        "predicted": predicted.fillna(0).astype(int).rename_axis("emotion"),
        "changed": _examples(changed),
        "mixing_sentence": readable.mixing_sentence(rows),
        "mixing": readable.mixing_table(rows, "gold" if scored else "prediction"),
        "measures": MEASURES.values(),
        "notes": tagged.rename_axis("category").rename(columns={"share": "Share", "corrected": "Label corrected"}),
        "scored": _scores(rows) | _slices(table, where) | _errors(rows) | _calibration(rows) if scored else None,
    }


def _examples(rows: pd.DataFrame) -> dict[str, Any]:
    """How many there are, and the numbers of those about which COFFEE was surest."""
    return {"n": len(rows), "examples": rows["confidence"].nlargest(_EXAMPLES).index.tolist()}


def _scores(rows: pd.DataFrame) -> dict[str, Any]:
    summary = summarise(rows)
    evaluation, emotions = summary.evaluation, summary.per_emotion()
    return {
        "evaluation": evaluation,
        "lines": {system: readable.score_line(evaluation[system]) for system in SYSTEMS},
        "difference": readable.difference_line(evaluation["difference"]),
        "matrices": matrices_figure(summary).update_xaxes(automargin=True).update_yaxes(automargin=True),
        "f1": f1_figure(emotions).update_xaxes(automargin=True).update_yaxes(automargin=True),
        "emotions": readable.emotion_table(emotions),
        "confusions": _confusions(rows, summary),
        "outcomes": {outcome: _examples(rows[rows["outcome"] == outcome]) for outcome in ("fixed", "broke")},
    }


def _confusions(rows: pd.DataFrame, summary: Summary) -> list[dict[str, Any]]:
    counts = summary.matrices["coffee"]
    return [
        {"gold": gold, "predicted": predicted, "of": counts.loc[gold].sum()}
        | _examples(cell_rows(rows, "coffee", gold, predicted))
        for gold, predicted in summary.confusions("coffee")[:_CONFUSIONS]
        if gold != predicted and counts.at[gold, predicted]
    ]


def _slices(table: pd.DataFrame, where: Filter) -> dict[str, Any]:
    searches = {
        "Weakest slices": ("Accuracy", slices.weakest(table, where=where)),
        "Where commonsense matters": ("Gain in accuracy", slices.commonsense_matters(table, where)),
    }
    return {
        "search_method": readable.SEARCH_METHOD,
        "searches": [
            (name, readable.search_sentence(found), readable.slice_table(found, measure))
            for name, (measure, found) in searches.items()
        ],
    }


def _errors(rows: pd.DataFrame) -> dict[str, Any]:
    errors = errors_by_mixing(rows)
    return {
        "error_sentence": f"{readable.error_sentence(errors)} {LENGTH_CAVEAT}",
        "error_figure": systems_figure(errors, "code-mixing index (CMI)", "Error rate"),
        "errors": readable.error_table(errors),
    }


def _calibration(rows: pd.DataFrame) -> dict[str, Any]:
    found = calibration(rows)
    return {
        "calibration": [(readable.calibration_sentence(found, system), found.ece[system]) for system in SYSTEMS],
        "calibration_method": readable.CALIBRATION_METHOD,
        "reliability": reliability_figure(found.bins),
    }
