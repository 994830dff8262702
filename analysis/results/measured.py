"""A folder's summary and the shipped model's scores, read back."""

import json
import shlex
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from analysis import stored
from analysis.results import paper
from analysis.results.summary import SUMMARY, VERSION, Measurement, Run
from analysis.results.systems import COFFEE, COMPARISONS, SHIPPED, SYSTEMS, Pair
from analysis.scores import MeanDifference
from coffee.errors import CoffeeError
from coffee.paths import ASSETS, home
from coffee.reproduction.experiments import BY_SYSTEM
from coffee.reproduction.record import read_records
from coffee.table import SYSTEMS as HEADS

SHIPPED_RUNS = ASSETS / "results" / "reproduction"
SUBSTITUTIONS = (
    "Wherever our systems use COMET or translation, they use the bundled knowledge model and lexicon, "
    "not AI2's COMET and a neural translator."
)
_SHIPPED_METHOD = "The bundled model on E-MaSaC test; it also learnt from model-written, model-labelled dialogues."


@dataclass(frozen=True)
class Measured:
    folder: Path
    test: dict[str, Any]
    """The `name` of the corpus that was scored, its `n` utterances and its `dialogues`."""
    systems: dict[str, Measurement] = field(default_factory=dict)
    differences: dict[Pair, MeanDifference] = field(default_factory=dict)
    t_test_p: float | None = None
    """Of the main comparison."""

    @property
    def corpus(self) -> str:
        return str(self.test["name"]).replace("emasac:", "E-MaSaC ")

    def command(self, system: str) -> str:
        """What measures a system into this folder, or for the shipped runs into the user's own."""
        usual = self.folder.resolve() in (SHIPPED_RUNS.resolve(), own_runs().resolve())
        return shlex.join(
            ["coffee", "reproduce", BY_SYSTEM[system].name, *([] if usual else ["--out", str(self.folder)])]
        )

    def against(self, system: str) -> dict[str, MeanDifference]:
        """By baseline, the one that matters most first."""
        return {
            pair[0]: self.differences[pair] for pair in COMPARISONS if pair[1] == system and pair in self.differences
        }

    def predictions(self) -> dict[str, list[list[str]]]:
        """By system, each run's labels in test order."""
        records = {
            (system, record.seed): record for record in read_records(self.folder) for system in record.predictions
        }
        shipped = stored.read().predictions
        try:
            return {
                system: [records[system, run.seed].predicted(system) for run in measurement.runs]
                for system, measurement in self.systems.items()
            } | {system: [shipped[head]] for system, head in zip(SHIPPED, HEADS, strict=True)}
        except (KeyError, IndexError, ValueError) as error:
            raise _out_of_date(self.folder, "does not match the runs beside it") from error

    def rows(self) -> list[dict[str, Any]]:
        """The objects of `coffee results --format jsonl`."""
        predictions = self.predictions()
        return [self._row(system, predictions.get(system, [])) for system in SYSTEMS]

    def _row(self, system: str, predictions: list[list[str]]) -> dict[str, Any]:
        found = asdict(self.systems[system]) if system in self.systems else {}
        return {
            "system": system,
            "weighted_f1": found.get("weighted_f1"),
            "paper": paper.WEIGHTED_F1.get(system),
            **{name: found.get(name) for name in ("interval", "macro_f1", "per_emotion", "matrix", "recipe")},
            "paper_per_emotion": paper.PER_EMOTION.get(system),
            "differences": [{"against": name} | asdict(change) for name, change in self.against(system).items()],
            "t_test_p": self.t_test_p if system == COFFEE else None,
            "method": method(system),
            "command": None if system in SHIPPED else self.command(system),
            "predictions": predictions[0] if predictions else None,
            "runs": [run | {"predictions": own} for run, own in zip(found.get("runs", []), predictions, strict=False)],
        }


def method(system: str) -> str:
    return _SHIPPED_METHOD if system in SHIPPED else BY_SYSTEM[system].method


def own_runs() -> Path:
    """Where `coffee reproduce` writes by default."""
    return home() / "reproduction"


def has_summary(folder: Path) -> bool:
    return (folder / SUMMARY).is_file()


def read(folder: Path | None = None) -> Measured:
    """The runs in a folder, or the project's own. The shipped model's two rows stand beside either."""
    model = stored.read()
    measured = _read(folder or SHIPPED_RUNS)
    for system, head in zip(SHIPPED, HEADS, strict=True):
        score = model.evaluation[head]
        measured.systems[system] = Measurement(
            **{name: score[name] for name in ("weighted_f1", "interval", "macro_f1")},
            per_emotion={label: score["per_emotion"][label]["f1"] for label in model.labels},
            matrix=model.matrices[head].to_numpy().tolist(),
            runs=[],
            recipe=None,
        )
    change = model.evaluation["difference"]
    measured.differences[SHIPPED] = MeanDifference(
        *(change[name] for name in ("weighted_f1", "interval", "p", "reliable"))
    )
    return measured


def _read(folder: Path) -> Measured:
    if not has_summary(folder):
        raise CoffeeError(f"{folder} has no {SUMMARY}: name a folder in which `coffee reproduce` has finished.")
    try:
        summary = json.loads((folder / SUMMARY).read_text(encoding="utf-8"))
        if summary["version"] > VERSION:
            raise CoffeeError(f"A newer COFFEE wrote {folder / SUMMARY}: upgrade COFFEE to open it.")
        systems = {
            system: Measurement(**found | {"runs": [Run(**run) for run in found["runs"]]})
            for system, found in summary["systems"].items()
        }
        differences = {}
        for found in summary["differences"]:
            pair = found.pop("against"), found.pop("system")
            differences[pair] = MeanDifference(**found)
        return Measured(folder, summary["test"], systems, differences, summary["t_test_p"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise _out_of_date(folder, "is damaged") from error


def _out_of_date(folder: Path, fault: str) -> CoffeeError:
    command = shlex.join(["coffee", "reproduce", "neutral", "--out", str(folder)])
    remedy = "install COFFEE again" if folder == SHIPPED_RUNS else f"`{command}` scores the runs there and writes it"
    return CoffeeError(f"{folder / SUMMARY} {fault}: {remedy}.")
