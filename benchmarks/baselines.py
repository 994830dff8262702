"""What we are timed against, with the same backbone: the authors' recipe, and a careful deployment of it."""

import tempfile
import time
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from coffee import Corpus
from coffee.hub import locate


def with_context(corpus: Corpus) -> list[str]:
    """The authors' input: `Speaker: text` for five earlier turns and the target."""
    lines = [[f"{turn.speaker}: {turn.text}" for turn in dialogue.turns] for dialogue in corpus.dialogues]
    return [" ".join(said[max(end - 6, 0) : end]) for said in lines for end in range(1, len(said) + 1)]


def authors(backbone: str, texts: list[str], training: bool = False, device: str = "cpu") -> float:
    """Utterances a second, padded to 512 at batch 1 in fp32, before any COMET. Every utterance costs the same."""
    tokenizer, model = (
        AutoTokenizer.from_pretrained(locate(backbone)),
        AutoModel.from_pretrained(locate(backbone), use_kernels=False),
    )
    optimiser = torch.optim.AdamW(model.to(device).train(training).parameters(), 1e-5)
    times = []
    for text in texts:
        start = time.perf_counter()
        with torch.set_grad_enabled(training):
            output = model(
                **tokenizer(text, padding="max_length", max_length=512, truncation=True, return_tensors="pt").to(device)
            )
        if training:
            output.last_hidden_state.mean().backward()
            optimiser.step()
            optimiser.zero_grad()
        output.last_hidden_state[0, 0, 0].item()  # Waits for the device.
        times.append(time.perf_counter() - start)
    return (len(times) - 1) / sum(times[1:])


@torch.no_grad()
def batched_bf16(backbone: str, texts: list[str]) -> float:
    """Utterances a second on the authors' input, in length-sorted batches on a GPU, before any COMET."""
    tokenizer = AutoTokenizer.from_pretrained(locate(backbone))
    model = AutoModel.from_pretrained(locate(backbone), use_kernels=False, dtype=torch.bfloat16).cuda()
    model(**tokenizer(texts[:256], padding=True, truncation=True, return_tensors="pt").to("cuda"))
    start = time.perf_counter()
    rows = sorted(tokenizer(texts, truncation=True, max_length=512)["input_ids"], key=len)
    for first in range(0, len(rows), 256):
        batch = tokenizer.pad({"input_ids": rows[first : first + 256]}, return_tensors="pt")
        model(**batch.to("cuda")).last_hidden_state[:, 0].cpu()
    return len(texts) / (time.perf_counter() - start)


class _Pooled(torch.nn.Module):
    def __init__(self, backbone: str) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(locate(backbone), use_kernels=False, attn_implementation="eager")

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        bias = (1.0 - mask[:, None, None, :].float()) * -1e4
        return self.model(input_ids=ids, attention_mask=bias).last_hidden_state[:, 0]


def onnx_int8(backbone: str, texts: list[str]) -> float:
    """Utterances a second on the authors' input, in length-sorted batches, through ONNX Runtime with int8 weights."""
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    tokenizer = AutoTokenizer.from_pretrained(locate(backbone))
    example = tuple(tokenizer(["haan", "kya hua yaar"], padding=True, return_tensors="pt").values())
    with tempfile.TemporaryDirectory() as scratch:
        full, small = Path(scratch, "full.onnx"), Path(scratch, "int8.onnx")
        axes = {name: {0: "batch", 1: "length"} for name in ("ids", "mask")}
        torch.onnx.export(
            _Pooled(backbone).eval(), example, full, input_names=list(axes), dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(full, small)
        session = onnxruntime.InferenceSession(small)
    start = time.perf_counter()
    rows = sorted(tokenizer(texts, truncation=True, max_length=512)["input_ids"], key=len)
    for first in range(0, len(rows), 8):
        batch = tokenizer.pad({"input_ids": rows[first : first + 8]}, return_tensors="np")
        session.run(None, {"ids": batch["input_ids"], "mask": batch["attention_mask"]})
    return len(texts) / (time.perf_counter() - start)
