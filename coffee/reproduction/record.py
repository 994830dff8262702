"""What is kept of one finished run: how it was made and what it predicted. No weights, text or gold labels."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from coffee.drafts import drafted
from coffee.errors import CoffeeError

VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Record:
    experiment: str
    seed: int
    recipe: dict[str, Any]
    hardware: str
    seconds: float
    """Of the last sitting, if the run was resumed."""
    epoch: int
    """The one chosen on validation."""
    validation: dict[str, float]
    """Weighted F1, by system."""
    test: str
    """The fingerprint of the corpus that was predicted."""
    labels: list[str]
    predictions: dict[str, str]
    """By system, a digit an utterance in test order: its label's place in `labels`."""

    def predicted(self, system: str) -> list[str]:
        return [self.labels[int(digit)] for digit in self.predictions[system]]

    def write(self, folder: Path) -> None:
        path = record_path(folder, self.experiment, self.seed)
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted(path) as draft:
            draft.write_text(json.dumps({"version": VERSION, **asdict(self)}, indent=1) + "\n", encoding="utf-8")


def record_path(folder: Path, experiment: str, seed: int) -> Path:
    return folder / "runs" / f"{experiment}.{seed}.json"


def read_records(folder: Path) -> list[Record]:
    return [_read(path) for path in sorted(folder.glob("runs/*.json"))]


def _read(path: Path) -> Record:
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored.pop("version") > VERSION:
            raise CoffeeError(f"A newer COFFEE wrote {path}: upgrade COFFEE to open it.")
        return Record(**stored)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise CoffeeError(f"{path} is damaged: delete it, and `coffee reproduce` will run it again.") from error
