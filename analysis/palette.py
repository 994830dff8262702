"""One colour and one icon for each emotion, and one name for each system and language, wherever they show."""

from zlib import crc32

# Okabe and Ito's colours for colour-blind readers, with a grey and an indigo. All show on light and dark.
_COLOURS = {
    "anger": "#D55E00",
    "contempt": "#CC79A7",
    "disgust": "#009E73",
    "fear": "#7B68C9",
    "joy": "#E6B400",
    "neutral": "#8C8C8C",
    "sadness": "#0072B2",
    "surprise": "#56B4E9",
}
_ICONS = dict(zip(_COLOURS, "😠😒🤢😨😄😐😢😮", strict=True))
SPARE_COLOURS = ("#88CCEE", "#CC6677", "#DDCC77", "#44AA99", "#AA4499", "#999933", "#6699CC", "#AA7744")
"""For speakers, and for labels beyond the eight."""

LANGUAGE_NAMES = {"hi": "Hindi", "en": "English", "name": "name", "other": "other"}
SYSTEM_NAMES = {"plain": "Without commonsense", "coffee": "With commonsense"}
SYSTEM_COLOURS = {"plain": "#8C9BAB", "coffee": "#B5651D"}
OUTCOME_COLOURS = {"fixed": "#009E73", "broke": "#D55E00", "both right": "#9DB4C8", "both wrong": "#CC79A7"}
CLEAR = "rgba(0,0,0,0)"
"""Every figure's background, so that it reads in light and dark."""


def colour(label: str) -> str:
    return _COLOURS.get(label) or SPARE_COLOURS[crc32(label.encode(errors="replace")) % len(SPARE_COLOURS)]


def icon(label: str) -> str:
    return _ICONS.get(label, "🏷️")
