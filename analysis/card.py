"""The utterance card as HTML, from a row of the table that `coffee.table` describes."""

from pathlib import Path

import pandas as pd

from analysis.escaping import as_html
from analysis.palette import LANGUAGE_NAMES, SYSTEM_NAMES, colour, icon
from coffee.emotions import EMOTIONS
from coffee.knowledge.relations import RELATIONS
from coffee.table import SYSTEMS

CARD_STYLE = Path(__file__).with_suffix(".css")

_LANGUAGES = {code: name for code, name in LANGUAGE_NAMES.items() if code != "other"}
_GENERIC = "Generic: as likely for any utterance"
_LONGEST = 2000
_LONGEST_CONTEXT = 240
_INFERENCES = 3


def card_html(row: pd.Series, earlier: pd.DataFrame | None = None, *, border: bool = True) -> str:
    turns = [] if earlier is None else zip(earlier["speaker"], earlier["text"], earlier["gold"], strict=True)
    context = "".join(_earlier_turn(*turn) for turn in turns)
    speaker = f'<b class="speaker">{as_html(row["speaker"])}</b> ' if row["speaker"] else ""
    cut = _badge("✂ cut", "Too long to be read whole: the model saw only its beginning") if row["cut"] else ""
    return (
        f'<article class="utterance{" framed" if border else ""}">{context}'
        f'<p class="said">{speaker}{marked_words(row)} {cut}</p>'
        f'<div class="verdicts">{verdicts_html(row)}</div>{inferences_html(row)}{_note(row)}</article>'
    )


def emotion_chip(label: str, suffix: str = "") -> str:
    """HTML: the emotion's icon, name and colour, with its definition on hover."""
    return (
        f'<span class="emotion" style="--emotion: {colour(label)}" title="{as_html(EMOTIONS.get(label, ""))}">'
        f"{icon(label)} <b>{as_html(label)}</b>{as_html(suffix)}</span>"
    )


def marked_words(row: pd.Series) -> str:
    """HTML: the text as typed, each word underlined by language, with its gloss on hover."""
    text, pieces, end = row["text"], [], 0
    for word, start, language, gloss in zip(row["words"], row["starts"], row["languages"], row["glosses"], strict=True):
        if language in _LANGUAGES and start + len(word) <= _LONGEST:
            hint = _LANGUAGES[language] + (f": {gloss}" if gloss and gloss != word.lower() else "")
            pieces += [as_html(text[end:start]), _word(word, language, hint)]
            end = start + len(word)
    return "".join(pieces) + as_html(_shortened(text, _LONGEST)[end:])


def legend_html() -> str:
    words = " ".join(_word(name, language, name) for language, name in _LANGUAGES.items())
    return (
        f'<div class="utterance"><p class="said">{words}</p><p class="aside">Point at a word for its gloss. '
        'An inference <i class="generic">in brackets</i> is generic: it is as likely for any utterance. '
        "In inferences, PersonX is the speaker and PersonY someone else.</p></div>"
    )


def earlier_turns(table: pd.DataFrame, index: int, count: int) -> pd.DataFrame:
    """Up to `count` turns before this one in its dialogue, from the whole table."""
    return table.iloc[index - min(count, int(table["turn"].iat[index])) : index]


def _word(word: str, language: str, hint: str) -> str:
    return f'<span class="word {language}" data-hint="{as_html(hint)}">{as_html(word)}</span>'


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def _badge(text: str, hint: str, kind: str = "") -> str:
    return f'<span class="badge {kind}" title="{hint}">{text}</span>'


def _earlier_turn(speaker: str, text: str, gold: str | None) -> str:
    label = f' <span class="was">{icon(gold)} {as_html(gold)}</span>' if isinstance(gold, str) else ""
    return f'<p class="earlier"><b>{as_html(speaker)}</b> {as_html(_shortened(text, _LONGEST_CONTEXT))}{label}</p>'


def verdicts_html(row: pd.Series) -> str:
    gold = row["gold"] if pd.notna(row["gold"]) else None
    shown = {"Gold": emotion_chip(gold)} if gold else {}
    for system in SYSTEMS:
        label = row[system]
        mark = "" if gold is None else " ✓" if label == gold else " ✗"
        shown[SYSTEM_NAMES[system]] = emotion_chip(label, f" {row[f'{system}.{label}']:.0%}{mark}")
    verdicts = "".join(f'<span class="verdict"><small>{name}</small>{chip}</span>' for name, chip in shown.items())
    if row["plain"] == row["coffee"]:
        return verdicts
    change = "fixed" if row["coffee"] == gold else "broke" if row["plain"] == gold else "disagree"
    return verdicts + _badge(f"≠ {change}", "Commonsense changed the answer", change)


def inferences_html(row: pd.Series) -> str:
    lines = []
    for relation, meaning in RELATIONS.items():
        if relation in row and len(row[relation]):
            found = list(zip(row[relation], row[f"{relation}.generic"], strict=True))[:_INFERENCES]
            texts = (
                f'<i class="generic" title="{_GENERIC}">{as_html(text)}</i>' if generic else as_html(text)
                for text, generic in found
            )
            lines.append(f'<span><small title="{relation}">{meaning}</small> {", ".join(texts)}</span>')
    return f'<p class="inferences">{"".join(lines) or "<small>No topic was found to infer from.</small>"}</p>'


def _note(row: pd.Series) -> str:
    tag, note, corrected = (row.get(field) for field in ("tag", "note", "corrected"))
    parts = [
        _badge(as_html(tag), "Your category") if tag else "",
        f"<small>Corrected to</small> {emotion_chip(corrected)}" if corrected else "",
        as_html(note or ""),
    ]
    return f'<p class="note">✎ {" ".join(parts)}</p>' if any(parts) else ""
