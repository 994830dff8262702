"""Ours beside the paper's, a row a system, for the page and the command."""

from collections.abc import Sequence

import pandas as pd

from analysis.results import paper
from analysis.results.measured import Measured, method


def score_table(measured: Measured, systems: Sequence[str]) -> pd.DataFrame:
    """Weighted F1 with its 95% interval, and the change from the system's first baseline with its own."""
    rows = []
    for system in systems:
        row: dict[str, object] = {"paper": paper.WEIGHTED_F1.get(system), "method": method(system)}
        if found := measured.systems.get(system):
            row |= {"weighted_f1": found.weighted_f1, "macro_f1": found.macro_f1, "seeds": len(found.runs) or 1}
            row |= dict(zip(("low", "high"), found.interval or (), strict=False))
        else:
            row["command"] = measured.command(system)
        if against := measured.against(system):
            baseline, change = next(iter(against.items()))
            row |= {"against": baseline, "change": change.weighted_f1, "reliable": change.reliable}
            row |= dict(zip(("change_low", "change_high"), change.interval or (), strict=False))
        rows.append(row)
    kinds = dict.fromkeys(("weighted_f1", "low", "high", "paper", "macro_f1"), "float") | {"seeds": "Int64"}
    kinds |= {"against": "str"} | dict.fromkeys(("change", "change_low", "change_high"), "float")
    kinds |= {"reliable": "boolean", "method": "str", "command": "str"}
    return pd.DataFrame(rows, pd.Index(systems, name="system"), list(kinds)).astype(kinds)


def readable_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """From `score_table`, as text."""

    def text(form: str, *columns: str) -> pd.Series:
        known = scores[list(columns)].dropna()
        return pd.Series([form.format(*row) for row in known.to_numpy()], known.index, dtype="str")

    columns = {
        "Ours": text("{:.3f}", "weighted_f1").reindex(scores.index, fill_value="not measured"),
        "95% interval": text("{:.3f} to {:.3f}", "low", "high"),
        "Paper": text("{:.2f}", "paper"),
        "Seeds": text("{}", "seeds"),
        "Against": scores["against"],
        "Change": text("{:+z.3f}", "change"),
        "95% change": text("{:+z.3f} to {:+z.3f}", "change_low", "change_high"),
        "Reliable": scores["reliable"].dropna().map({True: "yes", False: "no"}),
    }
    return pd.DataFrame(columns, scores.index, dtype="str").rename_axis("System")


def emotion_table(measured: Measured, systems: Sequence[str]) -> pd.DataFrame:
    """F1 for each emotion: a row for ours and one for the paper's, where there are figures."""
    ours = {system: found.per_emotion for system, found in measured.systems.items()}
    rows = [
        {"System": system, "From": source} | figures[system]
        for system in systems
        for source, figures in (("ours", ours), ("paper", paper.PER_EMOTION))
        if system in figures
    ]
    return pd.DataFrame(rows)


def run_table(measured: Measured, systems: Sequence[str]) -> pd.DataFrame:
    rows = [
        (system, run.seed, run.weighted_f1, run.epoch, run.hardware)
        for system in systems
        if system in measured.systems
        for run in measured.systems[system].runs
    ]
    return pd.DataFrame(rows, columns=["System", "Seed", "Weighted F1", "Epoch", "Hardware"])


def methods(scores: pd.DataFrame) -> dict[str, list[str]]:
    """From `score_table`: the systems that each method describes."""
    return {str(words): rows.index.tolist() for words, rows in scores.groupby("method", sort=False)}


def scope(measured: Measured) -> str:
    return (
        f"Scores are means over seeds on {measured.corpus} ({measured.test['n']:,} utterances in "
        f"{measured.test['dialogues']:,} dialogues). Intervals come from resampling whole dialogues, and leave out "
        "the spread between seeds."
    )
