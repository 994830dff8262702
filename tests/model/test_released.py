"""Models that an earlier release trained open, and answer as they did then."""

import shutil
from pathlib import Path

import pytest
import torch

from coffee.predictor import Model


def test_a_model_of_format_version_1(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "released" / "version-1.zip", tmp_path)
    turns = Model(tmp_path, dtype=torch.float32).predict(
        [("A", "the tea is on fire"), ("B", "well"), ("A", "help is time")]
    )
    assert [turn.plain.probabilities["panic"] for turn in turns] == pytest.approx([0.1083, 0.0038, 0.0836], abs=1e-3)
