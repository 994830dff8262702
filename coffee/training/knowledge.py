"""Trains and scores the bundled knowledge model on ATOMIC."""

import gzip
import json
import random
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from coffee.beam import END
from coffee.devices import best_dtype
from coffee.knowledge.generator import MAX_TAIL, BundledSource, Generator
from coffee.knowledge.relations import RELATIONS, KnowledgeSource
from coffee.knowledge.sentences import SentenceEncoder
from coffee.language.english import english_topic
from coffee.progress import Progress
from coffee.training.supervised import minimise

SYMBOLS = 3500
INFINITIVE_RELATIONS = ("xWant", "oWant", "xIntent", "xNeed")


def topic_bag(event: str) -> list[str]:
    """An ATOMIC event as the pipeline would hand it over: its topics alone."""
    words = re.findall(r"[a-z']+", re.sub(r"person ?[xyz]('s)?\b", " ", event.lower()))
    return [topic for word in words if (topic := english_topic(word))]


def read_atomic(path: Path) -> pd.DataFrame:
    """One row a triple, with each tail in one spelling so that its probability is not split between several."""
    triples = pd.read_csv(path, keep_default_na=False).melt("event", list(RELATIONS), "relation", "tail")
    triples = triples.assign(tail=triples["tail"].map(json.loads)).explode("tail").dropna()
    tail = triples["tail"].astype(str).str.lower().str.replace(r"\b(?:person ?)?([xy])\b", r"person\1", regex=True)
    tail = (
        tail.str.replace(r"^personx ", "", regex=True).str.replace(r"[.!,]", " ", regex=True).str.split().str.join(" ")
    )
    verbs = tail.str.extract(r"^to (\w+)")[0].value_counts()
    first = tail.str.extract(r"^(\w+)")[0]
    bare_verb = first.map(verbs).fillna(0) > first.map(first.value_counts()) / 2
    tail = tail.mask(bare_verb & triples["relation"].isin(INFINITIVE_RELATIONS), "to " + tail)
    return triples.assign(tail=tail)[tail.str.fullmatch("[a-z ]+") & (tail != "none")]


def train_knowledge(triples: pd.DataFrame, progress: Progress) -> BundledSource:
    torch.manual_seed(0)
    encoder = SentenceEncoder()
    tails = [ids[1:-1] for ids in encoder.pieces(triples["tail"].tolist())]
    counts = Counter(piece for tail in tails if len(tail) <= MAX_TAIL for piece in tail)
    piece_ids = [END] + [piece for piece, _ in counts.most_common(SYMBOLS - 1)]
    symbol = {piece: number for number, piece in enumerate(piece_ids)}
    kept = [len(tail) <= MAX_TAIL and all(piece in symbol for piece in tail) for tail in tails]
    rows = [torch.tensor([symbol[piece] for piece in tail] + [END]) for tail, ok in zip(tails, kept, strict=True) if ok]
    targets = pad_sequence(rows, batch_first=True, padding_value=END)
    codes, events = pd.factorize(triples["event"][kept])
    event_of = torch.tensor(codes)
    relation_of = torch.tensor([list(RELATIONS).index(relation) for relation in triples["relation"][kept]])

    # An event is shown whole, as its topics, as its topics in any order (Hindi puts the verb last), or not at all.
    shuffler = random.Random(0)
    bags = [topic_bag(event) for event in events]
    forms = list(events), [" ".join(bag) for bag in bags], [" ".join(shuffler.sample(bag, len(bag))) for bag in bags]
    encoded = [encoder.vectors(texts) for texts in forms]
    vectors = torch.stack([*encoded, torch.zeros_like(encoded[0])])
    shares = torch.tensor([0.45, 0.25, 0.25, 0.05])

    generator = Generator(torch.tensor(piece_ids), encoder.width)
    # The encoder may be on a GPU, and the generator learns on the CPU.
    generator.symbol.weight.data = encoder.transformer.get_input_embeddings().weight.cpu()[generator.piece_ids]

    def loss(batch: Tensor) -> Tensor:
        form = shares.multinomial(len(batch), replacement=True)
        with torch.autocast("cpu", enabled=best_dtype(vectors.device) == torch.bfloat16):
            queries = generator.query(vectors[form, event_of[batch]], relation_of[batch])
            return -generator.log_probability(queries, targets[batch]).mean()

    minimise(generator, loss, examples=len(targets), epochs=8, batch=256, rate=2e-3, progress=progress)
    return BundledSource(encoder, generator)


def _comparable(tail: str) -> str:
    return " ".join(re.sub("[^a-z ]", "", tail.lower()).split()).removeprefix("to ")


def read_queries(path: Path) -> pd.DataFrame:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return pd.DataFrame(map(json.loads, lines))


def score_knowledge(source: KnowledgeSource, queries: pd.DataFrame) -> dict[str, float]:
    """How often the first answer is a gold tail, for queries with `head`, `relation` and `tails`."""
    scores: dict[str, float] = {"queries": len(queries)}
    for form, rewrite in ("event", str), ("topics", lambda head: " ".join(topic_bag(head))):
        right, distinct = 0, 0
        for relation, group in queries.groupby("relation"):
            answers = source.infer([rewrite(head) for head in group["head"]], [str(relation)])
            firsts = [_comparable(answer[str(relation)][0].text) for answer in answers]
            right += sum(first in map(_comparable, gold) for first, gold in zip(firsts, group["tails"], strict=True))
            distinct += len(set(firsts))
        scores |= {f"{form}_first_is_gold": right / len(queries), f"{form}_distinct_firsts": distinct}
    return scores
