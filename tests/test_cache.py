import sys
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from coffee import read_text
from coffee.cache import Results
from coffee.model.card import CARD, WEIGHTS
from coffee.paths import SHIPPED_MODEL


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


def test_a_model_gets_results_of_its_own_if_its_card_or_weights_differ(tmp_path):
    def key(name, card, weights):
        (folder := tmp_path / name).mkdir()
        (folder / CARD).write_bytes(card)
        (folder / WEIGHTS).write_bytes(weights)
        return Results(read_text("haan"), None, folder).key

    card = (SHIPPED_MODEL / CARD).read_bytes()
    first = key("first", card, b"1")
    assert key("copy", card, b"1") == first
    assert key("retrained", card, b"2") != first
    assert key("edited", card + b"\n", b"1") != first


def test_windows_maps_no_file_since_it_could_not_be_deleted(results, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        vectors = results.vectors("fused")
    assert type(vectors) is np.ndarray
