"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A file to write, which only its owner can read, and which then takes the place of `path`."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file)  # Or a power cut could leave an empty file where the old one was.
        draft.replace(path)
