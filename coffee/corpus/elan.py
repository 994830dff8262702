"""ELAN annotation files: a tier for each speaker."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from operator import attrgetter
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import regex

from coffee.corpus.columns import role_of
from coffee.corpus.dialogue import Corpus, Dialogue, Turn
from coffee.corpus.labels import Labels, gold
from coffee.corpus.limits import check_turns
from coffee.errors import CoffeeError

_NOT_SPEECH = regex.compile(r"(?:comment|note|translation|gloss|gesture|gaze|noise)s?", regex.IGNORECASE)


@dataclass(slots=True)
class _Utterance:
    start: int
    """In milliseconds."""
    end: int
    speaker: str
    text: str
    notes: dict[str, list[str]] = field(default_factory=dict)
    """What other tiers say of it, by kind: "text", "gold", or the tier's own name."""


def looks_like(text: str) -> bool:
    return text.lstrip().startswith("<") and "<ANNOTATION_DOCUMENT" in text[:2000]


def parse(text: str, name: str, labels: Labels) -> Corpus:
    """The whole recording is one dialogue."""
    try:
        # ELAN never writes entities, and expanding them would get around the size limit.
        if "<!ENTITY" in text or not looks_like(text):
            raise ElementTree.ParseError("it is not an annotation document")
        document = ElementTree.fromstring(text.lstrip())
        utterances, aside = _utterances(document)
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise CoffeeError(f"The ELAN file is damaged ({error}); open it in ELAN and save it again.") from error
    turns = []
    for utterance in utterances:
        notes = {kind: " ".join(values) for kind, values in utterance.notes.items()}
        label = gold(notes.pop("gold", ""), labels, f"The annotation at {utterance.start / 1000:.1f} seconds")
        # Where a transcription tier hangs from it, the top tier holds only reference numbers.
        if said := notes.pop("text", utterance.text):
            turns.append(Turn(utterance.speaker, said, label, notes))
    aside["empty annotations"] = len(utterances) - len(turns)
    return Corpus(name, (Dialogue("0", tuple(turns)),), "ELAN annotations", aside)


def _utterances(document: Element) -> tuple[list[_Utterance], Counter[str]]:
    """The speakers' annotations by start time, with what other tiers say of them, and a count of what fits none."""
    times = _times(document)
    by_id: dict[str, _Utterance] = {}
    by_tier: dict[str, list[_Utterance]] = {}
    others = []
    for tier in document.iter("TIER"):
        if tier.get("PARENT_REF") or _kind(tier) == "gold" or _NOT_SPEECH.fullmatch(_kind(tier)):
            others.append(tier)
            continue
        speaker = tier.get("PARTICIPANT", "").strip() or tier.attrib["TIER_ID"].split("@")[-1]
        found = {
            annotation.attrib["ANNOTATION_ID"]: _Utterance(*_span(annotation, times), speaker, _value(annotation))
            for annotation in tier.iter("ALIGNABLE_ANNOTATION")
        }
        by_id |= found
        by_tier[tier.attrib["TIER_ID"]] = sorted(found.values(), key=attrgetter("start"))
    check_turns(len(by_id))
    utterances = sorted(by_id.values(), key=attrgetter("start"))
    aside: Counter[str] = Counter()
    for tier in others:
        kind = _kind(tier)
        candidates = by_tier.get(tier.get("PARENT_REF", ""), utterances)
        if not tier.get("PARENT_REF") and (who := tier.get("PARTICIPANT")):
            candidates = [utterance for utterance in utterances if utterance.speaker == who]
        for annotation in filter(_value, tier.iterfind("ANNOTATION/*")):
            if reference := annotation.get("ANNOTATION_REF"):
                utterance = by_id.get(reference)
            else:
                utterance = _during(candidates, sum(_span(annotation, times)) / 2)
            if utterance:
                utterance.notes.setdefault(kind, []).append(_value(annotation))
                if reference:
                    by_id[annotation.attrib["ANNOTATION_ID"]] = utterance
            else:
                aside["annotations outside any utterance"] += 1
    return utterances, aside


def _times(document: Element) -> dict[str, int]:
    """A slot with no time of its own follows the one before it."""
    times, time = {}, 0
    for slot in document.iter("TIME_SLOT"):
        times[slot.attrib["TIME_SLOT_ID"]] = time = int(slot.get("TIME_VALUE", time))
    return times


def _kind(tier: Element) -> str:
    """`emotion@Anu`, `Anu-emotion` and `Emotion` are all "gold"."""
    name = tier.attrib["TIER_ID"].split("@")[0]
    roles = {role_of(word) for word in regex.split(r"[\s_-]", name)}
    return "gold" if "gold" in roles else "text" if role_of(name) == "text" else name


def _during(utterances: list[_Utterance], time: float) -> _Utterance | None:
    index = bisect_right(utterances, time, key=attrgetter("start")) - 1
    return utterances[index] if index >= 0 and time <= utterances[index].end else None


def _span(annotation: Element, times: dict[str, int]) -> tuple[int, int]:
    return times[annotation.attrib["TIME_SLOT_REF1"]], times[annotation.attrib["TIME_SLOT_REF2"]]


def _value(annotation: Element) -> str:
    return annotation.findtext("ANNOTATION_VALUE", "").strip()
