import json

import pytest
import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

from coffee.errors import CoffeeError
from coffee.seq2seq import load_seq2seq


def test_a_half_precision_marian_loads_in_full_and_asks_for_no_package_or_kernel(tmp_path, recwarn, monkeypatch):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["fear"]), model_prefix=tmp_path / "p", model_type="word", vocab_size=4, minloglevel=2
    )
    (tmp_path / "vocab.json").write_text('{"</s>": 0, "<unk>": 1, "<pad>": 2}')
    MarianTokenizer(*[str(tmp_path / "p.model")] * 2, str(tmp_path / "vocab.json")).save_pretrained(tmp_path / "tiny")
    sizes = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}
    config = MarianConfig(vocab_size=3, pad_token_id=2, decoder_start_token_id=2, **sizes)
    MarianMTModel(config).half().save_pretrained(tmp_path / "tiny")
    recwarn.clear()
    wanted = []
    monkeypatch.setattr(MarianMTModel, "set_use_kernels", lambda self, use, *_: wanted.append(use))
    _, model = load_seq2seq(str(tmp_path / "tiny"))
    assert (model.dtype, wanted) == (torch.float32, [False])
    assert not [warning for warning in recwarn if "sacremoses" in str(warning.message)]


def test_a_checkpoint_with_code_of_its_own_is_refused_without_a_question(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("builtins.input", lambda question: asked.append(question) or "no")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    with pytest.raises(CoffeeError, match="not a text-to-text checkpoint"):
        load_seq2seq(str(tmp_path))
    assert asked == []
