"""The models on offer, and loading one off the page's thread."""

import gc
import hashlib
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import coffee
from coffee.cache import model_fingerprint
from coffee.model.card import CARD
from coffee.paths import SHIPPED_MODEL, home
from coffee.progress import Progress, silent
from dashboard import jobs
from dashboard.settings import SETTINGS

if TYPE_CHECKING:
    from coffee.predictor import Model

SHIPPED = "shipped"
_LOADING = "Loading the model"


def model_folders() -> dict[str, Path]:
    """By an id that a URL may carry. The first is the default."""
    others = [] if SETTINGS.public else [SHIPPED_MODEL, *sorted(c.parent for c in home().glob(f"models/[!.]*/{CARD}"))]
    return {_model_id(folder): folder for folder in (SETTINGS.model, *others)}


def model_name(folder: Path) -> str:
    if _model_id(folder) == SHIPPED:
        return "Shipped model"
    return "The host's model" if SETTINGS.public else folder.name


def model_job(folder: Path) -> jobs.Job["Model"]:
    def load(job: jobs.Job[Any]) -> "Model":
        job(_LOADING, 0, 0)
        _import_libraries()
        return coffee.load(folder, job)

    return jobs.start(_LOADING, model_fingerprint(folder), load, keep=2)


@cache
def _import_libraries() -> None:
    """Their objects last as long as the process. Frozen, they no longer make each full collection stall a page."""
    import_module("coffee.predictor")
    gc.freeze()


def started_model_job(folder: Path) -> jobs.Job["Model"] | None:
    return jobs.find(_LOADING, model_fingerprint(folder))


def loaded_model(folder: Path, progress: Progress = silent) -> "Model":
    """For use inside a job: it blocks, and tries again if loading failed before."""
    job = model_job(folder)
    job.retry()
    return job.result(progress)


def _model_id(folder: Path) -> str:
    if folder.resolve() == SHIPPED_MODEL.resolve():
        return SHIPPED
    return hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]
