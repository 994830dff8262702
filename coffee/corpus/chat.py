"""CHAT transcripts (TalkBank). The main tier is read raw, because tokenisers drop its language marks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from coffee.corpus.columns import role_of
from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.labels import Labels, gold
from coffee.corpus.limits import check_turns
from coffee.errors import CoffeeError
from coffee.language.tokens import split

_START = regex.compile(r"\s*@(?:UTF8|Begin)\s*?\n")
_TIER = regex.compile(r"^(?=[@*%])", regex.MULTILINE)
_PRECODE = regex.compile(r"\[-\s*([\w-]+)\s*\]")
_CODES = regex.compile(r"\[[^\[\]]*\]|\x15[^\x15]*\x15|•[\d_]+•|\([\d:]*\.+\d*\)")
_UNSPOKEN = regex.compile(r"&[={}*].*|0(?:\p{L}.*)?|xxx|yyy|www|\+[\"^<,+]")
_SWITCH = regex.compile(r"@s(?::([\w&+-]+))?(?![a-z])")
_MARKUP = regex.compile(r"@[\w:&+$-]*|^&[-+~]?|[()^↑↓⌈⌉⌊⌋‹›°∆∇≈≋]|(?<=[\p{L}\p{M}]):+(?=[\p{L}\p{M}])")
_LANGUAGES = {"hin": "hi", "hi": "hi", "eng": "en", "en": "en"}
_ID_FIELDS = {"age": 3, "sex": 4, "group": 5, "role": 7}


def looks_like(text: str) -> bool:
    return _START.match(text) is not None


def parse(text: str, name: str, labels: Labels) -> Corpus:
    check_turns(text.count("\n*"))
    declared = ["hin", "eng"]
    names: dict[str, str] = {}
    details: dict[str, dict[str, str]] = {}
    episodes: list[list[Turn]] = [[]]
    left_out: Counter[str] = Counter()
    spoken = False
    for line, key, value in _tiers(text):
        if key == "@Languages":
            declared = value.replace(",", " ").split() or declared
        elif key == "@Participants":  # each is "CODE Role" or "CODE Name Role"
            names = {words[0]: words[1] for entry in value.split(",") if len(words := entry.split()) > 2}
        elif key == "@ID" and len(fields := value.split("|")) > max(_ID_FIELDS.values()):
            details[fields[2]] = {field: fields[index] for field, index in _ID_FIELDS.items() if fields[index]}
        elif key in ("@Begin", "@New Episode"):
            episodes.append([])
            spoken = False
        elif key.startswith("*"):
            if not regex.fullmatch(r"\*\S+", key):
                raise CoffeeError(f"Line {line} has no colon after its speaker's code; write it as *ANU: and the text.")
            said, languages = _speech(value, declared)
            if spoken := bool(said.strip(".?!, ")):
                speaker = names.get(key[1:], key[1:]).replace("_", " ")
                episodes[-1].append(Turn(speaker, said, None, details.get(key[1:], {}), languages))
            else:
                left_out["utterances with no words"] += 1
        elif key.startswith("%") and spoken and role_of(key[1:].removeprefix("x")) == "gold":
            episodes[-1][-1] = replace(episodes[-1][-1], gold=gold(value, labels, f"Line {line}"))
    dialogues = tuple(Dialogue(str(index), tuple(turns)) for index, turns in enumerate(filter(None, episodes)))
    return Corpus(name, dialogues, "CHAT transcript", left_out)


def _tiers(text: str) -> Iterator[tuple[int, str, str]]:
    """Each tier's line number, key and value, with its continuation lines joined."""
    line = 1
    for tier in _TIER.splititer(text):
        key, _, value = tier.partition(":")
        yield line, key.strip(), " ".join(value.split())
        line += tier.count("\n")


def _speech(tier: str, declared: Sequence[str]) -> tuple[str, dict[int, str]]:
    """The words without CHAT's codes, and the language of each word that the transcriber marked, by offset."""
    precode = match[1] if (match := _PRECODE.search(tier)) else None
    # A bare @s means the other language: the second one declared, or the first inside an utterance in another.
    base = precode or declared[0]
    other = next((code for code in declared if code != base), "hin" if _LANGUAGES.get(base) == "en" else "eng")
    pieces: list[str] = []
    languages = {}
    length = 0
    for raw in _CODES.sub(" ", tier).split():
        word = _word(raw)
        if not word:
            continue
        if pieces and word.strip(".?!,"):
            word = " " + word
        code = (switch[1] or other) if (switch := _SWITCH.search(raw)) else precode
        if code:
            starts = [length + start for _, start, is_word in split(word) if is_word]
            languages.update(dict.fromkeys(starts, _LANGUAGES.get(code, "other")))
        pieces.append(word)
        length += len(word)
    return "".join(pieces), languages


def _word(raw: str) -> str:
    if _UNSPOKEN.fullmatch(raw) or _UNSPOKEN.fullmatch(raw := raw.strip("<>")):
        return ""
    if raw.startswith("+"):  # terminators: +... trails off, +/. is interrupted, +!? exclaims
        return "".join(character for character in raw if character in ".?!")
    if raw in ("‡", "„"):
        return ","
    return _MARKUP.sub("", raw).replace("+", " ").replace("_", " ").strip()
