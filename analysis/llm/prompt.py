"""What the LLM is asked."""

from dataclasses import dataclass

import pandas as pd

from coffee.errors import CoffeeError

PLACEHOLDER = "<Conv>"
PAPER_TEMPLATE = (
    "Out of the following emotion set : {Anger, Contempt, Disgust, Fear, Joy, Neutral, Sadness, Surprise}, "
    "find out the emotion for the last utterance given the following conversation. <Conv>"
)
MAX_CONTEXT = 200


@dataclass(frozen=True, slots=True)
class Prompt:
    template: str = PAPER_TEMPLATE
    context: int = 10
    """The most earlier turns that are shown before the utterance."""

    def __post_init__(self) -> None:
        if PLACEHOLDER not in self.template:
            raise CoffeeError(f"The prompt has no place for the dialogue: put {PLACEHOLDER} where it should go.")
        if not 0 <= self.context <= MAX_CONTEXT:
            raise CoffeeError(f"{self.context} context turns cannot be shown: choose from 0 to {MAX_CONTEXT}.")


@dataclass(frozen=True, slots=True)
class Question:
    dialogue: str
    turn: int
    text: str
    """Exactly what is sent, or copied into a chat window."""


def questions(table: pd.DataFrame, rows: pd.DataFrame, prompt: Prompt) -> list[Question]:
    """One question for each of `rows`. Earlier turns come from `table`, which is the whole corpus, unfiltered."""
    spoken = table.loc[table["dialogue"].isin(rows["dialogue"]), ["dialogue", "turn", "speaker", "text"]]
    lines = {(dialogue, turn): _line(speaker, text) for dialogue, turn, speaker, text in spoken.itertuples(index=False)}
    asked = []
    for dialogue, turn in rows[["dialogue", "turn"]].itertuples(index=False):
        conversation = "\n".join(lines[dialogue, shown] for shown in range(max(0, turn - prompt.context), turn + 1))
        asked.append(Question(dialogue, int(turn), prompt.template.replace(PLACEHOLDER, conversation)))
    return asked


def _line(speaker: str, text: str) -> str:
    # A line break inside a turn would make its tail look like the last utterance.
    return " ".join((f"{speaker}: {text}" if speaker else text).split())
