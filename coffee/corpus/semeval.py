"""SemEval's JSON: a list of dialogues, each with parallel lists of speakers, utterances and emotions."""

from typing import Any

from coffee.corpus.cells import cell_text
from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.labels import Labels, gold
from coffee.corpus.limits import check_turns
from coffee.errors import CoffeeError


def looks_like(records: list[dict[str, Any]]) -> bool:
    return any(isinstance(record.get("utterances"), list) for record in records)


def parse(records: list[dict[str, Any]], name: str, labels: Labels) -> Corpus:
    """A dialogue's id is its index in the file."""
    dialogues = []
    total = empty = 0
    for index, record in enumerate(records):
        utterances = record.get("utterances")
        if not isinstance(utterances, list) or any(isinstance(text, dict | list) for text in utterances):
            raise CoffeeError(f'Dialogue {index} has no list of texts under "utterances"; give each dialogue one.')
        total += len(utterances)
        check_turns(total)
        speakers = _parallel(record, "speakers", index)
        emotions = _parallel(record, "emotions" if record.get("emotions") else "labels", index)
        extras = {"episode": episode} if (episode := cell_text(record.get("episode"))) else {}
        turns = tuple(
            Turn(speaker.strip(), text, gold(emotion, labels, f"Turn {number} of dialogue {index}"), extras)
            for number, (speaker, text, emotion) in enumerate(
                zip(speakers, map(cell_text, utterances), emotions, strict=True)
            )
            if text.strip()
        )
        empty += len(utterances) - len(turns)
        if turns:
            dialogues.append(Dialogue(str(index), turns))
    return Corpus(name, tuple(dialogues), "SemEval JSON", {"turns with no text": empty})


def _parallel(record: dict[str, Any], key: str, index: int) -> list[str]:
    count = len(record["utterances"])
    values = record.get(key) or [""] * count
    if not isinstance(values, list) or len(values) != count:
        raise CoffeeError(
            f'Dialogue {index} has {count} utterances but not as many "{key}"; give a list with one for each.'
        )
    return [cell_text(value) for value in values]
