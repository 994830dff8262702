"""Runs beside our two systems, on the same rows. A reply that gives no label counts as wrong.

`side_by_side` makes each run an ordinary label column, so `scores.confusion_matrix(rows, run.column)` and
`scores.cell_rows` serve the LLM as they are.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from analysis import scores
from analysis.llm.prompt import PAPER_TEMPLATE
from analysis.llm.replies import FAILURES
from analysis.llm.runs import Run
from analysis.llm.selection import choose
from analysis.palette import SYSTEM_NAMES
from coffee.errors import CoffeeError
from coffee.table import SYSTEMS

PUBLIC_LABELS = "E-MaSaC's labels are public, so an LLM may have seen them in training."
SMALL_MODEL = "The shipped run is of a small local model, and says nothing about ChatGPT. Its replies are not kept."
LENGTHS = {"1": 1, "2–3": 3, "4–6": 6, "7–10": 10, "11 or more": np.inf}
"""Bands of how many utterances the LLM saw, each with its upper end."""
_SHORT = 3  # Section 6.6 says that ChatGPT falters past three utterances.


@dataclass(frozen=True, slots=True)
class Headline:
    system: str
    title: str
    weighted_f1: float
    words: str


def titles(runs: Sequence[Run]) -> dict[str, str]:
    """A distinct name for each system's column: ours, then the runs'."""
    named = SYSTEM_NAMES | {"coffee": "COFFEE"}
    seen: Counter[str] = Counter()
    several_contexts = len({run.prompt.context for run in runs}) > 1
    for run in runs:
        details = [run.origin]
        details += ["edited prompt"] * (run.prompt.template != PAPER_TEMPLATE)
        details += [f"context {run.prompt.context}"] * several_contexts
        details += [f"seed {run.seed}"] * (run.seed is not None)
        details += ["shipped"] * run.shipped
        title = f"{run.model} ({', '.join(details)})"
        seen[title] += 1
        named[run.column] = title if seen[title] == 1 else f"{title} {seen[title]}"
    return named


def side_by_side(table: pd.DataFrame, runs: Sequence[Run]) -> pd.DataFrame:
    """The rows of a table, or of a slice, that every run covers.

    Each run adds `run.column` for its label, and that name with `.outcome` and with `.reply`.
    """
    rows = table
    for run in runs:
        answers = pd.DataFrame(
            [(answer.label, answer.outcome, answer.reply) for answer in run.answers],
            pd.MultiIndex.from_tuples([(a.dialogue, a.turn) for a in run.answers], names=["dialogue", "turn"]),
            [run.column, f"{run.column}.outcome", f"{run.column}.reply"],
            dtype="str",
        )
        rows = rows.join(answers, on=["dialogue", "turn"]).dropna(subset=f"{run.column}.outcome")
    if rows.empty:
        raise CoffeeError("None of these utterances was answered in every chosen run: choose fewer runs or more rows.")
    return rows


def coverage(table: pd.DataFrame, rows: pd.DataFrame, runs: Sequence[Run]) -> str:
    """What `rows` stand for in the whole `table`. They are called random only if drawing them again gives just them.

    A stopped run, a filter and the overlap of two runs all leave rows that are no longer a sample of the corpus.
    """
    if len(rows) == len(table):
        return f"The whole corpus (n = {len(rows):,})."
    share = f"{len(rows):,} of the corpus's {len(table):,} utterances"
    for run in runs:
        if run.seed is not None and choose(table, sample=len(rows), seed=run.seed).index.equals(rows.index):
            return f"A random sample of {share} (seed {run.seed})."
    shared = " They are those that every chosen run answered." * (len(runs) > 1)
    return f"{share}, not a random sample: the results describe only these.{shared}"


def beside(rows: pd.DataFrame, runs: Sequence[Run], named: dict[str, str]) -> pd.DataFrame:
    """`side_by_side`'s rows for a reader: the utterance, gold, each system's label and each run's reply."""
    names = {system: named[system] for system in (*SYSTEMS, *(run.column for run in runs))}
    for run in runs:
        names |= {f"{run.column}.{part}": f"{names[run.column]}: {part}" for part in ("outcome", "reply")}
    return rows[["dialogue", "turn", "speaker", "text", "gold", *names]].rename(columns=names)


def reply_counts(rows: pd.DataFrame, runs: Sequence[Run]) -> pd.DataFrame:
    """By run, how many replies gave a label, and how many failed in each way. Needs no gold."""
    counts = {run.column: rows[f"{run.column}.outcome"].value_counts().to_dict() for run in runs}
    frame = pd.DataFrame(counts.values(), pd.Index(list(counts), name="system"), ["label", *FAILURES])
    return frame.fillna(0).astype(int)


def scoreboard(rows: pd.DataFrame, runs: Sequence[Run]) -> pd.DataFrame:
    """By system: `title` and the fields of `scores.Score`."""
    named = titles(runs)
    scored = [{"title": title, **asdict(scores.score(rows, system))} for system, title in named.items()]
    return pd.DataFrame(scored, pd.Index(list(named), name="system"))


def headlines(rows: pd.DataFrame, runs: Sequence[Run], named: dict[str, str]) -> list[Headline]:
    """Each system's score, and for an LLM how it fares against COFFEE."""
    found = []
    for system in (*SYSTEMS, *(run.column for run in runs)):
        score = scores.score(rows, system)
        words = "Weighted F1" + (" ({:.2f} to {:.2f})".format(*score.interval) if score.interval else "")
        if system not in SYSTEMS:
            words += f". {scores.compare(rows, 'coffee', system, 'Against COFFEE it').sentence}."
        found.append(Headline(system, named[system], score.weighted_f1, words))
    return found


def right_by_dialogue(rows: pd.DataFrame, runs: Sequence[Run]) -> pd.DataFrame:
    """By dialogue: `n` utterances with a gold label, and how many of them each system got right."""
    systems = (*SYSTEMS, *(run.column for run in runs))
    marks = pd.DataFrame({"n": rows["gold"].notna()} | {system: scores.is_right(rows, system) for system in systems})
    return marks.groupby(rows["dialogue"], sort=False).sum()


def differences(rows: pd.DataFrame, runs: Sequence[Run]) -> pd.DataFrame:
    """Each run, as `system`, paired `against` our two systems and each earlier run: `scores.Comparison`'s fields."""
    named = titles(runs)
    systems = list(named)
    return pd.DataFrame(
        {"system": second, "against": first}
        | asdict(scores.compare(rows, first, second, f"Against {named[first]}, {named[second]}"))
        for place, second in enumerate(systems)
        if second not in SYSTEMS
        for first in systems[:place]
    )


def disagreements(rows: pd.DataFrame, run: Run, other: str = "coffee") -> pd.DataFrame:
    """The rows where the LLM and another system differ, with who is `right`: llm, other, neither, or missing."""
    differing = rows[rows[run.column].fillna(scores.NO_ANSWER) != rows[other].fillna(scores.NO_ANSWER)]
    outcomes = scores.outcome(differing, other, run.column)
    return differing.assign(right=outcomes.map({"fixed": "llm", "broke": "other", "both wrong": "neither"}))


def lengths(rows: pd.DataFrame, run: Run) -> pd.Series:
    """Each row's band in `LENGTHS`."""
    return pd.cut(_utterances_seen(rows, run), [0, *LENGTHS.values()], labels=list(LENGTHS))


def accuracy_by_length(rows: pd.DataFrame, run: Run) -> pd.DataFrame:
    """`length`, `system`, `n`, `accuracy`, `low`, `high`, for the LLM and for our systems on the same rows.

    Later turns may be harder for any system, and ours are the control for that.
    """
    known = scores.labelled(rows)
    records = []
    for length, band in known.groupby(lengths(known, run), observed=True):
        for system in (run.column, *SYSTEMS):
            score = scores.score(band, system)
            records.append((length, system, score.n, score.accuracy, *(score.accuracy_interval or (np.nan, np.nan))))
    return pd.DataFrame(records, columns=["length", "system", "n", "accuracy", "low", "high"])


def fading(rows: pd.DataFrame, run: Run) -> str:
    """In plain words, whether the LLM does worse past three utterances, as the paper says of ChatGPT."""
    known = scores.labelled(rows)
    is_short = _utterances_seen(known, run) <= _SHORT
    if is_short.all() or not is_short.any():
        return "To see whether it fades, ask about conversations both of up to three utterances and of more."
    short, long = (scores.score(part, run.column) for part in (known[is_short], known[~is_short]))
    ours = [scores.score(part, "coffee").accuracy for part in (known[is_short], known[~is_short])]
    if not (short.accuracy_interval and long.accuracy_interval):
        verdict = "too few dialogues to tell"
    elif long.accuracy_interval[1] < short.accuracy_interval[0]:
        verdict = "worse on longer conversations"
    elif long.accuracy_interval[0] > short.accuracy_interval[1]:
        verdict = "better on longer conversations"
    else:
        verdict = "no clear change, as the intervals overlap"
    return (
        f"Right on {short.accuracy:.0%} of {short.n:,} with up to three utterances and {long.accuracy:.0%} of "
        f"{long.n:,} with more (COFFEE: {ours[0]:.0%} and {ours[1]:.0%}): {verdict}."
    )


def _utterances_seen(rows: pd.DataFrame, run: Run) -> pd.Series:
    return rows["turn"].clip(upper=run.prompt.context) + 1
