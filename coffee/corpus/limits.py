"""Sizes beyond which a file is refused, well above real use."""

from io import BufferedIOBase
from typing import IO

from coffee.errors import CoffeeError

MAX_BYTES = 50 * 1024 * 1024
MAX_TURNS = 200_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise CoffeeError(f"The file holds more than {MAX_BYTES // 2**20} MB, unpacked; split it into smaller files.")


def check_turns(count: int) -> None:
    if count > MAX_TURNS:
        raise CoffeeError(f"The file holds more than {MAX_TURNS:,} turns; split it into smaller files.")


def take(stream: IO[bytes] | BufferedIOBase) -> bytes:
    """The whole stream, giving up as soon as it passes the limit."""
    data = stream.read(MAX_BYTES + 1)
    check_size(len(data))
    return data
