from pathlib import Path

import pytest

from coffee.corpus import Turn, read, read_bytes
from coffee.errors import CoffeeError
from coffee.language.tokens import split

SAMPLES = Path(__file__).parent / "samples"


def chat(tiers, languages="hin, eng"):
    return read_bytes(f"@Begin\n@Languages:\t{languages}\n{tiers}\n@End\n".encode(), "a.cha")


def test_chat_keeps_participants_labels_and_marks():
    corpus = read(SAMPLES / "station.cha")
    details = {"age": "24;", "sex": "female", "role": "Adult"}
    assert next(corpus.turns()) == Turn("Meera", "train nikal gayi, ab kya?", "fear", details, {0: "en"})
    assert corpus.left_out == {"utterances with no words": 1}


@pytest.mark.parametrize(
    ("tier", "languages", "text", "marks"),
    [
        ("woh late@s hai .", "hin, eng", "woh late hai.", {"late": "en"}),
        ("so yaar@s !", "eng, hin", "so yaar!", {"yaar": "hi"}),
        ("[- eng] go to ghar@s .", "hin, eng", "go to ghar.", {"go": "en", "to": "en", "ghar": "hi"}),
        (
            "डर ice+cream@s:eng trainon@s:eng+hin",
            "hin",
            "डर ice cream trainon",
            {"ice": "en", "cream": "en", "trainon": "other"},
        ),
        (
            "&-um <main to> [/] (be)cause@s &=laughs xxx na:hi +...",
            "hin",
            "um main to because nahi...",
            {"because": "en"},
        ),
        ("gaga@si (1.5) 0hai 007 +/?", "hin, eng", "gaga 007?", {}),
    ],
)
def test_chat_codes_go_and_language_marks_stay(tier, languages, text, marks):
    (turn,) = chat(f"*ANU:\t{tier}", languages).turns()
    words = {start: word for word, start, _ in split(turn.text)}
    assert (turn.speaker, turn.text) == ("ANU", text)
    assert {words[start]: language for start, language in turn.languages.items()} == marks


def test_chat_episodes_and_labels_of_silence():
    corpus = chat("*A:\tek .\n*B:\txxx .\n%emo:\tjoy\n@New Episode\n*A:\tdo .")
    assert [dialogue.turns for dialogue in corpus.dialogues] == [(Turn("A", "ek."),), (Turn("A", "do."),)]
    with pytest.raises(CoffeeError, match=r'Line 5 .* "meh"'):
        chat("*A:\tek\n\tdo .\n%xemo:\tmeh")


def tier(attributes, *annotations):
    inside = "".join(f"<ANNOTATION>{annotation}</ANNOTATION>" for annotation in annotations)
    return f"<TIER {attributes}>{inside}</TIER>"


def timed(name, start, end, value):
    return (
        f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="t{start}" TIME_SLOT_REF2="t{end}">'
        f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION>"
    )


def linked(name, parent, value):
    return (
        f'<REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}">'
        f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></REF_ANNOTATION>"
    )


def elan(*tiers, doctype=""):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{second}" TIME_VALUE="{second * 1000}"/>' for second in range(9))
    document = f"{doctype}<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{''.join(tiers)}</ANNOTATION_DOCUMENT>"
    return read_bytes(document.encode(), "a.eaf")


def test_elan_dependent_tiers_describe_their_utterance():
    corpus = elan(
        tier('TIER_ID="ref@Anu"', timed("a", 0, 1, "001")),
        tier('TIER_ID="tx@Anu" PARENT_REF="ref@Anu"', linked("b", "a", "ek")),
        tier('TIER_ID="ft@Anu" PARENT_REF="tx@Anu"', linked("c", "b", "one")),
    )
    assert list(corpus.turns()) == [Turn("Anu", "ek", None, {"ft": "one"})]


def test_elan_emotion_and_comment_tiers_are_not_speakers():
    corpus = elan(
        tier('TIER_ID="Emotion"', timed("e", 2, 4, "sad")),
        tier('TIER_ID="Dev"', timed("b", 2, 4, "do"), timed("c", 4, 5, "")),
        tier('TIER_ID="Anu"', timed("a", 0, 2, "ek")),
        tier('TIER_ID="comments"', timed("d", 7, 8, "a door")),
    )
    assert list(corpus.turns()) == [Turn("Anu", "ek"), Turn("Dev", "do", "sadness")]
    assert corpus.left_out == {"empty annotations": 1, "annotations outside any utterance": 1}


def test_elan_refuses_entities_and_missing_times():
    with pytest.raises(CoffeeError, match="damaged"):
        elan(tier('TIER_ID="A"', timed("a", 0, 1, "&x;")), doctype='<!DOCTYPE d [<!ENTITY x "ek">]>')
    with pytest.raises(CoffeeError, match="t99"):
        elan(tier('TIER_ID="A"', timed("a", 0, 99, "ek")))
