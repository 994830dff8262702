"""What every reader gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str
    """Empty when the file names nobody."""
    text: str
    """As typed."""
    gold: str | None = None
    extras: Mapping[str, str] = field(default_factory=dict)
    """The file's further columns, such as age or setting."""
    languages: Mapping[int, str] = field(default_factory=dict)
    """The transcriber's own word languages ("hi", "en", "other"), by word offset in `text`. They override ours."""


@dataclass(frozen=True, slots=True)
class Dialogue:
    id: str
    turns: tuple[Turn, ...]


@dataclass(frozen=True, slots=True)
class Corpus:
    name: str
    """`demo`, `emasac:test` and so on, or a file's name."""
    dialogues: tuple[Dialogue, ...]
    """With distinct ids."""
    form: str = "typed text"
    """How the file was understood, in a few plain words."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many lines were not utterances, by reason."""

    def turns(self) -> Iterator[Turn]:
        return (turn for dialogue in self.dialogues for turn in dialogue.turns)


def speaker_key(name: str) -> str:
    """Names that differ only in case are one speaker, to the model and to every analysis."""
    return name.strip().casefold()
