"""One utterance on its way through the five steps and the fusion, in plain words."""

import json
from dataclasses import asdict, replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from analysis.palette import LANGUAGE_NAMES
from analysis.readable import turn_name
from coffee.cache import Results
from coffee.corpus import Turn
from coffee.knowledge.reading import Reading
from coffee.knowledge.relations import RELATIONS, Inference
from coffee.language.tokens import Token
from coffee.names import BUNDLED, LEXICON, downloads
from coffee.progress import Progress
from coffee.table import probabilities, relations_of

if TYPE_CHECKING:
    from coffee.knowledge.pipeline import KnowledgePipeline
    from coffee.predictor import Model

STEPS = ("1 Language", "2 Devanagari", "3 Cleaning", "4 English", "5 Topic asked")


class Source(NamedTuple):
    """A knowledge model and a translator. As text it holds names that the user may have typed, unescaped."""

    knowledge: str
    translator: str

    def __str__(self) -> str:
        bundled = "the bundled model, a small generator trained on ATOMIC (not AI2's COMET)"
        model = bundled if self.knowledge == BUNDLED else f"the checkpoint {self.knowledge}"
        return f"{model}, with English from {translator_name(self.translator)}"


def example_of(table: pd.DataFrame) -> int:
    """The utterance to open on: short, with context, both languages, and inferences that are not the commonest."""
    first = table.head(500)
    best = [first[relation].map(lambda found: "".join(found[:1])) for relation in relations_of(first)]
    merits = [
        first["topics"].str.len().between(2, 4),
        first["words"].str.len().between(6, 10),
        first["languages"].map({"hi", "en"}.issubset),
        first["turn"] > 1,
        first["glosses"].map(lambda glosses: all(glosses[:-1])),  # The last token is mostly punctuation.
        first["coffee"] != "neutral",
        first["coffee"] == first["gold"],
        probabilities(first, "coffee").max(axis=1),  # Less than a whole point, so it settles ties.
        *(~answers.isin(answers.mode()) for answers in best),
    ]
    return int(first.index[int(np.argmax(np.sum(merits, axis=0)))])


def read_all(model: "Model", turn: Turn) -> Reading:
    """The five steps, with all nine relations."""
    reading = model.read([turn])[0]
    return replace(reading, inferences=model.pipeline.infer([" ".join(reading.topics)])[0])


def turn_at(results: Results, at: int) -> Turn:
    return next(islice(results.corpus.turns(), at, None))


def store_reading(results: Results, at: int) -> None:
    """Keep `read_all` of a row of the table, so that it shows before the model has loaded."""
    reading = read_all(results.load_model(), turn_at(results, at))
    results.put(f"reading-{at}", np.array([json.dumps(asdict(reading))]))


def stored_reading(results: Results, at: int) -> Reading | None:
    stored = results.get(f"reading-{at}")
    if stored is None:
        return None
    fields = json.loads(stored[0])
    inferences = {name: [Inference(**one) for one in found] for name, found in fields["inferences"].items()}
    tokens = tuple(Token(**token) for token in fields["tokens"])
    return Reading(fields["text"], tokens, tuple(fields["topics"]), inferences)


def word_steps(reading: Reading) -> pd.DataFrame:
    """A row a token: the `word` as typed, and what each of `STEPS` made of it."""
    asked = [token.topic if token.topic in reading.topics else "" for token in reading.tokens]
    rows = [
        (t.text, LANGUAGE_NAMES[t.language], t.devanagari or "", _cleaning(t), t.english or "", topic)
        for t, topic in zip(reading.tokens, asked, strict=True)
    ]
    return pd.DataFrame(rows, columns=["word", *STEPS])


def inference_table(reading: Reading) -> pd.DataFrame:
    """A row an inference, best first within each relation."""
    rows = [
        (relation, RELATIONS[relation], one.text, one.probability, one.lift, one.generic)
        for relation, found in reading.inferences.items()
        for one in found
    ]
    return pd.DataFrame(rows, columns=["relation", "meaning", "inference", "probability", "lift", "generic"])


def translator_name(translator: str) -> str:
    return "the bundled lexicon" if translator == LEXICON else f"the translator {translator}"


def needed_download(source: Source) -> str:
    """Its size in words, or nothing if all is on this computer. Only then is the hub not asked."""
    from coffee.hub import download_size, is_local

    sizes = [download_size(name) for name in downloads(*source) if not is_local(name)]
    if not sizes:
        return ""
    # Some mirrors list files without their sizes.
    return f"{sum(sizes) / 1e6:,.0f} MB" if all(sizes) else "a size that the hub does not state"


def load_source(source: Source, progress: Progress) -> "KnowledgePipeline":
    progress("Loading the source", 0, 0)
    from coffee.knowledge.pipeline import KnowledgePipeline

    return KnowledgePipeline(*source, progress)


def lambda_sentence(lambda_k: float, lambda_v: float, has_topics: bool) -> str:
    if not has_topics:
        return "With no topics there is no commonsense to mix in, so λ is zero for this turn."
    return (
        f"Commonsense makes up {_share(lambda_k)} of this turn's key, which decides how much attention it draws, "
        f"and {_share(lambda_v)} of its value, which is what it passes on. The rest is the dialogue itself."
    )


def gate_sentence(gate: float) -> str:
    return f"On average the gate lets {_share(gate)} of what attention gathered join the turn's own vector."


def attention_sentence(attention: list[float]) -> str:
    if len(attention) == 1:
        return "Nothing comes before this turn, so all attention rests on it."
    back = int(np.argmax(attention))
    where = turn_name(back)
    if attention[back] - min(attention) < 0.05:
        return f"Attention is spread almost evenly over this turn and the {len(attention) - 1} before it."
    return f"Of the {len(attention)} turns in reach, {where} draws the most attention ({_share(attention[back])})."


def attended_turns(table: pd.DataFrame, at: int) -> pd.DataFrame:
    """The turns within reach of row `at`, in spoken order, with the `weight` that it gives each."""
    weights = table["attention"].iloc[at][::-1]
    return table.iloc[at + 1 - len(weights) : at + 1].assign(weight=weights)


def _cleaning(token: Token) -> str:
    if token.topic:
        return "kept"
    if token.stop:
        return "stop word"
    return {"name": "name", "other": "symbol"}.get(token.language, "not known")


def _share(value: float) -> str:
    return "under 1%" if value < 0.01 else "over 99%" if value > 0.99 else f"{value:.0%}"
