"""Runs: one LLM's answers to one prompt about one corpus, as saved under the home folder or shipped."""

import json
import logging
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from threading import Lock

from analysis.llm.cache import digest, forget_replies
from analysis.llm.prompt import Prompt
from analysis.llm.replies import Outcome
from coffee.drafts import drafted
from coffee.errors import CoffeeError
from coffee.paths import ASSETS, home

VERSION = 1
SHIPPED_RUNS = ASSETS / "results" / "llm"

_saving = Lock()


@dataclass(frozen=True, slots=True)
class Answer:
    dialogue: str
    turn: int
    label: str | None
    outcome: Outcome
    reply: str | None
    """None in a shipped run."""


@dataclass(frozen=True, slots=True)
class Run:
    corpus: str
    """The corpus's fingerprint."""
    model: str
    origin: str
    """The server's host, "local" or "pasted". It is always shown, since a server may give its model any name."""
    prompt: Prompt
    answers: tuple[Answer, ...]
    shipped: bool = False
    seed: int | None = None
    """Of a random sample. It is among the settings, so that rows picked by hand never merge into a sample."""

    @property
    def id(self) -> str:
        """The same for every run with these settings, whichever rows it covers."""
        settings = digest(self.model, self.origin, self.prompt.template, self.prompt.context, self.shipped, self.seed)
        return f"{_prefix(self.corpus)}-{settings[:12]}"

    @property
    def column(self) -> str:
        """Where `side_by_side` puts its labels."""
        return f"llm.{self.id}"


def list_runs(corpus: str) -> list[Run]:
    """The user's runs on the corpus with this fingerprint, newest first, then the shipped ones."""
    pattern = f"{_prefix(corpus)}-*.json"
    saved = sorted(_folder().glob(pattern), key=lambda path: path.stat().st_mtime_ns, reverse=True)
    return [run for path in [*saved, *sorted(SHIPPED_RUNS.glob(pattern))] if (run := _read(path))]


def save_run(run: Run) -> Run:
    """Add the answers to those saved with the same settings, and return them all."""
    path = _folder() / f"{run.id}.json"
    with _saving:
        if path.exists():
            if (earlier := _read(path)) is None:  # Its pasted replies may be the only copy.
                raise CoffeeError(f"{path} is damaged or from another COFFEE: move it aside to save this run.")
            merged = {(answer.dialogue, answer.turn): answer for answer in (*earlier.answers, *run.answers)}
            run = replace(run, answers=tuple(merged.values()))
        if run.answers:
            _write(run, path)
    return run


def ship_run(run: Run) -> Path:
    """Store a run in the package without its replies, any of which may quote the corpus."""
    run = replace(run, shipped=True, answers=tuple(replace(answer, reply=None) for answer in run.answers))
    path = SHIPPED_RUNS / f"{run.id}.json"
    _write(run, path)
    path.chmod(0o644)
    return path


def delete_run(run: Run) -> None:
    """Its replies stay in the cache. A shipped run is left alone."""
    (_folder() / f"{run.id}.json").unlink(missing_ok=True)


def forget_corpus(corpus: str) -> None:
    """Delete the user's runs on a corpus and the replies cached for it."""
    for path in _folder().glob(f"{_prefix(corpus)}-*.json"):
        path.unlink()
    forget_replies(corpus)


def _folder() -> Path:
    return home() / "llm" / "runs"


def _prefix(corpus: str) -> str:
    return digest(corpus)[:12]


def _write(run: Run, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted(path) as draft:
            draft.write_text(json.dumps({"version": VERSION, **asdict(run)}), encoding="utf-8")
    except OSError as error:
        raise CoffeeError(
            f"The run cannot be saved in {path.parent} ({error.strerror}): try again, "
            "or set COFFEE_HOME to a writable folder."
        ) from error


def _read(path: Path) -> Run | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("version") == VERSION:
            answers = tuple(Answer(**answer) for answer in stored.pop("answers"))
            return Run(prompt=Prompt(**stored.pop("prompt")), answers=answers, **stored)
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    logging.getLogger(__name__).warning("Skipped %s, which is damaged or from another version of COFFEE.", path)
    return None
