"""The corpora on offer, and predicting one off the page's thread."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from analysis.features import add_features
from analysis.llm.runs import forget_corpus
from analysis.notes import with_keys
from analysis.stored import SHIPPED_RESULTS
from coffee.cache import Results, forget, model_fingerprint
from coffee.corpus import Corpus, emasac, fingerprint, library, read
from coffee.errors import CoffeeError
from dashboard import jobs
from dashboard.models import loaded_model
from dashboard.settings import SETTINGS

DEMO = "demo"
EMASAC_TEST = "emasac:test"
_EMASAC = {EMASAC_TEST: "E-MaSaC test", "emasac:val": "E-MaSaC validation", "emasac:train": "E-MaSaC training"}
_PREDICTING = "Predicting the corpus"


@dataclass(frozen=True)
class Predicted:
    results: Results
    table: pd.DataFrame
    """With the derived columns and `key`, but with no notes or corrections."""


class _InMemory(Results):
    """The showcase reads what is stored and adds nothing to it."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._arrays: dict[str, NDArray[Any]] = {}

    def get(self, name: str) -> NDArray[Any] | None:
        return self._arrays[name] if name in self._arrays else super().get(name)

    def put(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        self._arrays[name] = array
        return array

    def _write(self, file: str, write: Callable[[Path], None]) -> None:
        pass


def file_id(file: str, corpus: Corpus) -> str:
    """The same after a restart, and with nothing of the file's name in it."""
    return file if file in (DEMO, *_EMASAC) else f"file-{fingerprint(corpus)[:12]}"


def corpus_names() -> dict[str, str]:
    """By an id that a URL may carry; an upload's is its id in the library. The first is the default."""
    demo = {DEMO: "Demo dialogues"}
    if SETTINGS.public:
        return demo
    files = {key: corpus.name for key, corpus in SETTINGS.files.items()}
    uploads = {entry.id: entry.name for entry in library.entries()}
    if emasac.available():
        return files | _EMASAC | demo | uploads
    stored = {EMASAC_TEST: "E-MaSaC test (scores only)"} if SHIPPED_RESULTS.exists() else {}
    return files | demo | stored | uploads


def scores_only(corpus_id: str) -> bool:
    """Whether this stands for the stored E-MaSaC results, which come with no utterances."""
    return corpus_id == EMASAC_TEST and not emasac.available()


def corpus_job(corpus_id: str, folder: Path) -> jobs.Job[Predicted]:
    """The model is loaded only if the results are not on disk."""

    def predict(job: jobs.Job[Any]) -> Predicted:
        store = _InMemory if SETTINGS.public else Results
        results = store(_read(corpus_id), lambda: loaded_model(folder), folder)
        if not results.has_table():
            loaded_model(folder, job)
        return Predicted(results, with_keys(add_features(results.table(job))))

    return jobs.start(_PREDICTING, (corpus_id, model_fingerprint(folder)), predict, keep=3)


def open_ahead(corpus_id: str, folder: Path) -> None:
    """Open stored results before a page asks for them. Predicting waits until one does: it would slow Live."""

    def look(_: jobs.Job[Any]) -> None:
        if Results(_read(corpus_id), lambda: loaded_model(folder), folder).has_table():
            corpus_job(corpus_id, folder)

    jobs.start("Looking for stored results", (corpus_id, model_fingerprint(folder)), look)


def delete_upload(entry: library.Entry) -> None:
    """The corpus and all that was made from it, but for the notes, and for what a corpus of the same content shares."""
    content = _content(entry.id)
    library.delete(entry.id)  # First, so that no other tab starts its jobs again.
    jobs.stop_all(entry.id)
    different = {other.id for other in library.entries() if other.turns != entry.turns}
    if content and content not in map(_content, corpus_names().keys() - different):
        jobs.stop_all(content[:16])  # As much of it as the key of its results holds.
        forget(content)
        forget_corpus(content)


def _content(corpus_id: str) -> str | None:
    """The fingerprint, or None for a corpus that is damaged or comes without its text."""
    try:
        return None if scores_only(corpus_id) else fingerprint(_read(corpus_id))
    except CoffeeError:
        return None


def _read(corpus_id: str) -> Corpus:
    if corpus_id not in corpus_names():
        raise CoffeeError("That corpus is not on offer here: choose another in the sidebar.")
    if corpus_id in SETTINGS.files:
        return SETTINGS.files[corpus_id]
    return read(corpus_id) if corpus_id in (DEMO, *_EMASAC) else library.load(corpus_id)
