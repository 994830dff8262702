"""A bounded cache for functions that work on batches."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from threading import Lock
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """Calls `compute` once on the distinct keys that it has not seen lately. Safe to share between threads."""

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], size: int = 20_000) -> None:
        self._compute = compute
        self._size = size
        self._values: OrderedDict[Key, Value] = OrderedDict()
        self._lock = Lock()

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        with self._lock:
            found = {key: self._values[key] for key in keys if key in self._values}
        if missing := [key for key in dict.fromkeys(keys) if key not in found]:
            found.update(zip(missing, self._compute(missing), strict=True))
        with self._lock:
            for key, value in found.items():
                self._values[key] = value
                self._values.move_to_end(key)
            while len(self._values) > self._size:
                self._values.popitem(last=False)
        return [found[key] for key in keys]
