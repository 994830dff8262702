"""The shipped run's scores on E-MaSaC test, for those who lack the corpus. No utterance's gold label is kept."""

import json
from dataclasses import asdict, dataclass

import pandas as pd

from analysis.llm import results
from analysis.llm.runs import list_runs
from analysis.scores import confusion_matrix
from coffee.paths import ASSETS

VERSION = 1
SHIPPED_SCORES = ASSETS / "results" / "llm-scores.json"


@dataclass(frozen=True)
class StoredScores:
    headlines: list[results.Headline]
    coverage: str
    fading: str
    matrix: pd.DataFrame


def write(table: pd.DataFrame, corpus: str) -> None:
    """`table` is the shipped model's, and `corpus` the fingerprint of E-MaSaC test."""
    [run] = runs = [run for run in list_runs(corpus) if run.shipped]
    rows = results.side_by_side(table, runs)
    stored = {
        "version": VERSION,
        "headlines": [asdict(headline) for headline in results.headlines(rows, runs, results.titles(runs))],
        "coverage": results.coverage(table, rows, runs),
        "fading": results.fading(rows, run),
        "matrix": confusion_matrix(rows, run.column).to_dict("tight"),
    }
    SHIPPED_SCORES.write_text(json.dumps(stored) + "\n", encoding="utf-8")


def read() -> StoredScores | None:
    if not SHIPPED_SCORES.exists():
        return None
    stored = json.loads(SHIPPED_SCORES.read_bytes())
    headlines = [results.Headline(**headline) for headline in stored["headlines"]]
    matrix = pd.DataFrame.from_dict(stored["matrix"], "tight")
    return StoredScores(headlines, stored["coverage"], stored["fading"], matrix)
