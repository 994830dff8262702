"""Pretrained models by Hugging Face name or from a folder. What is on disk is used without asking the network."""

import io
import re
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, RepoFile, constants, hf_hub_download, snapshot_download
from huggingface_hub.errors import GatedRepoError, HFValidationError
from tqdm import tqdm

from coffee.errors import CoffeeError
from coffee.progress import Progress, silent

constants.HF_HUB_DISABLE_TELEMETRY = True  # Or a download would also say what software runs here.

_COMPANIONS = (".json", ".txt", ".spm", ".model", ".jinja")
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
"""In order of preference. transformers reads the second kind as bare tensors, running no code from it."""


def _on_disk(name: str) -> Path | None:
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        folder = Path(snapshot_download(name, local_files_only=True, allow_patterns="config.json"))
    except (OSError, HFValidationError):
        return None
    # The weights are downloaded last, in order, so their only or last file stands for the whole.
    files = (file.stem for pattern in _WEIGHTS for file in folder.glob(pattern))
    return folder if any("-of-" not in stem or re.search(r"(\d+)-of-\1$", stem) for stem in files) else None


def _unavailable(name: str) -> CoffeeError:
    return CoffeeError(
        f"The model {name} is not on this computer and could not be downloaded from {constants.ENDPOINT}: "
        "check its name, your connection and your free disk space, then try again."
    )


def _files(name: str) -> dict[str, int]:
    """The size of each file that loading needs, weights last."""
    try:
        sizes = {file.path: file.size for file in HfApi().list_repo_tree(name) if isinstance(file, RepoFile)}
    except Exception as error:  # The hub client passes on its transport's errors, which share no base with its own.
        raise _unavailable(name) from error
    kinds = ([file for file in sorted(sizes) if Path(file).match(pattern)] for pattern in _WEIGHTS)
    wanted = [file for file in sizes if file.endswith(_COMPANIONS)] + next(filter(None, kinds), [])
    return {file: sizes[file] for file in wanted}


def is_local(name: str) -> bool:
    return _on_disk(name) is not None


def download_size(name: str) -> int:
    """Bytes that `locate` would download."""
    return 0 if is_local(name) else sum(_files(name).values())


def locate(name: str, progress: Progress = silent) -> Path:
    """The model's folder, downloading it first if need be."""
    if folder := _on_disk(name):
        return folder
    files = _files(name)
    done, reached, total = 0, 0, sum(files.values())

    def report(count: int) -> None:
        nonlocal reached
        reached = max(reached, min(count, total))  # The hub may run two bars for a file: bytes received, and written.
        progress(f"Downloading {name}", reached, total)

    class Report(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float = 1) -> None:
            super().update(n)
            report(done + int(self.n))

    try:
        for file, size in files.items():
            hf_hub_download(name, file, tqdm_class=Report)
            report(done := done + size)  # On this thread, where a cancellation takes effect.
    except GatedRepoError as error:
        raise CoffeeError(
            f"{name} is only for those who accept its terms: do so on Hugging Face, then run `hf auth login`."
        ) from error
    except Exception as error:
        raise _unavailable(name) from error
    if folder := _on_disk(name):
        return folder
    raise CoffeeError(f"{name} has no weights that transformers can load: name another model.")
