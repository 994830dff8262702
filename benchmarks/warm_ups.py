"""BERT backbones that have learnt something else before the emotions. COFFEE_DATA must hold the data."""

import os
import random
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer, DataCollatorForLanguageModeling, get_scheduler

import coffee
from coffee.encoder import TextEncoder
from coffee.hub import locate
from coffee.model.backbones import backbone_text
from coffee.model.inputs import pipeline_for
from coffee.predictor import Model
from coffee.training.recipes import Recipe
from coffee.training.train import train
from coffee.training.word_language import read_hinglid

BATCH = 32
WarmUp = Callable[[Recipe], Any]
"""Gives the recipe's transformer with changed weights."""


def warmed(recipe: Recipe, warm_up: WarmUp, folder: Path) -> Recipe:
    """The recipe on the backbone in `folder`, which is made first if need be."""
    if not folder.exists():
        transformer = warm_up(recipe)
        AutoTokenizer.from_pretrained(locate(recipe.model.backbone)).save_pretrained(folder)
        transformer.save_pretrained(folder)
    return recipe.on(backbone=str(folder.resolve()))


def _data(name: str) -> Path:
    return Path(os.environ["COFFEE_DATA"], name)


def masked_words(recipe: Recipe) -> Any:
    """All weights learn to fill gaps in the training text and HingLID's tweets, for two epochs."""
    texts = [turn.text for name in ("emasac:train", "written") for turn in coffee.read(name).turns()]
    texts += [" ".join(words) for words, _ in read_hinglid(_data("hinglid/validation.txt.gz"))]
    inputs = [backbone_text(reading, recipe.model) for reading in pipeline_for(recipe.model).read(texts, ["xWant"])]
    tokenizer = AutoTokenizer.from_pretrained(locate(recipe.model.backbone))
    pieces = sorted(tokenizer(inputs, truncation=True, max_length=64)["input_ids"], key=len)
    batches = [pieces[start : start + BATCH] for start in range(0, len(pieces), BATCH)] * 2
    random.Random(recipe.seed).shuffle(batches)

    torch.manual_seed(recipe.seed)
    model = AutoModelForMaskedLM.from_pretrained(locate(recipe.model.backbone), attn_implementation="eager").train()
    optimiser = torch.optim.AdamW(model.parameters(), 2e-4, fused=True)
    pace = get_scheduler("linear", optimiser, len(batches) // 16, len(batches))
    for batch in map(DataCollatorForLanguageModeling(tokenizer), batches):
        ids, hidden = batch["input_ids"], batch["labels"] >= 0
        with torch.autocast("cpu", torch.bfloat16):
            states = model.bert(ids, attention_mask=ids != tokenizer.pad_token_id).last_hidden_state
            torch.nn.functional.cross_entropy(model.cls(states[hidden]), batch["labels"][hidden]).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        pace.step()
    return model.bert


def meld(recipe: Recipe) -> Any:
    """One epoch of the same recipe on MELD's English dialogues."""
    lessons, checks = coffee.read(_data("meld/train_sent_emo.csv.gz")), coffee.read(_data("meld/dev_sent_emo.csv"))
    with tempfile.TemporaryDirectory() as scratch:
        train([lessons], checks, folder := Path(scratch, "model"), replace(recipe, epochs=1).on(ngrams=False))
        return cast(TextEncoder, Model(folder, dtype=torch.float32).backbone).transformer
