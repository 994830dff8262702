"""Typed or pasted dialogue: `Name: text [emotion]` lines, with a blank line between dialogues."""

import regex

from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.labels import Labels, gold, standard
from coffee.corpus.limits import check_turns
from coffee.emotions import EMOTIONS

# A name is up to four words. The colons of clock times, links and smileys end none.
_WORD = r"[\p{L}\p{M}\p{N}\p{So}\p{Cf}.'’_&()#@-]{1,30}+"
_NAMED = regex.compile(
    rf"(?P<name>{_WORD}(?:\h++{_WORD}){{0,3}})\h*+(?!(?<=\d):\d\d)[:：](?!//|-?[()DPp/|*]+(?:\s|$))\s*(?P<text>.*)"
)
_BRACKET = regex.compile(r"(?r)\[\h*(\p{L}[\p{L}\p{M}\h,/._-]{0,40})?\]\Z")
_TRANSCRIBERS_NOTES = frozenset(
    "applause cough coughs cries crosstalk crying gasps inaudible laugh laughing laughs laughter music noise overlap "
    "pause sic sigh sighs silence unclear unintelligible whispers".split()
)


def parse(text: str, name: str, labels: Labels) -> Corpus:
    lines = {number: line.strip() for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    check_turns(len(lines))
    brackets = _label_brackets(lines, labels)
    blocks: list[list[Turn]] = []
    empty = 0
    for number, line in lines.items():
        if number - 1 not in lines:
            blocks.append([])
        label = None
        if bracket := brackets.get(number):
            label = gold(bracket[1] or "", labels, f"Line {number}")
            line = line[: bracket.start()].rstrip()
        named = _NAMED.fullmatch(line)
        speaker, said = (named["name"], named["text"]) if named else ("", line)
        if said:
            blocks[-1].append(Turn(speaker, said, label))
        else:
            empty += 1
    dialogues = tuple(Dialogue(str(index), tuple(turns)) for index, turns in enumerate(filter(None, blocks)))
    return Corpus(name, dialogues, "typed text", {"lines with no text": empty})


def _label_brackets(lines: dict[int, str], labels: Labels) -> dict[int, regex.Match[str]]:
    """The closing brackets that hold labels, by line. In a text with no sign of labels, brackets are speech."""
    brackets = {
        number: bracket
        for number, line in lines.items()
        if line.endswith("]")
        and (bracket := _BRACKET.search(line))
        and _TRANSCRIBERS_NOTES.isdisjoint((bracket[1] or "").lower().split())
    }
    any_known = any(standard(bracket[1] or "", labels) in (labels or EMOTIONS) for bracket in brackets.values())
    on_most_lines = len(brackets) > len(lines) / 2
    return brackets if any_known or on_most_lines else {}
