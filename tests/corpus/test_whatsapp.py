import time

import pytest

from coffee.corpus import read_text


def spoken(corpus):
    return [(turn.speaker, turn.text) for turn in corpus.turns()]


@pytest.mark.parametrize("date", ["09/10/2023", "9.10.23", "2023-10-09"])
@pytest.mark.parametrize("clock", ["23:11", "3:34:09 PM", "3:34\u202fam", "3:34\u00a0p.\u00a0m.", "15.34"])
@pytest.mark.parametrize("stamp", ["{0}, {1} - ", "{0} {1} - ", "\u200e[{0}, {1}] ", "[{0} {1}] ", "[{1}, {0}] "])
def test_stamps(date, clock, stamp):
    stamp = stamp.format(date, clock)
    corpus = read_text(f"{stamp}Anu: suno: ek\n\nDev: do\n{stamp}\u202a+91 00000 00000\u202c: null\n")
    assert spoken(corpus) == [("Anu", "suno: ek\n\nDev: do"), ("+91 00000 00000", "null")]
    assert next(corpus.turns()).extras["date"] == date


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Anu left", "system lines"),
        ('Anu changed the subject from "a" to "Goa: 2024"', "system lines"),
        ("Trip: \u200eMessages and calls are end-to-end encrypted.", "system lines"),
        ("Anu: \u200eMissed voice call, \u200eTap to call back", "system lines"),
        ("Anu: <Media omitted>", "media messages"),
        ("Anu: \u200e<attached: 00000012-PHOTO.jpg>", "media messages"),
        ("Anu: \u200eIMG-20231009-WA0001.jpg (file attached)", "media messages"),
        ("Anu: plan.pdf • \u200e3 pages \u200edocument omitted", "media messages"),
        ("Anu: POLL:\nkab?\nOPTION: kal (1 vote)", "media messages"),
        ("Anu: This message was deleted", "deleted messages"),
        ("Anu: \u200eYou deleted this message.", "deleted messages"),
        ("Anu:", "empty messages"),
    ],
)
def test_what_nobody_said_is_counted(line, reason):
    corpus = read_text(f"1/1/24, 9:00 - {line}\n1/1/24, 9:01 - Dev: haan")
    assert (spoken(corpus), corpus.left_out) == ([("Dev", "haan")], {reason: 1})


@pytest.mark.parametrize(
    "message",
    [
        "IMG-1.jpg (file attached)\ndekho",
        "<Media omitted>\ndekho",
        "dekho \u200eimage omitted",
        "dekho \u200e<This message was edited>",
    ],
)
def test_captions_and_edited_messages_are_speech(message):
    assert spoken(read_text(f"[1/1/24, 9:00:00] ~\u202fAnu: {message}")) == [("Anu", "dekho")]


def test_time_is_linear_in_messages_and_in_continuation_lines():
    def seconds(count):
        text = "1/1/24, 9:00 - Anu: haan theek hai\n" * count + "aur suno\n" * count
        start = time.process_time()
        assert len(read_text(text).dialogues[0].turns) == count
        return time.process_time() - start

    assert seconds(50_000) < 30 * max(seconds(5_000), 0.02)
