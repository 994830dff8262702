"""Finding a table's header row, and which column plays which role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from coffee.errors import CoffeeError

Columns = Mapping[str, str]
"""Role to header. An empty header turns a role off, and a number counts columns from 1."""

# For each role, the names that say it outright, then those that count only when there is none of an earlier kind.
_NAMES = {
    "text": (
        "text utterance utterances utterancetext",
        "sentence message transcript transcription utt content speech said tx वाक्य संवाद",
    ),
    "speaker": (
        "speaker speakers speakername",
        "speakerid name participant character sender author who person वक्ता",
    ),
    "gold": (
        "gold emotion emotions label labels goldlabel goldemotion emotionlabel truelabel",
        "feeling emo भावना",
    ),
    "dialogue": (
        "dialogueid dialogid conversationid convid dialogueno dialoguenumber conversationno conversationnumber",
        "dialogue dialog conversation",
        "chatid scene sceneid",
        "episode episodeid",
    ),
    "turn": ("turn turnid turnno turnnumber utteranceid uttid utteranceno utterancenumber", "lineno linenumber"),
}
ROLES = tuple(_NAMES)
HEADER_WITHIN = 30
"""How many filled rows are searched for the header."""

_MEANINGS = {
    name: (role, rank) for role, ranks in _NAMES.items() for rank, names in enumerate(ranks) for name in names.split()
}


class AmbiguousTable(CoffeeError):
    """The user must pick one of `choices` for `role`, which is "sheet" or one of `ROLES`."""

    def __init__(self, message: str, role: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.role = role
        self.choices = tuple(choices)


@dataclass(frozen=True, slots=True)
class Header:
    position: int
    """Its index among the table's rows, or -1 when the table has none."""
    names: tuple[str, ...]
    """Distinct, and never empty."""
    candidates: Mapping[str, Sequence[str]]
    """The names that could play each role."""

    def roles(self) -> dict[str, str]:
        """The roles that are beyond doubt."""
        return {role: names[0] for role, names in self.candidates.items() if len(names) == 1}


def role_of(name: str) -> str | None:
    return _MEANINGS.get(_key(name), (None,))[0]


def find_header(rows: Sequence[Sequence[str]], columns: Columns) -> Header:
    """The row that names most roles; failing that, the first of the widest, since titles are narrower."""
    if unknown := set(columns) - set(ROLES):
        raise CoffeeError(f'A column cannot play the role "{min(unknown)}"; use one of {", ".join(ROLES)}.')
    rows = rows[:HEADER_WITHIN]
    chosen = {_key(name): role for role, name in columns.items() if name and not name.isdecimal()}
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    scores = []
    for position, row in enumerate(rows):
        keys, width = set(map(_key, row)), widths[position]
        named = len({chosen.get(key) or role_of(key) for key in keys} - {None})
        # One telling word is not enough in a title ("Transcript") or in an utterance ("message").
        sure = not keys.isdisjoint(chosen) or (max(widths) == 1 and not keys.isdisjoint(("text", "utterance")))
        if named == 1 and not sure and (width < max(widths) / 2 or width <= max(widths[:position], default=0)):
            named = 0
        scores.append((named, width))
    position = scores.index(max(scores))
    names = _distinct(rows[position])
    text = columns.get("text", "")
    if not scores[position][0] and text.isdecimal() and text not in names:
        position, names = -1, _distinct([""] * max(map(len, rows)))
    return Header(position, names, _candidates(names, columns))


def choose_roles(header: Header, columns: Columns) -> dict[str, int]:
    """Each role's column index."""
    for role in ROLES:
        names = header.candidates.get(role, ())
        remedy = f"choose one with --column {role}=HEADER"
        if len(names) > 1:
            raise AmbiguousTable(f"The columns {listed(names)} could each be the {role}; {remedy}.", role, names)
        if not names and columns.get(role):
            cause = f'No column is headed "{columns[role]}": the headers are {listed(header.names)}'
            raise AmbiguousTable(f"{cause}; {remedy}.", role, header.names)
        if not names and role == "text":
            cause = f"None of the columns {listed(header.names)} is headed as the text"
            raise AmbiguousTable(f"{cause}; {remedy}, or add a header row that names it.", role, header.names)
    return {role: header.names.index(name) for role, name in header.roles().items()}


def listed(names: Sequence[str]) -> str:
    return ", ".join(f'"{name[:40]}"' for name in names[:20]) + (", …" if len(names) > 20 else "")


def _candidates(names: Sequence[str], columns: Columns) -> dict[str, list[str]]:
    # Our own output uses the five roles as headers, whatever further columns follow.
    ours = {role: role for role in ROLES if role not in columns.values()} if set(ROLES) <= set(names) else {}
    candidates = {role: _matching(names, wanted) for role, wanted in {**ours, **columns}.items()}
    taken = {name for found in candidates.values() for name in found}
    guesses: dict[tuple[str, int], list[str]] = {}
    for name in names:
        if name not in taken and (meaning := _MEANINGS.get(_key(name))):
            guesses.setdefault(meaning, []).append(name)
    best = {role: guesses[role, rank] for role, rank in sorted(guesses, reverse=True)}
    return {role: candidates.get(role, best.get(role, [])) for role in ROLES}


def _matching(names: Sequence[str], wanted: str) -> list[str]:
    if not wanted:
        return []
    if wanted in names:
        return [wanted]
    if wanted.isdecimal():
        return [name for number, name in enumerate(names, 1) if str(number) == wanted]
    return [name for name in names if _key(name) == _key(wanted)]


def _distinct(cells: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return tuple(names)


def _key(name: str) -> str:
    """`Dialogue_ID`, `dialogue id` and `Dialogue ID (from 1)` are one name."""
    return regex.sub(r"(?<=.)\(.*\)|[^\p{L}\p{M}\p{N}]", "", name[:100].lower()) or name
