"""ATOMIC's nine relations, and what a knowledge source answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

RELATIONS = {
    "xWant": "What the speaker wants next",
    "xReact": "How the speaker feels",
    "xIntent": "Why the speaker does it",
    "xNeed": "What the speaker needed first",
    "xAttr": "How the speaker comes across",
    "xEffect": "What happens to the speaker",
    "oReact": "How others feel",
    "oWant": "What others want next",
    "oEffect": "What happens to others",
}
BEAMS = 5


@dataclass(frozen=True, slots=True)
class Inference:
    text: str
    probability: float
    lift: float
    """How many times likelier this answer is for the event than for no event in particular."""

    @property
    def generic(self) -> bool:
        """Whether the answer says nothing about this event, being as likely for any."""
        return self.lift <= 1


Inferences = dict[str, list[Inference]]
"""By relation, best first."""


class KnowledgeSource(Protocol):
    def infer(self, events: Sequence[str], relations: Sequence[str]) -> list[Inferences]:
        """The inferences for each English event or bag of topics."""
