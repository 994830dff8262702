"""A dialogue that grows as it is typed: who speaks, how long it may be, and which turns have their answer already."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from coffee.corpus import Dialogue, Turn, read, read_text, typed
from coffee.errors import CoffeeError
from coffee.paths import ASSETS

MOST_TURNS = 200
LONGEST_TURN = 500
LONGEST_NAME = 40
LIMITS = f"Up to {MOST_TURNS} turns of {LONGEST_TURN} characters."

Turns = tuple[Turn, ...]

_UNNAMED = ("Speaker 1", "Speaker 2")


@cache
def samples() -> dict[str, Dialogue]:
    """The demo's dialogues, by title."""
    titles = (ASSETS / "demo_titles.txt").read_text(encoding="utf-8").splitlines()
    return dict(zip(titles, read("demo").dialogues, strict=True))


def next_speaker(turns: Sequence[Turn]) -> str:
    """Whoever the last speaker was answering."""
    last = turns[-1].speaker if turns else None
    return next(name for name in (*(turn.speaker for turn in reversed(turns)), *_UNNAMED) if name and name != last)


def with_typed(turns: Turns, text: str) -> Turns:
    """Each line is a further turn: `Name: text`, or just the text of `next_speaker`."""
    for line in filter(None, map(str.strip, text.splitlines())):
        _check_count(len(turns) + 1)
        turns = (*turns, _checked(_typed_turn(line, turns)))
    return turns


def with_edit(turns: Turns, at: int, speaker: str, text: str) -> Turns:
    return (*turns[:at], _checked(Turn(speaker.strip(), text.strip())), *turns[at + 1 :])


def pasted(text: str) -> Turns:
    """One dialogue from any format that is text. Blank lines do not end it, and labels are left out."""
    found = list(read_text(text, labels=None).turns())
    _check_count(len(found))
    turns: Turns = ()
    for turn in found:
        turns = (*turns, _checked(replace(turn, speaker=turn.speaker or next_speaker(turns), gold=None)))
    return turns


def answered(turns: Sequence[Turn], table: pd.DataFrame, sees_later: bool = False) -> pd.DataFrame:
    """The first rows of one dialogue's table that hold for these turns. If the model sees later turns, all or none."""
    said = zip(turns, table["speaker"].tolist(), table["text"].tolist(), strict=False)
    same = [(turn.speaker, turn.text) == (speaker, text) for turn, speaker, text in said]
    kept = [*same, False].index(False)
    return table.iloc[: 0 if sees_later and not kept == len(turns) == len(table) else kept]


def _typed_turn(line: str, turns: Turns) -> Turn:
    parsed = next(typed.parse(line, "", None).turns(), None)
    name = parsed.speaker if parsed else line[:-1].strip() if line.endswith(":") else ""
    known = {turn.speaker.casefold(): turn.speaker for turn in turns}
    words = name.split()
    # "Mera plan yeh hai: kal chalo" has no speaker, and "Sharma ji: kal chalo" has.
    if name and (name.casefold() in known or len(words) <= 2 or all(word[0].isupper() for word in words)):
        return Turn(known.get(name.casefold(), name), line.removeprefix(name).lstrip()[1:].strip())
    return Turn(next_speaker(turns), line)


def _checked(turn: Turn) -> Turn:
    if not turn.text:
        raise CoffeeError("The turn has no words: type what is said.")
    if len(turn.text) > LONGEST_TURN:
        raise CoffeeError(f"A turn has {len(turn.text):,} characters and Live takes {LONGEST_TURN}: split it up.")
    if len(turn.speaker) > LONGEST_NAME:
        raise CoffeeError(f"A speaker's name is longer than {LONGEST_NAME} characters: shorten it.")
    return turn


def _check_count(count: int) -> None:
    if count > MOST_TURNS:
        raise CoffeeError(f"Live takes up to {MOST_TURNS} turns: shorten the dialogue, or start a new one.")
