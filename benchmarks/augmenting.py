"""A corpus as other people might have typed it."""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from coffee import Corpus, Turn

_HABITS = (
    (r"(?<=\w)a(?=[^aeiou\W]\w)", ""),
    ("aa", "a"),
    ("ee", "i"),
    ("oo", "u"),
    (r"ai\b", "e"),
    ("z", "j"),
    ("w", "v"),
)


def _each_turn(corpus: Corpus, change: Callable[[Turn], Turn]) -> Corpus:
    return replace(corpus, dialogues=tuple(replace(d, turns=tuple(map(change, d.turns))) for d in corpus.dialogues))


def as_people_type(corpus: Corpus) -> Corpus:
    """Unknown speakers, and a capital at the start of each sentence and on speakers' names."""
    names = {turn.speaker.strip() for turn in corpus.turns()} - {""}
    capital = re.compile(r"(?:^|(?<=[.!?] ))[a-z]|\b(?=(?:{}|i)\b)[a-z]".format("|".join(map(re.escape, names))))
    numbers = {name: number for number, name in enumerate(sorted(names | {""}))}

    def retyped(turn: Turn) -> Turn:
        text = capital.sub(lambda match: match[0].upper(), turn.text)
        return replace(turn, speaker=f"Person {numbers[turn.speaker.strip()]}", text=text)

    return _each_turn(corpus, retyped)


def respelled(corpus: Corpus) -> Corpus:
    """Each habit of chat spelling, such as `nahi` to `nhi` or `hai` to `he`, in about half of the turns."""
    chance = random.Random(0)

    def retyped(turn: Turn) -> Turn:
        text = turn.text
        for pattern, spelling in _HABITS:
            text = re.sub(pattern, spelling, text) if chance.random() < 0.5 else text
        return replace(turn, text=text)

    return _each_turn(corpus, retyped)


def half(change: Callable[[Corpus], Corpus], corpus: Corpus) -> Corpus:
    """Every other dialogue changed, so that training takes as many steps as before."""
    pairs = zip(corpus.dialogues, change(corpus).dialogues, strict=True)
    return replace(corpus, dialogues=tuple(pair[number % 2] for number, pair in enumerate(pairs)))
