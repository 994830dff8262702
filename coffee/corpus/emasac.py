"""E-MaSaC, the paper's corpus. Its publisher states no licence, so each user downloads it."""

import os
from pathlib import Path

from coffee.errors import CoffeeError
from coffee.paths import home
from coffee.progress import Progress, silent

URL = (
    "https://raw.githubusercontent.com/LCS2-IIITD/EDiReF-SemEval2024/"
    "b28a3673b2561ffc7d5b11149266bf8b63cba5ab/Data/Task%20A/"
)
FILES = {split: f"MaSaC_{split}_erc.json" for split in ("train", "val", "test")}
SHA256 = {
    "train": "706389108fb623d38be766ffa8f2bec9717c4c0e2e7d25424a2a7b1b43ff830d",
    "val": "0a72eb6f85ca8444d59ceb6f9c4bcde7e9048a75baeda43ae10c37d8d84d8d3a",
    "test": "d175388bf47088afb6f7625e57b35cc9dabe12219b5ec14a525f220895cbab41",
}


def folder() -> Path:
    return Path(os.environ.get("COFFEE_DATA") or home()).expanduser() / "emasac"


def available() -> bool:
    return all((folder() / name).is_file() for name in FILES.values())


def path(split: str) -> Path:
    """A split's file. Reading never starts a download."""
    if split not in FILES:
        raise CoffeeError(f'E-MaSaC has no split "{split}"; use emasac:train, emasac:val or emasac:test.')
    file = folder() / FILES[split]
    if not file.is_file():
        raise CoffeeError(f"E-MaSaC is not on this machine; run `coffee fetch`, or put {file.name} in {folder()}.")
    return file


def fetch(progress: Progress = silent) -> Path:
    """Download the files that are missing or altered, check their hashes, and return their folder."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    for done, (split, name) in enumerate(FILES.items()):
        progress("Downloading E-MaSaC", done, len(FILES))
        try:
            pooch.retrieve(URL + name, f"sha256:{SHA256[split]}", fname=name, path=folder())
        except OSError as error:
            raise _by_hand(f"{name} could not be downloaded and saved") from error
        except ValueError as error:
            raise _by_hand(f"The download of {name} does not have the published hash") from error
    progress("Downloading E-MaSaC", len(FILES), len(FILES))
    return folder()


def _by_hand(cause: str) -> CoffeeError:
    return CoffeeError(f"{cause}; get {', '.join(FILES.values())} from {URL} and put them in {folder()}.")
