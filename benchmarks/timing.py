"""A stopwatch, and a predicted corpus at the two sizes on which features and pages are timed."""

import json
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import coffee
from analysis.embeddings import fit_umap
from coffee.cache import SHIPPED, Results

Figures = dict[str, float]
SIZES = (1_580, 100_000)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def tiled(size: int, folder: Path) -> tuple[Path, Results]:
    """A file that repeats E-MaSaC's test dialogues up to this many utterances, and its results in `folder / "home"`.

    Predictions, vectors and the UMAP are repeated likewise. Gold labels are shuffled, so that no score is a test score.
    """
    source = _predicted()
    (stored,) = source.folder.glob("*.parquet")
    once = pq.read_table(stored)
    places = np.arange(size) % len(once)
    table = once.take(places)
    columns = {
        "dialogue": pa.array((np.cumsum(table["turn"].to_numpy() == 0) - 1).astype(str)),
        "gold": table["gold"].take(np.random.default_rng(0).permutation(size)),
    }
    for name, column in columns.items():
        table = table.set_column(table.column_names.index(name), name, column)

    names = {"speaker_list": "speakers", "text_list": "utterances", "gold_list": "emotions"}
    lists = [("speaker", "list"), ("text", "list"), ("gold", "list"), ("user.episode", "first")]
    dialogues = table.group_by("dialogue", use_threads=False).aggregate(lists)
    file = folder / "dialogues.json"
    file.write_text(json.dumps(dialogues.rename_columns(names | {"user.episode_first": "episode"}).to_pylist()))

    results = Results(coffee.read(file), coffee.load)
    results.folder = folder / "home" / "cache" / results.key
    for path in [*source.folder.glob("*.npy"), *(SHIPPED / source.key).glob("*.npy")]:
        if len(array := np.load(path)) == len(once):
            results.put(path.stem, array[places])
    pq.write_table(table, results.folder / stored.name, compression="zstd")
    return file, results


@cache
def _predicted() -> Results:
    """Kept in the ordinary cache, since making it is not what is timed."""
    results = Results(coffee.read("emasac:test"), coffee.load)
    results.table()
    fit_umap(results, "fine-tuned", 2)
    return results
