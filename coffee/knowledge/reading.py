"""What the five steps make of one utterance."""

from dataclasses import dataclass
from typing import Any

from coffee.knowledge.relations import Inferences
from coffee.language.tokens import Token

MAX_CHARACTERS = 2000
"""The most that the pipeline reads of one utterance."""


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    tokens: tuple[Token, ...]
    """Steps 1 to 4: language, Devanagari, stop words, English."""
    topics: tuple[str, ...]
    inferences: Inferences
    """Step 5. Every list is empty when there are no topics."""

    def as_json(self) -> dict[str, Any]:
        fields = ("text", "language", "devanagari", "english")
        return {
            "text": self.text,
            "tokens": [{field: getattr(token, field) for field in fields} for token in self.tokens],
            "topics": list(self.topics),
            "inferences": {relation: [i.text for i in found] for relation, found in self.inferences.items()},
        }
