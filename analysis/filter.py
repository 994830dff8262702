"""The one filter that all analysis pages share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis.bins import BINS, Range, range_label, within
from analysis.features import ATTRIBUTES, ensure_features, title, values
from analysis.palette import SYSTEM_NAMES
from analysis.words import has_words, standard_forms
from coffee.corpus.dialogue import speaker_key
from coffee.errors import CoffeeError
from coffee.table import USER_PREFIX


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """A row must meet every condition that is set, by having any one of the values or lying in the range."""

    gold: tuple[str, ...] = ()
    prediction: tuple[str, ...] = ()
    outcome: tuple[str, ...] = ()
    speaker: tuple[str, ...] = ()
    words: str = ""
    """Whole words that must all occur, in any order, spelling or script."""
    confidence: Range | None = None
    length: Range | None = None
    position: Range | None = None
    cmi: Range | None = None
    dominant: tuple[str, ...] = ()
    flip: tuple[str, ...] = ()
    tag: tuple[str, ...] = ()
    user: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Pairs of a column, such as `user.age`, and its values."""
    system: str = "coffee"
    """Whose prediction and confidence are meant."""

    def __post_init__(self) -> None:
        # Widgets and JSON give lists and notebooks give bare strings; equal filters must compare and hash equal.
        for name in ATTRIBUTES:
            object.__setattr__(self, name, (_range if name in BINS else _choices)(name, getattr(self, name)))
        user = sorted((column, _choices(column, chosen)) for column, chosen in self.user if chosen)
        object.__setattr__(self, "user", tuple(user))
        if not isinstance(self.words, str) or not isinstance(self.system, str):
            raise CoffeeError("The filter's words and system must be text: set them again.")
        object.__setattr__(self, "words", self.words.strip())

    def __bool__(self) -> bool:
        """Whether any condition is set."""
        return bool(self.words or self._conditions())

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows that pass, with their index and the derived columns."""
        table = ensure_features(table)
        keep = np.ones(len(table), dtype=bool)
        for attribute, wanted in self._conditions().items():
            found = values(table, attribute, self.system)
            if attribute == "speaker":  # A saved filter may spell the name otherwise than this corpus does.
                keys = set(map(speaker_key, wanted))
                wanted = [name for name in found.unique() if speaker_key(name) in keys]
            keep &= (within(found, attribute, wanted) if attribute in BINS else found.isin(wanted)).to_numpy()
        rows = table[keep]
        # Spellings are looked up in the whole table, so that the other conditions cannot change what a word means.
        return rows[has_words(rows, standard_forms(table, self.words))] if self.words else rows

    def narrowed(self, attribute: str, label: str) -> "Filter":
        """This filter, kept to one of the attribute's `groups`: a value, or the label of a bin."""
        wanted: Any = [label]
        if attribute in BINS:
            low, high = {range_label(span): span for span in BINS[attribute]}[label]
            floor, ceiling = getattr(self, attribute) or (low, high)
            wanted = max(low, floor), min((top for top in (high, ceiling) if top is not None), default=None)
        return Filter.from_dict(self.to_dict() | {attribute: wanted})

    def describe(self) -> str:
        """Such as "Gold: anger or fear; length in words: 4 to 7". It holds users' text, unescaped."""
        parts = []
        for attribute, wanted in self._conditions().items():
            name = title(attribute)
            if attribute in ("prediction", "confidence"):
                name += f" {SYSTEM_NAMES[self.system].lower()}" if self.system in SYSTEM_NAMES else f" of {self.system}"
            parts.append(f"{name}: {range_label(wanted) if attribute in BINS else ' or '.join(wanted)}")
        if self.words:
            parts.append(f"words: “{self.words}”")
        text = "; ".join(parts) or "all utterances"
        return text[0].upper() + text[1:]

    def to_dict(self) -> dict[str, Any]:
        """Only what is set, ready for JSON. A column of the user's is a key of its own."""
        settings = {name: getattr(self, name) for name in ("words", "system")}
        changed = {name: value for name, value in settings.items() if value != getattr(EVERYTHING, name)}
        return {attribute: list(wanted) for attribute, wanted in self._conditions().items()} | changed

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> "Filter":
        user = tuple((name, wanted) for name, wanted in settings.items() if name.startswith(USER_PREFIX))
        own = {name: wanted for name, wanted in settings.items() if not name.startswith(USER_PREFIX)}
        if unknown := own.keys() - {*ATTRIBUTES, "words", "system"}:
            raise CoffeeError(f"There is no filter by '{min(unknown)}': use one of {', '.join(ATTRIBUTES)} or words.")
        return cls(user=user, **own)

    def _conditions(self) -> dict[str, Any]:
        return {name: wanted for name in ATTRIBUTES if (wanted := getattr(self, name))} | dict(self.user)


def _choices(attribute: str, chosen: object) -> tuple[str, ...]:
    if isinstance(chosen, str):
        return (chosen,)
    if isinstance(chosen, list | tuple) and all(isinstance(choice, str) for choice in chosen):
        return tuple(sorted(set(chosen)))
    raise CoffeeError(f"The filter by {title(attribute)} is not a list of names: choose its values again.")


def _range(attribute: str, span: object) -> Range | None:
    match span:
        case None:
            return None
        case [int() | float() as low, int() | float() | None as high] if math.isfinite(low + (high or 0)):
            return low, high
    raise CoffeeError(f"The filter by {title(attribute)} is not a range: give its lowest and highest number.")


EVERYTHING = Filter()
