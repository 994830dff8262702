import sys
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from coffee import read_text
from coffee.cache import Results


@pytest.fixture
def results():
    predicted = SimpleNamespace(table=pa.table({"text": ["haan"]}), vectors={"fused": np.ones((1, 64))})
    found = Results(read_text("haan"), lambda: SimpleNamespace(predict_corpus=lambda corpus, progress: predicted))
    found.table()
    return found


@pytest.mark.parametrize("kept", [0, 20, -20])
def test_files_that_were_cut_short_are_computed_again(results, kept):
    whole = {path: path.read_bytes() for path in results.folder.iterdir()}
    for path, data in whole.items():
        path.write_bytes(data[:kept])
    assert results.vectors("fused").sum() == 64
    assert results.table()["text"].tolist() == ["haan"]
    assert {path: path.read_bytes() for path in results.folder.iterdir()} == whole


def test_windows_maps_no_file_since_it_could_not_be_deleted(results, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        vectors = results.vectors("fused")
    assert type(vectors) is np.ndarray
