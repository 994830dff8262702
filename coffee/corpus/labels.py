"""Gold labels as people write them."""

import unicodedata
from collections.abc import Collection

from coffee.errors import CoffeeError

Labels = Collection[str] | None
"""The labels to accept; None accepts any."""

_SYNONYMS = {
    synonym: emotion
    for emotion, synonyms in {
        "anger": "angry",
        "contempt": "contemptuous scorn",
        "disgust": "disgusted",
        "fear": "afraid fearful scared",
        "joy": "happy happiness joyful",
        "sadness": "sad",
        "surprise": "surprised",
    }.items()
    for synonym in synonyms.split()
}
_MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "null")
"""How people, R, Excel and pandas write an empty label."""


def standard(written: str, labels: Labels) -> str:
    """A label's one spelling. A model that itself says `happy` keeps that word."""
    label = " ".join(unicodedata.normalize("NFKC", written).lower().split()).removesuffix(".")
    return label if labels is not None and label in labels else _SYNONYMS.get(label, label)


def gold(written: str, labels: Labels, place: str) -> str | None:
    """The label meant, or None for an empty one. `place` ("Row 4") begins the complaint about an unknown one."""
    label = standard(written, labels)
    if label in _MISSING:
        return None
    if labels is not None and label not in labels:
        raise CoffeeError(
            f'{place} has the unknown label "{written.strip()[:60]}"; use one of {", ".join(labels)}, or leave it out.'
        )
    return label
