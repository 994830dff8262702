"""Why this answer: what changes when words, turns, topics or inferences are taken away or replaced.

`turns` always ends in the utterance in question.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from analysis.readable import counted, turn_name
from coffee.corpus import Dialogue, Turn
from coffee.knowledge.reading import Reading
from coffee.knowledge.relations import Inference
from coffee.language.tokens import Token
from coffee.table import SYSTEMS
from coffee.tabulate import tabulate

if TYPE_CHECKING:
    from coffee.predictor import Model

CONTEXT = 30
"""How many earlier turns are read. Every variant repeats them, and a chat log may have thousands."""
MOST_WORDS = 60
MOST_TURNS = 10

_SLIGHT = 0.01


def removals(model: "Model", turns: Sequence[Turn]) -> pd.DataFrame:
    """A row for each of the first `MOST_WORDS` tokens and the nearest `MOST_TURNS` earlier turns.

    `kind` is "word" or "turn", and `place` the token's number or how many turns back. `plain` and `coffee` hold how
    much the probability of that system's answer falls without it, and `plain.label` and `coffee.label` those answers.
    """
    turns = turns[-CONTEXT - 1 :]
    spoken = _spoken(model, turns)
    speaker, reading = spoken[-1]
    tokens, backs = reading.tokens[:MOST_WORDS], range(1, min(len(turns) - 1, MOST_TURNS) + 1)
    shortened = model.read([without_word(turns[-1], token) for token in tokens])
    dialogues = [
        spoken,
        *([*spoken[:-1], (speaker, shorter)] for shorter in shortened),
        *(spoken[: -back - 1] + spoken[-back:] for back in backs),
    ]
    predicted = model.predict_read(dialogues)
    whole, *variants = (predicted[end - 1] for end in pd.Series(map(len, dialogues)).cumsum())
    removed = [("word", place, token.text) for place, token in enumerate(tokens)]
    removed += [("turn", back, turns[-back - 1].text) for back in backs]
    effects = pd.DataFrame(removed, columns=["kind", "place", "text"])
    for system in SYSTEMS:
        answer = getattr(whole, system)
        left = [getattr(variant, system).probabilities[answer.label] for variant in variants]
        effects[system] = [answer.probabilities[answer.label] - probability for probability in left]
        effects[f"{system}.label"] = answer.label
    return effects


def removal_sentence(effects: pd.DataFrame) -> str:
    """What most supports the answer with commonsense. It holds the user's text, unescaped."""
    if effects.empty or effects["coffee"].max() < _SLIGHT:
        return "No single word or earlier turn adds as much as one point to the answer with commonsense."
    best = effects.iloc[int(effects["coffee"].argmax())]
    what = f"“{best['text']}”" if best["kind"] == "word" else turn_name(best["place"])
    points = round(100 * best["coffee"])
    return (
        f"With commonsense, {best['coffee.label']} rests most on {what}: "
        f"without that it is {counted(points, 'point')} less likely."
    )


def without_word(turn: Turn, token: Token) -> Turn:
    """The transcriber's word languages move with their words."""
    languages = {
        start - len(token.text) * (start > token.start): language
        for start, language in turn.languages.items()
        if start != token.start
    }
    before, after = turn.text[: token.start], turn.text[token.start + len(token.text) :]
    if before[-1:].strip() and after[:1].strip():  # "haan,chalo" must not become one word.
        after, languages = f" {after}", {start + (start >= token.start): name for start, name in languages.items()}
    return replace(turn, text=before + after, languages=languages)


def with_topics(model: "Model", reading: Reading, topics: Sequence[str]) -> Reading:
    """The knowledge model is asked again. The words stay as they are."""
    inferences = model.pipeline.infer([" ".join(topics)], model.config.relations)[0]
    return replace(reading, topics=tuple(topics), inferences=inferences)


def with_inferences(reading: Reading, texts: Mapping[str, Sequence[str]]) -> Reading:
    """`texts` is by relation. An inference that stays keeps its weight, and a new one weighs as much as the best."""
    inferences = dict(reading.inferences)
    for relation, wanted in texts.items():
        known = {inference.text: inference for inference in inferences[relation]}
        weight = max((inference.probability for inference in known.values()), default=1.0)
        inferences[relation] = [known.get(text) or Inference(text, weight, float("inf")) for text in wanted]
    return replace(reading, inferences=inferences)


def predict_instead(model: "Model", turns: Sequence[Turn], reading: Reading) -> pd.DataFrame:
    """Two rows of the prediction table: the last turn as it is, and with this reading in its place."""
    spoken = _spoken(model, turns[-CONTEXT - 1 :])
    predicted = model.predict_read([spoken, [*spoken[:-1], (turns[-1].speaker, reading)]])
    both = Dialogue("0", (turns[-1], Turn(turns[-1].speaker, reading.text)))
    return tabulate([both], [predicted[len(spoken) - 1], predicted[-1]], []).to_pandas()


def _spoken(model: "Model", turns: Sequence[Turn]) -> list[tuple[str, Reading]]:
    return list(zip((turn.speaker for turn in turns), model.read(turns), strict=True))
