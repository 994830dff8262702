import itertools
import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer, MPNetConfig, MPNetModel

from coffee.beam import END, beam_search
from coffee.encoder import MAX_PIECES, TextEncoder, pack
from coffee.hub import locate
from coffee.memo import Memo

TEXTS = ["train leave, now what?", "ok", "me very fear seem -ing is " * 4, "मज़ाक", "not not not"]


@pytest.fixture
def without_fused_attention(tiny_backbone, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    MPNetModel(MPNetConfig(**sizes, initializer_range=0.2)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_backbone).save_pretrained(tmp_path)
    return str(tmp_path)


@pytest.mark.parametrize("name", ["FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2", "MPNet"])
def test_packed_texts_get_the_vectors_that_transformers_gives_each_alone(name, without_fused_attention):
    name = without_fused_attention if name == "MPNet" else name
    tokenizer, reference = AutoTokenizer.from_pretrained(locate(name)), AutoModel.from_pretrained(locate(name))
    with torch.no_grad():
        expected = [reference(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in TEXTS]
    torch.testing.assert_close(TextEncoder(name).encode(TEXTS), torch.stack(expected), atol=1e-4, rtol=1e-3)


def test_long_text_is_cut_and_typed_marks_are_only_text(tiny_backbone):
    encoder = TextEncoder(tiny_backbone)
    assert encoder.too_long(["word " * 200, "word"]) == [True, False]
    assert len(encoder.pieces(["word " * 200])[0]) == MAX_PIECES
    assert encoder.mask_id not in encoder.pieces(["[MASK]"])[0]


@given(st.lists(st.integers(1, 20), min_size=1, max_size=30))
def test_packed_texts_never_overlap(lengths):
    cells = [(row, column + i) for n, (row, column) in zip(lengths, pack(lengths, 20), strict=True) for i in range(n)]
    assert len(set(cells)) == sum(lengths)
    assert max(column for _, column in cells) < 20


def test_beam_search_finds_what_listing_every_sequence_finds():
    torch.manual_seed(0)
    table = torch.randn(4, 4).log_softmax(-1)  # A Markov chain, on which three beams over three symbols lose little.

    def score(sequence):
        return sum(table[a, b].item() for a, b in itertools.pairwise([END, *sequence, END]))

    every = [s for length in (1, 2, 3) for s in itertools.product((1, 2, 3), repeat=length)]
    symbols, scores = beam_search(lambda last, states: (table[last], states), torch.zeros(1, 1), 3, 3)
    found = [tuple(s for s in beam if s != END) for beam in symbols[0].tolist()]
    assert found[0] == max(every, key=score)
    assert len(set(found)) == 3
    assert all(math.isclose(score(s), given, abs_tol=1e-5) for s, given in zip(found, scores[0].tolist(), strict=True))


def test_memo_computes_each_key_once_and_forgets_the_oldest():
    asked = []
    memo = Memo(lambda keys: asked.append(keys) or [key * 2 for key in keys], size=2)
    assert memo([1, 2, 1, 3]) == [2, 4, 2, 6]
    assert memo([3, 1]) == [6, 2]
    assert asked == [[1, 2, 3], [1]]
