import subprocess
import sys
import threading

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from analysis.llm import local
from analysis.llm.asking import ask, plan
from analysis.llm.local import LocalModel
from analysis.llm.prompt import Prompt
from analysis.llm.results import titles
from coffee import devices, hub
from coffee.errors import CoffeeError
from tests.tables import table_of

WORDS = ["unknown", "user", "assistant", "haan", "nahi", "joy", "fear", "anger", "<end>"]
TABLE = table_of(["haan nahi", "nahi", "nahi haan haan"], speaker="")


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.setattr(local, "MAX_NEW_TOKENS", 4)
    monkeypatch.setattr(devices, "best_dtype", lambda device: torch.float32)
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "unknown"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    template = "user {{ messages[0].content }}{% if add_generation_prompt %} assistant{% endif %}"
    template += "{% if enable_thinking is not false %} unknown{% endif %}"
    PreTrainedTokenizerFast(tokenizer_object=words, chat_template=template, eos_token="<end>").save_pretrained(
        tmp_path / "tiny"
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=9, max_position_embeddings=32, initializer_range=1.0, eos_token_id=None, **sizes)
    model = LlamaForCausalLM(config).eval()
    model.generation_config.update(repetition_penalty=5.0, no_repeat_ngram_size=1, num_beams=3)
    model.save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny", model


def planned(name, table=TABLE):
    return plan(table, table, "corpus", LocalModel(str(name)), Prompt("<Conv>", context=0))


def test_replies_are_the_greedy_continuation_of_the_chat_template(tiny):
    folder, model = tiny
    run = ask(planned(folder))
    for text, answer in zip(TABLE["text"], run.answers, strict=True):
        ids = [WORDS.index(word) for word in f"user {text} assistant".split()]
        for _ in range(4):
            ids.append(int(model(torch.tensor([ids])).logits[0, -1].argmax()))
        assert answer.reply == " ".join(WORDS[n] for n in ids[-4:] if WORDS[n] != "<end>")
    assert titles([run])[run.column] == f"{folder} (local, edited prompt)"
    assert planned(folder).requests == 0


def test_no_compiled_kernel_is_fetched(tiny, monkeypatch):
    wanted = []
    monkeypatch.setattr(LlamaForCausalLM, "set_use_kernels", lambda self, use, *_: wanted.append(use))
    ask(planned(tiny[0]))
    assert wanted == [False]


def test_a_reply_cut_by_cancelling_is_not_kept(tiny, monkeypatch):
    monkeypatch.setattr(local, "_BATCH", 1)
    cancel = threading.Event()
    run = ask(planned(tiny[0]), lambda task, done, total: done and cancel.set(), cancel)
    assert (len(run.answers), planned(tiny[0]).cached) == (1, 1)


def test_too_long_a_dialogue_is_refused(tiny):
    with pytest.raises(CoffeeError, match="fewer context turns"):
        ask(planned(tiny[0], table_of(["haan " * 30])))


@pytest.mark.parametrize("missing", ["chat_template.jinja", "model.safetensors"])
def test_a_folder_that_holds_no_chat_model_is_refused(tiny, missing):
    (tiny[0] / missing).unlink()
    with pytest.raises(CoffeeError, match="not a chat model"):
        ask(planned(tiny[0]))


def test_the_plan_states_the_download_first(tiny, monkeypatch):
    assert planned(tiny[0]).summary().endswith("The dialogues stay on this machine.")
    monkeypatch.setattr(hub, "download_size", lambda name: 3_422_000_000)
    assert planned("some/model").summary().endswith("The model is downloaded first: 3.4 GB.")


def test_importing_loads_no_heavy_library():
    code = (
        "import sys, analysis.llm.asking, analysis.llm.results;"
        "print(sorted({'torch', 'transformers', 'openai'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
