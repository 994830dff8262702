"""Character n-grams as bucket numbers, the same in every process and on every platform."""

from collections.abc import Iterable
from zlib import crc32


def bucket(feature: str, buckets: int) -> int:
    return crc32(feature.encode(errors="replace")) % buckets


def character_ngrams(word: str, sizes: Iterable[int]) -> list[str]:
    marked = f"<{word}>"
    return [marked[start : start + size] for size in sizes for start in range(len(marked) - size + 1)]
