"""How long jobs say where they are."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much is done, and the total."""

Item = TypeVar("Item")


def silent(task: str, done: int, total: int) -> None:
    """Report nothing."""


def in_parts(items: Sequence[Item], size: int, task: str, progress: Progress) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), size):
        progress(task, start, len(items))
        yield items[start : start + size]
    progress(task, len(items), len(items))
