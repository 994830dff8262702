import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch

import coffee
from coffee.devices import best_dtype
from coffee.paths import SHIPPED_MODEL
from coffee.predictor import Model
from coffee.table import probabilities

LINES = "A: aag lag gayi [fear]\nB: maza aa gaya [joy]\n\n" * 40
# Each process reports its own last weights, which agree only if gradients were shared.
TRAIN = """
import json, sys, pathlib, coffee
from coffee.model.config import ModelConfig
from coffee.training import loop, train
from coffee.training.recipes import Recipe

finish = loop.Run.finish
def reporting(run, *arguments):
    found = finish(run, *arguments)
    facts = [run.step, [weight.double().abs().sum().item() for weight in run.learner.trained().values()]]
    pathlib.Path(f"process{run.team.process_index}.json").write_text(json.dumps(facts))
    return found
loop.Run.finish = reporting
corpus = coffee.read("lines.txt")
recipe = Recipe(model=ModelConfig(backbone=sys.argv[1], width=16), epochs=1, batch=8)
train.train([corpus], corpus, pathlib.Path("model"), recipe)
"""
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


def test_two_processes_share_the_work_and_end_with_one_model(tiny_backbone, tmp_path):
    (tmp_path / "lines.txt").write_text(LINES)
    (tmp_path / "train.py").write_text(TRAIN)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    env = os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"}
    subprocess.run(
        [sys.executable, "-m", *launch, "train.py", tiny_backbone], cwd=tmp_path, env=env, check=True, timeout=300
    )

    first, second = (json.loads((tmp_path / f"process{number}.json").read_text()) for number in (0, 1))
    assert first[0] == 80 / 8 / 2
    assert first == second
    assert json.loads((tmp_path / "model" / "model.json").read_text())["training"]["processes"] == 2


@pytest.mark.parametrize(
    ("features", "dtype"), [({"avx512_bf16": True}, torch.bfloat16), ({"avx2": True}, torch.float32)]
)
def test_bf16_is_used_only_where_the_processor_has_it(monkeypatch, features, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert best_dtype(torch.device("cpu")) == dtype


@needs_gpu
def test_the_gpu_predicts_what_the_cpu_does(model, monkeypatch):
    assert model.backbone.transformer.device.type == "cuda"
    monkeypatch.setattr("coffee.predictor.best_device", lambda: torch.device("cpu"))
    tables = [m.table(coffee.read("demo")) for m in (model, Model(SHIPPED_MODEL, dtype=torch.float32))]
    np.testing.assert_allclose(*(probabilities(table, "coffee") for table in tables), atol=0.03)


@needs_gpu
def test_training_takes_the_gpu_by_itself(tiny_backbone, tmp_path):
    (tmp_path / "lines.txt").write_text(LINES)
    subprocess.run([sys.executable, "-c", TRAIN, tiny_backbone], cwd=tmp_path, check=True, timeout=300)
    assert json.loads((tmp_path / "model" / "model.json").read_text())["training"]["device"] == "cuda"
