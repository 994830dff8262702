"""Users' text stays text. Utterances, names, labels, file names, notes and replies all pass through here."""

import html
import re

_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_JOINER = "\u2060"


def as_html(text: object) -> str:
    """For HTML content and quoted attributes."""
    return html.escape(str(text))


def as_chart_text(text: object) -> str:
    """For plotly, which reads tags, `%{...}` and `$...$` but knows few named entities."""
    return re.sub(r"[&<>%$]", lambda match: f"&#{ord(match[0])};", str(text))


def as_markdown(text: object) -> str:
    """For Streamlit's labels and messages.

    Streamlit rewrites `:smile:`, `->` and bare links once backslashes are gone, so invisible joiners break those up.
    """
    return _ASCII_PUNCTUATION.sub(lambda match: f"{_JOINER}\\{match[0]}{_JOINER}", " ".join(str(text).split()))
