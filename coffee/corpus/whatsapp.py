"""WhatsApp's "Export chat", from Android and iOS, and messages copied from WhatsApp Web."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

import regex

from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.limits import check_turns

_DATE = r"(?P<date>\d{1,4}[/.-]\h?\d{1,2}[/.-]\h?\d{1,4})\.?"
_TIME = r"(?P<time>\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\h?(?:[ap]\.?\h?m\.?|पूर्वाह्न|अपराह्न))?)"
_STAMP = regex.compile(
    rf"^[\h\u200e\u200f\ufeff]*+(?:\[(?:{_DATE},?\h+{_TIME}|{_TIME},\h+{_DATE})\]|{_DATE},?\h+{_TIME}\h+[-–])\h*",
    regex.MULTILINE | regex.IGNORECASE,
)
_MESSAGE = regex.compile(r"(?P<name>[^\n]{1,100}?):(?:\s|\Z)(?P<text>.*)", regex.DOTALL)
# A notice that quotes a group's name can hold a colon, and so look like a message.
_NOTICE = regex.compile(r"\s(?:created|changed)\s(?:the\s|this\s)?(?:group|subject|community)|end-to-end encrypted")
_MEDIA = regex.compile(
    r"""\u200e?<(?:Media\ omitted|attached:[^>\n]{1,300}|[^>\n]{1,30}\ omitted|मीडिया[^>\n]{1,30})>
      | (?:^|\u200e)(?:image|video|audio|sticker|GIF|video\ note|Contact\ card)\ omitted$
      | ^(?:[^\n]{0,300}\u200e)?document\ omitted$
      | ^[^\n]{1,300}\ \(file\ attached\)$
      | ^\u200e?(?:location:\ https://\S+|live\ location\ shared)$
      | \A\u200e?POLL:\n(?s:.*)""",
    regex.VERBOSE | regex.MULTILINE | regex.IGNORECASE,
)
_DELETED = regex.compile(r"\u200e?(?:This message was deleted|You deleted this message)(?: as admin)?\.?")
# iOS begins everything that nobody typed with a left-to-right mark.
_UNTYPED = regex.compile(
    r"\u200e.*|Missed (?:group )?(?:voice|video) call|Waiting for this message|Messages and calls are end-to-end .*",
    regex.DOTALL,
)
_EDITED = "<This message was edited>"
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def looks_like(text: str) -> bool:
    """A stamp on the first line, or on several early ones when a title or the tail of a message comes first."""
    head = text[:10_000].lstrip()
    stamps = len(_STAMP.findall(head))
    return _STAMP.match(head) is not None or stamps > max(1, head.count("\n") // 4)


def parse(text: str, name: str) -> Corpus:
    """The whole chat is one dialogue."""
    check_turns(sum(1 for _ in _STAMP.finditer(text)))
    turns = []
    left_out: Counter[str] = Counter()
    before = text[: first.start()] if (first := _STAMP.search(text)) else text
    left_out["lines before the first message"] = sum(bool(line.strip()) for line in before.split("\n"))
    for stamp, body in _entries(text):
        message = _MESSAGE.match(body)
        if not message or _NOTICE.search(message["name"]):
            left_out["system lines"] += 1
            continue
        whole = message["text"].strip().removesuffix(_EDITED).rstrip("\u200e ")
        said, attachments = _MEDIA.subn("", whole)
        said = said.strip("\u200e").strip() if attachments else said
        if not said:
            left_out["media messages" if attachments else "empty messages"] += 1
        elif _DELETED.fullmatch(said):
            left_out["deleted messages"] += 1
        elif _UNTYPED.fullmatch(said):
            left_out["system lines"] += 1
        else:
            speaker = message["name"].translate(_DIRECTION_MARKS).lstrip("~").strip()
            turns.append(Turn(speaker, said, extras={"date": stamp["date"], "time": " ".join(stamp["time"].split())}))
    return Corpus(name, (Dialogue("0", tuple(turns)),), "WhatsApp chat", left_out)


def _entries(text: str) -> Iterator[tuple[regex.Match[str], str]]:
    """Each stamp, and all that follows it up to the next."""
    for stamp, following in pairwise(chain(_STAMP.finditer(text), [None])):
        if stamp:
            yield stamp, text[stamp.end() : following.start() if following else None]
