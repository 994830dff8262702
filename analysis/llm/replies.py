"""Reading a free-text reply as one label, or as a counted reason why it is none."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from coffee.emotions import EMOTIONS

Outcome = Literal["label", "refusal", "empty", "several emotions", "no emotion"]
FAILURES: tuple[Outcome, ...] = ("refusal", "empty", "several emotions", "no emotion")

# Other forms of the same word only: "frustration" is outside the set that the LLM was given.
_FORMS = {
    "anger": "angry angered",
    "contempt": "contemptuous",
    "disgust": "disgusted",
    "fear": "fearful afraid scared",
    "joy": "joyful joyous happy happiness",
    "neutral": "neutrality",
    "sadness": "sad saddened",
    "surprise": "surprised",
}

# The patterns below read a reply in lower case, in which each emotion word has become <label>.
_LABEL = r"<[^<>]+>"
_REASONING = re.compile(r"<think>.*?(?:</think>|\Z)|\A.*?</think>", re.DOTALL)
_COURTESY = re.compile(r"\bhappy to (?:help|assist)|\bi(?:'m| am) afraid(?= (?:i|that|there|this)\b)")
_WHOLE_SET = re.compile(rf"{_LABEL}(?:(?:[\s,]|\b(?:and|or)\b)+{_LABEL}){{7,}}")
_ASIDE = re.compile(r", (?:however|though|in fact|in my (?:view|opinion)),")
_SENTENCE_END = re.compile(r"(?<=[.!?;\n])(?! no[.,!])")
_CLAUSE_END = r"[,:()—–]| - |\b(?:but|because|since|so|which|instead|rather)\b|\band\b(?! <)|(?<=> )it\b"
_NEGATOR = (
    r"(?:\b(?:not(?! only| just)|no(?! doubt)|without(?! a doubt| doubt)|cannot|never|neither|nor|than|instead of"
    r"|lacks?|absence of|rules? out)\b|n't\b)"
)
_DENIED = re.compile(
    # "Not anger, contempt or fear" denies all three; "not anger, fear" only the first.
    rf"{_NEGATOR}(?:(?!{_CLAUSE_END}).)*(?:(?:, {_LABEL})+,? n?or {_LABEL})?"
    rf"|{_LABEL} (?:(?:is|does|would|seems|can) ?(?:not|n't|unlikely)|is (?:absent|wrong|incorrect)|nahi+n?)\b"
    rf"|{_LABEL}[?:] no\b(?! \w)|\bnon-{_LABEL}"
)
_VERDICT = re.compile(
    rf"^[\W\d]*{_LABEL}(?:\W*$|\s*[,:/(—–-]| (?:or|and|because)\b)"
    rf"|\b(?:emotion|answer|label)\b[^<]{{0,300}}?(?:\b(?:is|are|be|as)\b|:)\W*(?:\w+\W+){{0,3}}{_LABEL}"
    rf"|\b(?:it's|it is|also be|to be|likely|probably|alternatively)\W+{_LABEL}"
)
_EXPLANATION = re.compile(rf"({_LABEL}.*?)\b(?:because|since|as(?! well)|although|though|which|reason|explanation)\b.*")
_REFUSAL = re.compile(
    r"\bas an ai\b|\b(?:i|i'm|i am) (?:can't|cannot|can not|won't|will not|unable|not able|must decline|refuse)\b"
)


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    refused: bool = False
    """Whether the server itself marked it as a refusal."""


def without_reasoning(text: str) -> str:
    """Drop the <think> block that local reasoning models put before their answer."""
    return _REASONING.sub("", text).strip()


def read_reply(reply: Reply, question: str = "", labels: Collection[str] = ()) -> tuple[str | None, Outcome]:
    """The one emotion that a reply asserts, among the paper's eight and any further `labels`.

    Emotions that are denied or quoted from the `question` do not count. Where the reply states its verdict,
    neither do those that only its explanation mentions.
    """
    if reply.refused:
        return None, "refusal"
    text = _plain(without_reasoning(reply.text))
    if not text:
        return None, "empty"
    names = {form: label for label, forms in _FORMS.items() for form in forms.split()}
    names |= {_plain(label): label for label in (*EMOTIONS, *labels)}
    emotion = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})\b")
    text = _COURTESY.sub(" ", _without_quotations(text, _plain(question), emotion))
    marked = emotion.sub(r"<\g<0>>", re.sub(r"""["`]|\B'|'\B""", "", text))
    marked, whole_sets = _WHOLE_SET.subn(" ", re.sub(r":\s+", ": ", marked))

    sentences = [_DENIED.sub(" ", sentence).strip() for sentence in _SENTENCE_END.split(_ASIDE.sub("", marked))]
    verdicts = [_EXPLANATION.sub(r"\1", sentence) for sentence in sentences if _VERDICT.search(sentence)]
    if not verdicts and _REFUSAL.search(text):
        return None, "refusal"
    found = {names[word[1:-1]] for word in re.findall(_LABEL, " ".join(verdicts or sentences))}
    if len(found) == 1:
        return found.pop(), "label"
    return None, "several emotions" if found or whole_sets else "no emotion"


def _plain(text: str) -> str:
    """Lower case, with straight quotation marks and without Markdown's emphasis or angle brackets."""
    text = text.casefold().translate(str.maketrans("“”‘’_<>", "\"\"''   ", "*#"))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _without_quotations(text: str, question: str, emotion: re.Pattern[str]) -> str:
    """A line like "What a pleasant surprise!", repeated from the dialogue, is not an answer."""
    quoted = re.findall(r'"([^"\n]+)"', text) + re.findall(r"\B'([^\n]+?)'\B", text)
    utterances = [line.rpartition(": ")[2] for line in question.splitlines()]
    # Without quotation marks, "not really" may be the LLM's own words: only lines that could mislead are dropped.
    for passage in [*filter(emotion.search, utterances), *quoted]:
        passage = passage.strip(" .,!?")
        if " " in passage and passage in question:
            text = text.replace(passage, " ")
    return text
