"""Times the model beside its baselines on a CUDA device, with cold caches: `python -m benchmarks.gpu`

COFFEE_DATA must hold E-MaSaC. Figures are utterances a second, but for the live turn.
"""

import json
import time

import numpy as np
import torch

import coffee
from benchmarks import baselines
from benchmarks.epoch import turns_a_second
from coffee.model.backbones import backbone_text

if __name__ == "__main__":
    model, train = coffee.load(), coffee.read("emasac:train")
    backbone, texts = model.config.backbone, baselines.with_context(train)
    model.table(coffee.read("demo"))  # Loads the kernels.

    start = time.perf_counter()
    model.table(train)
    figures = {"ours": len(texts) / (time.perf_counter() - start)}
    inputs, start = [backbone_text(r, model.config) for r in model.read(list(train.turns()))], time.perf_counter()
    model.backbone.encode(inputs)
    figures["ours, backbone alone"] = len(texts) / (time.perf_counter() - start)
    figures["authors"] = baselines.authors(backbone, texts[:100], device="cuda")
    figures["batched bf16"] = baselines.batched_bf16(backbone, texts)

    times = []
    for turn in list(coffee.read("emasac:val").turns())[:100]:
        start = time.perf_counter()
        model.predict([("Anu", "Result aa gaya!"), (turn.speaker, turn.text)])
        times.append(1000 * (time.perf_counter() - start))
    figures["live turn, ms at the 95th percentile"] = float(np.percentile(times, 95))

    for batch in 28, 512:
        figures[f"training, batch {batch}"] = turns_a_second(model, train.dialogues[: 2 * batch], batch)
    figures["training, authors"] = baselines.authors(backbone, texts[:30], training=True, device="cuda")
    print(json.dumps({"device": torch.cuda.get_device_name()} | {name: round(x, 1) for name, x in figures.items()}))
