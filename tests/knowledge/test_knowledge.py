import math

import pytest
import sentencepiece
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import (
    BartConfig,
    BartForConditionalGeneration,
    BartTokenizer,
    MarianConfig,
    MarianMTModel,
    MarianTokenizer,
)

from coffee import CoffeeError
from coffee.knowledge.checkpoint import CheckpointSource
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.knowledge.relations import RELATIONS

SIZES = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
SIZES |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "dropout": 0.0, "init_std": 0.2}


def teach(model, tokenizer, pairs):
    inputs = tokenizer(list(pairs), text_target=list(pairs.values()), padding=True, return_tensors="pt")
    inputs["labels"][inputs["labels"] == tokenizer.pad_token_id] = -100
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(80):
        model(**inputs).loss.backward()
        optimiser.step()
        optimiser.zero_grad()


@pytest.fixture(scope="module")
def comet(tmp_path_factory):
    """A tiny BART that has learnt three answers in COMET's query format."""
    folder = tmp_path_factory.mktemp("comet")
    pairs = {
        "fear xWant [GEN]": " to hide",
        "fear oReact [GEN]": " none",
        "PersonX does something xWant [GEN]": " to rest",
    }
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [*pairs, *pairs.values()] * 2, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    pieces.save_model(str(folder))
    tokenizer = BartTokenizer.from_pretrained(folder)
    torch.manual_seed(0)
    model = BartForConditionalGeneration(BartConfig(vocab_size=len(tokenizer), **SIZES))
    teach(model, tokenizer, pairs)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marian")
    pairs = {"डर": "Dread.", "घर": "Abode."}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*pairs, *pairs.values()]),
        model_prefix=folder / "p",
        model_type="word",
        vocab_size=7,
        minloglevel=2,
    )
    (folder / "vocab.json").write_text(
        '{"</s>":0,"<unk>":1,"▁डर":2,"▁घर":3,"▁Dread.":4,"▁Abode.":5,"<pad>":6}', "utf-8"
    )
    tokenizer = MarianTokenizer(str(folder / "p.model"), str(folder / "p.model"), str(folder / "vocab.json"))
    torch.manual_seed(0)
    model = MarianMTModel(MarianConfig(vocab_size=7, pad_token_id=6, decoder_start_token_id=6, **SIZES))
    teach(model, tokenizer, pairs)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def test_all_nine_relations_best_first(model):
    reading = model.pipeline.read(["Mujhe darr lag raha hai"])[0]
    assert list(reading.inferences) == list(RELATIONS)
    for found in reading.inferences.values():
        chances = [inference.probability for inference in found]
        assert chances == sorted(chances, reverse=True)
        assert len({inference.text for inference in found}) == 5
        assert 0 < sum(chances) <= 1
        assert "none" not in [inference.text for inference in found]
    assert {"scared", "afraid"} & {i.text for i in reading.inferences["xReact"] if not i.generic}


def test_answers_vary_with_the_event_and_not_with_the_batch(model):
    events = ["wallet lose", "exam pass", "mother hospital", "hungry kitchen", "friend insult"]
    together = model.pipeline.source.infer(events, ["xWant"])
    assert len({answer["xWant"][0].text for answer in together}) >= 4
    alone = model.pipeline.source.infer(events[2:3], ["oReact", "xWant"])[0]["xWant"]
    assert [i.text for i in alone] == [i.text for i in together[2]["xWant"]]
    assert [i.lift for i in alone] == pytest.approx([i.lift for i in together[2]["xWant"]], rel=1e-3)


def test_tensors_are_made_on_the_generators_device_and_not_the_default_one(model):
    query = ["wallet lose", "exam pass"], ["xWant", "oReact"]
    expected = model.pipeline.source.infer(*query)
    with torch.device("meta"):
        assert model.pipeline.source.infer(*query) == expected


def test_beam_scores_are_the_generators_own_probabilities(model):
    generator = model.pipeline.source.generator
    query = generator.query(model.pipeline.encoder.vectors(["wallet lose"]), torch.tensor([0]))
    with torch.no_grad():
        tails, scores = generator.generate(query)
        torch.testing.assert_close(
            generator.log_probability(query.expand(5, -1), tails[0]), scores[0], atol=1e-4, rtol=0
        )


def test_checkpoints_replace_the_translator_and_the_source(comet, marian):
    assert KnowledgePipeline(translator=marian).read(["ghar mein darr nahi"])[0].topics == ("abode", "dread", "not")
    pipeline = KnowledgePipeline(comet)
    found = pipeline.read(["darr"], ["xWant", "oReact"])[0].inferences
    assert found["xWant"][0].text == "to hide"
    assert math.isclose(found["xWant"][0].probability, 1, abs_tol=0.1)
    assert not found["xWant"][0].generic
    assert "none" not in [inference.text for inference in found["oReact"]]


def test_an_encoder_is_no_comet(tiny_backbone):
    with pytest.raises(CoffeeError, match="not a text-to-text checkpoint"):
        CheckpointSource(tiny_backbone)
