"""The paper's claims, and in plain words what the measurements make of each."""

from dataclasses import dataclass

import pandas as pd

from analysis.readable import counted
from analysis.results import paper, systems
from analysis.results.measured import Measured
from analysis.results.systems import COFFEE, MAIN, PLAIN, Pair
from analysis.scores import MeanDifference
from coffee.reproduction.experiments import DETACHED

HELD, SO_FAR, PARTLY = "Held", "Held where measured", "Partly held"
NOT_SHOWN, REVERSED, NOT_MEASURED = "Not shown", "Reversed", "Not measured"
T_TEST_READING = (
    "The paper does not say what its t-test ran over. We read it as two-sided and paired over seeds, so it asks "
    "whether the gain outlasts retraining; the bootstrap asks whether it outlasts other dialogues."
)


@dataclass(frozen=True)
class Claim:
    words: str
    pairs: tuple[Pair, ...]
    higher: bool
    """Whether it expects each system to score above its baseline, or below."""


def _below(words: str, baseline: str, others: tuple[str, ...]) -> Claim:
    return Claim(words, tuple((baseline, other) for other in others), higher=False)


CLAIMS = (
    Claim("Commonsense improves RoBERTa", (MAIN,), higher=True),
    Claim("It does so with the paper's recipe", (systems.PAPER_RECIPE,), higher=True),
    Claim("It improves every backbone", systems.BACKBONES, higher=True),
    _below("COFFEE beats KET and COSMIC", COFFEE, systems.RIVALS),
    _below("Multilingual backbones trail RoBERTa", PLAIN, systems.MULTILINGUAL),
    _below("One language alone does worse than both", COFFEE, systems.ONE_LANGUAGE),
    _below("COFFEE's fusion beats simpler ones", DETACHED, systems.FUSIONS),
    _below("Concatenating commonsense does harm", PLAIN, systems.FUSIONS[:1]),
    _below("xWant with oReact beats each alone", DETACHED, systems.CHOSEN_RELATIONS),
    _below("The inferences matter (our controls)", DETACHED, systems.CONTROLS),
)


def verdict(claim: Claim, measured: Measured) -> str:
    """Only a reliable difference counts for a claim, or against it."""
    found = [measured.differences[pair] for pair in claim.pairs if pair in measured.differences]
    agreeing = [(change.weighted_f1 > 0) == claim.higher for change in found if change.reliable]
    if not found:
        return NOT_MEASURED
    if not any(agreeing):
        return REVERSED if agreeing else NOT_SHOWN
    if sum(agreeing) < len(found):
        return PARTLY
    return HELD if len(found) == len(claim.pairs) else SO_FAR


def claims_table(measured: Measured) -> pd.DataFrame:
    rows = [(claim.words, verdict(claim, measured), _evidence(claim, measured)) for claim in CLAIMS]
    return pd.DataFrame(rows, columns=["Claim", "Here", "Change in weighted F1"])


def headline(measured: Measured) -> tuple[str, str]:
    """A sentence and its figures, on the main comparison or, while that is not measured, on the shipped model."""
    pair, name = (MAIN, "RoBERTa") if MAIN in measured.differences else (systems.SHIPPED, "the shipped model")
    change, (before, after) = measured.differences[pair], (measured.systems[system] for system in pair)
    if change.interval is None:
        effect = "was tested on too few dialogues to tell whether it helps"
    elif change.reliable:
        effect = "reliably helps" if change.weighted_f1 > 0 else "reliably harms"
    else:
        effect = "does not reliably help"
    seeds = f" over {counted(len(after.runs), 'seed')}" if after.runs else ""
    figures = (
        f"On {measured.corpus}, weighted F1 is {before.weighted_f1:.3f} without it and {after.weighted_f1:.3f} with it"
        f"{seeds}, a change of {change_text(change)}. "
        f"The paper's RoBERTa went from {paper.WEIGHTED_F1[PLAIN]} to {paper.WEIGHTED_F1[COFFEE]}."
    )
    return f"Commonsense {effect} {name}.", figures


def significance(measured: Measured) -> str:
    """The paper's t-test beside ours and the paired bootstrap."""
    published = f"The paper's t-test gave p = {paper.T_TEST_P}."
    if MAIN not in measured.differences:
        return f"{published} Ours is not measured."
    t, bootstrap = measured.t_test_p, measured.differences[MAIN].bootstrap_p
    ours = "needs two seeds whose gains differ" if t is None else f"gives p = {t:.3g}"
    paired = "needs more dialogues" if bootstrap is None else f"gives p = {bootstrap:.3g}"
    return f"{published} Ours {ours}, and the paired bootstrap {paired}."


def change_text(change: MeanDifference) -> str:
    span = " ({:+z.3f} to {:+z.3f})".format(*change.interval) if change.interval else ""
    return f"{change.weighted_f1:+z.3f}{span}"


def _evidence(claim: Claim, measured: Measured) -> str:
    if not measured.differences.keys() & claim.pairs:
        return ""
    parts = []
    for pair in claim.pairs:
        name = pair[0] if claim.higher else pair[1].rpartition("+")[2]
        if change := measured.differences.get(pair):
            parts.append(f"{name} {change.weighted_f1:+z.3f}{' (reliable)' * change.reliable}")
        else:
            parts.append(f"{name} not measured")
    return ", ".join(parts) + ("" if claim.higher else f"; against {claim.pairs[0][0]}")
