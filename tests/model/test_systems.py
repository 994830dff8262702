"""What sets each of the paper's comparison systems apart."""

import numpy as np
import pytest
import torch

from coffee.encoder import TextEncoder
from coffee.model import dialogxl, ket
from coffee.model.backbones import ContextEncoder, backbone_text, turn_texts
from coffee.model.compm import SpeakerMemory
from coffee.model.config import ModelConfig
from coffee.model.context import Layout, along
from coffee.model.cosmic import RELATIONS, Cosmic
from coffee.model.fusion import DotProductAttention
from coffee.model.inputs import commonsense_for, pipeline_for
from coffee.model.network import Network
from coffee.names import SENTENCE_ENCODER
from coffee.training import concepts


def depends_on(output, given):
    """The rows of `given` that change `output`."""
    (gradient,) = torch.autograd.grad((output * torch.randn_like(output)).sum(), given, retain_graph=True)
    return gradient.flatten(1).any(1).nonzero()[:, 0].tolist()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_groups_run_side_by_side_as_they_would_alone():
    gru, rows, groups = torch.nn.GRU(3, 2), torch.randn(7, 3), [[5], [0, 2, 6], [1, 3, 4]]
    for group in groups:
        torch.testing.assert_close(along(gru, rows, groups)[group], gru(rows[group])[0])


def test_context_in_the_input_is_earlier_turns_of_the_same_dialogue(model):
    speakers = [list("BABCABA"), ["Z", "B"]]
    readings = model.pipeline.read([str(number) for number in range(9)])
    history, compm = (turn_texts(speakers, readings, ModelConfig(architecture=a)) for a in ("history", "compm"))
    assert history[6] == ("a: 1", "b: 2", "c: 3", "a: 4", "b: 5", "a: 6")
    assert compm[6] == ("s1: 0", "s2: 1", "s1: 2", "s3: 3", "s2: 4", "s1: 5", "s2: 6")
    assert (history[7], compm[8]) == (("z: 7",), ("s1: 7", "s2: 8"))


def test_a_long_context_loses_its_oldest_pieces_and_only_the_turn_is_pooled(tiny_backbone):
    encoder = ContextEncoder(tiny_backbone, 512).eval()
    [ids] = encoder.pieces([("first " * 100, *["then " * 100] * 6, "last one")])
    assert len(ids) == 512
    assert encoder.tokenizer.token_to_id("first") not in ids
    hidden = encoder.transformer(torch.tensor([ids])).last_hidden_state[0]
    torch.testing.assert_close(encoder([ids])[0], hidden[-3:].mean(0), atol=1e-5, rtol=0)


def test_compm_remembers_only_earlier_turns_of_the_same_speaker():
    given = torch.randn(7, 4, requires_grad=True)
    memory = SpeakerMemory(4, 6, 0.0).memory(given, Layout.of([list("ABABA"), list("AB")]))
    assert [depends_on(memory[row], given) for row in (2, 3, 4)] == [[0], [1], [0, 2]]
    assert not memory[[0, 1, 5, 6]].any()


def test_dialogxl_splits_twelve_heads_among_four_masks():
    speakers = [0, 1, 0, 1, 1, 0, 1, 0]  # One piece a turn. The first belongs to another dialogue.
    pieces = torch.tensor([[turn, max(turn - 1, 0), speakers[turn], turn, turn] for turn in range(8)])
    masks = dialogxl.head_masks(pieces, pieces, 12)
    local, everything, same, others = [2, 3, 4, 5, 6, 7], [1, 2, 3, 4, 5, 6, 7], [2, 5, 7], [1, 3, 4, 6, 7]
    assert [head[7].nonzero()[:, 0].tolist() for head in masks] == [local] * 5 + [everything] * 5 + [same, others]
    assert not masks.triu(1).any()


def test_dialogxl_is_the_same_turn_by_turn_and_adds_nothing_to_a_first_turn(monkeypatch):
    monkeypatch.setattr(dialogxl, "MEMORY", 9)
    encoder = dialogxl.MemoryEncoder(SENTENCE_ENCODER).eval()
    pieces = encoder.pieces(["good morning", "what happened to you", "nothing", "tell me now", "no", "hello there"])
    layout = Layout.of([list("ABABA"), ["C"]])
    together = encoder.remembering(pieces, layout)
    monkeypatch.setattr(dialogxl, "_BLOCK", 1)
    torch.testing.assert_close(encoder.remembering(pieces, layout), together, atol=1e-4, rtol=0)
    gaps = (together - TextEncoder(SENTENCE_ENCODER)(pieces)).abs().amax(1)
    assert (gaps < 1e-4).tolist() == [True, False, False, False, False, True]


def test_cosmic_sees_later_turns_but_no_other_dialogue():
    turns, states = torch.randn(5, 4, requires_grad=True), torch.randn(5, 3 * len(RELATIONS), requires_grad=True)
    cosmic = Cosmic(4, 3, 8, 0.0)
    vectors = cosmic(turns, states, Layout.of([list("AB"), list("ABA")]))
    assert depends_on(vectors[2], turns) == depends_on(vectors[2], states) == [2, 3, 4]
    torch.testing.assert_close(vectors[:2], cosmic(turns[:2], states[:2], Layout.of([list("AB")])))


@pytest.mark.parametrize(
    ("speakers", "felt"), [([0, 0], ["xIntent", "xEffect", "xReact"]), ([0, 1], ["oEffect", "oReact"])]
)
def test_in_cosmic_a_turn_changes_its_speaker_and_its_listeners_by_different_relations(speakers, felt):
    reader, commonsense = Cosmic(4, 3, 8, 0.0).forwards, torch.randn(2, len(RELATIONS), 8, requires_grad=True)
    reader.emotion.weight_hh.data.zero_()  # The emotion state forgets, so only the speakers' states carry over.
    reader.emotion.bias_ih.data[450:900] = -1e4
    second = reader(torch.randn(2, 8), commonsense, torch.tensor(speakers), [[0, 1]])[1]
    (gradient,) = torch.autograd.grad(second.sum(), commonsense)
    assert [relation for relation, row in zip(RELATIONS, gradient[0], strict=True) if row.any()] == felt


def test_ket_mixes_neighbours_by_relatedness_and_affect(model):
    graph = {"fire": [("smoke", 1.0), ("danger", 0.5)]}
    vocabulary = concepts.vocabulary_of(["fire yaar", "yaar once"], graph)
    assert vocabulary == ("danger", "fire", "smoke", "yaar")
    network = ket.Ket(vocabulary, 0.0)
    concepts.furnish(network, vocabulary, graph, {"danger": 0.9}, model.pipeline.encoder)
    network.balance.data.fill_(np.log(3))  # λ = 0.75
    context, ids = torch.randn(1, ket.WORD_WIDTH), [network.numbers[w] for w in ("fire", "yaar", "smoke", "danger")]
    found = network.concepts(torch.tensor([ids[:2]]), context)[0].detach().numpy()

    vectors, c = network.vectors.weight[ids[2:]].detach().numpy(), context[0].numpy()
    cosines = vectors @ c / np.linalg.norm(vectors, axis=1) / np.linalg.norm(c)
    shares = np.exp(0.75 * np.array([1, 0.5]) * np.abs(cosines) + 0.25 * np.array([0.5, 0.9]))
    np.testing.assert_allclose(found[0], shares / shares.sum() @ vectors, atol=1e-4)
    assert not found[1].any()


def test_ket_reads_six_earlier_turns_and_thirty_words_of_each():
    network = ket.Ket(("a", "b"), 0.0).eval()
    base = ("a",) * 7 + ("a " * 30,)
    changed = [base, ("b", *base[1:]), (*base[:-1], base[-1] + "b"), ("a", "b", *base[2:])]
    vectors = network.encode(changed)
    assert [torch.allclose(vectors[0], other, atol=1e-5) for other in vectors[1:]] == [True, True, False]


def test_ket_takes_nothing_from_padding():
    network = ket.Ket(("a", "b"), 0.0).eval()
    before = network.encode([("b", "a b")])
    network.positions.data[:, 3:] += torch.randn(ket.WORDS - 2, network.width)
    torch.testing.assert_close(network.encode([("b", "a b")]), before)


def test_ket_files_are_read_as_published(tmp_path):
    (tmp_path / "edges.tsv").write_text("IsA\tnull\tword\t1\nCauses\tnull\tbug\t4\n")
    assert concepts.read_conceptnet(tmp_path / "edges.tsv") == {"null": [("bug", 1.0), ("word", 0.25)]}
    (tmp_path / "vad.txt").write_text(
        "Word\tValence\tArousal\tDominance\nflat\t.5\t0\t0\nmid\t.5\t.5\t0\nwar\t.2\t.8\t1\n"
    )
    assert concepts.read_affect(tmp_path / "vad.txt") == pytest.approx({"flat": 0, "mid": 0.5, "war": 1})
    default = concepts.read_affect(None)
    assert default["horrible"] > default["okay"]


@pytest.mark.parametrize(("without", "text", "topics"), [("hi", "exam", ("exam",)), ("en", "darr", ("fear",))])
def test_a_language_left_out_reaches_neither_backbone_nor_knowledge(without, text, topics):
    config = ModelConfig(without=without, text_form="text")
    [reading] = pipeline_for(config).read(["exam darr"], given=[{0: "en", 5: "hi"}])
    assert (backbone_text(reading, config), reading.topics) == (text, topics)


def test_dot_product_attention_is_its_formula():
    layer, (D_c, D_cs) = DotProductAttention(4, 8), torch.randn(2, 3, 4)
    Q, K, V = (w(x).detach().numpy() for w, x in ((layer.W_Q, D_c), (layer.W_K, D_cs), (layer.W_V, D_cs)))
    weights = np.tril(np.exp(Q @ K.T / 2))
    expected = D_c.numpy() + weights / weights.sum(1, keepdims=True) @ V
    np.testing.assert_allclose(layer(D_c, D_cs, torch.arange(3)).detach(), expected, atol=1e-6)


def test_a_head_named_after_a_relation_gets_that_relation_alone():
    config, inferences = ModelConfig(heads=("plain", "coffee", "xNeed", "oReact")), torch.tensor([[1.0, 2, 3]])
    found = {head: commonsense_for(head, torch.zeros(1, 1), inferences, config).tolist() for head in config.heads}
    assert found == {"plain": [[0, 0]], "coffee": [[1, 2]], "xNeed": [[3, 3]], "oReact": [[2, 2]]}


def test_the_control_heads_get_topics_or_other_turns_inferences():
    topics, inferences = torch.randn(50, 1), torch.arange(100.0).view(50, 2)
    shuffled = commonsense_for("shuffled", topics, inferences, ModelConfig())
    assert sorted(shuffled.tolist()) == inferences.tolist()
    assert (shuffled == inferences).all(1).sum() < 5
    assert commonsense_for("topics-only", topics, inferences, ModelConfig()).equal(torch.cat([topics, topics], 1))


def test_only_leading_heads_shape_the_backbone():
    config = ModelConfig(labels=("a", "b"), heads=("plain", "coffee", "concat", "dpa"), leading=("coffee",), width=4)
    turns, commonsense = torch.randn(2, 3, requires_grad=True), dict.fromkeys(config.heads, torch.randn(2, 10))
    answers = Network(config, 3, 5)(turns, torch.randn(2, 5), commonsense, Layout.of([["A", "B"]]))
    for head, answer in answers.items():
        (gradient,) = torch.autograd.grad(answer.logits.sum(), turns, allow_unused=True, retain_graph=True)
        assert (gradient is not None) == (head == "coffee")
