"""The paper's experiments, cheapest first, and the systems that each one measures."""

from collections.abc import Sequence
from dataclasses import dataclass

from coffee.errors import CoffeeError
from coffee.knowledge.relations import RELATIONS
from coffee.training.recipes import CONTROLS

_LIGHT = "LoRA adapter, four epochs; each turn read alone, under a speaker-aware GRU."
_ADDED = "COFFEE adds attention over turns as well as commonsense."
_WHOLE = "All weights tuned on five earlier turns and the target; inferences encoded by MiniLM, not BERT."


@dataclass(frozen=True)
class Experiment:
    name: str
    """Also the name of its recipe."""
    systems: dict[str, str]
    """The head that answers for each system."""
    method: str
    """What a reader of its rows must know, substitutions above all."""
    seeds: int = 1


def _pair(name: str) -> dict[str, str]:
    return {name: "plain", f"{name}+coffee": "coffee"}


DETACHED = "roberta+coffee+detached"
"""COFFEE's head when it leaves the backbone alone, as the ablations' heads do. They are compared with it."""
ABLATIONS = {"roberta+concat": "concat", "roberta+dpa": "dpa"} | {
    f"roberta+coffee+{head}": head for head in (*CONTROLS, *RELATIONS)
}

EXPERIMENTS = (
    Experiment("neutral", {"neutral": "plain"}, "Reads nothing, so always gives the commonest label."),
    Experiment(
        "tfidf", {"tfidf": "plain"}, "Logistic regression on TF-IDF of words and character n-grams, and the speaker."
    ),
    Experiment(
        "ket",
        {"ket": "plain"},
        "Word vectors from MiniLM, not GloVe. Without --affect, as in the shipped run, VADER stands in for NRC-VAD; "
        "that run's ConceptNet had no edge weights.",
    ),
    Experiment("english-only", {"roberta+coffee+english-only": "coffee"}, f"Hindi words removed. {_LIGHT}"),
    Experiment(
        "hindi-only",
        {"roberta+coffee+hindi-only": "coffee"},
        f"English words removed. Half the adapter's usual rate, at which it fell to one answer. {_LIGHT}",
    ),
    Experiment("roberta", _pair("roberta") | ABLATIONS, _LIGHT, seeds=3),
    Experiment("bert", _pair("bert"), _LIGHT),
    Experiment("mbert", _pair("mbert"), _LIGHT),
    Experiment("muril", _pair("muril"), _LIGHT),
    Experiment(
        "dialogxl",
        _pair("dialogxl"),
        f"The memory and four head masks on RoBERTa, not XLNet; LoRA, four epochs. {_ADDED}",
    ),
    Experiment(
        "cosmic",
        {"cosmic": "plain"},
        "Sees later turns. Vectors from the bundled knowledge model, not AI2's COMET; RoBERTa tuned by LoRA.",
    ),
    Experiment(
        "compm",
        _pair("compm"),
        f"RoBERTa-base on the last 128 word pieces, not 512; LoRA, two epochs; a frozen copy is its memory. {_ADDED}",
    ),
    Experiment("paper-plain", {"roberta+paper-recipe": "plain"}, _WHOLE),
    Experiment("paper", {"roberta+coffee+paper-recipe": "coffee"}, _WHOLE),
)
BY_SYSTEM = {system: experiment for experiment in EXPERIMENTS for system in experiment.systems}


def select(names: Sequence[str]) -> list[Experiment]:
    """The experiments with these names or systems, cheapest first; all, if none is named."""
    known = {experiment.name: experiment for experiment in EXPERIMENTS} | BY_SYSTEM
    if unknown := [name for name in names if name not in known]:
        raise CoffeeError(f"There is no system {unknown[0]!r}: `coffee results` lists them.")
    return [experiment for experiment in EXPERIMENTS if not names or any(known[n] is experiment for n in names)]
