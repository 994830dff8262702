import pytest
from hypothesis import given
from hypothesis import strategies as st

from coffee.corpus import Turn, read_text
from coffee.emotions import EMOTIONS
from coffee.errors import CoffeeError


@pytest.mark.parametrize(
    ("line", "turn"),
    [
        ("Anu: suno: ek baat", Turn("Anu", "suno: ek baat")),
        ("Anu:haan", Turn("Anu", "haan")),
        ("  Dr. Anu Rao :\thaan  ", Turn("Dr. Anu Rao", "haan")),
        ("Speaker 1: 15 log", Turn("Speaker 1", "15 log")),
        ("मीरा: डर लग रहा है", Turn("मीरा", "डर लग रहा है")),
        ("Anu: :)", Turn("Anu", ":)")),
        ("agli 6:15 pe hai", Turn("", "agli 6:15 pe hai")),
        ("dekho https://example.org", Turn("", "dekho https://example.org")),
        ("mast hai :D", Turn("", "mast hai :D")),
        ("maine usko bas itna kaha tha: ruko", Turn("", "maine usko bas itna kaha tha: ruko")),
        ("arre, suno: ruko", Turn("", "arre, suno: ruko")),
        ("Anu: wah [Happy]", Turn("Anu", "wah", "joy")),
        ("oh no[ SAD. ]", Turn("", "oh no", "sadness")),
        ("Anu: wah []", Turn("Anu", "wah")),
        ("Anu: wah [laughs loudly]", Turn("Anu", "wah [laughs loudly]")),
        ("Anu: dekho [1]", Turn("Anu", "dekho [1]")),
    ],
)
def test_a_line(line, turn):
    assert list(read_text(line).turns()) == [turn]


def test_blank_lines_part_dialogues():
    corpus = read_text("\nA: ek\nB:\nB: do\n \n\nA:\n\nA: teen")
    assert [(d.id, [t.text for t in d.turns]) for d in corpus.dialogues] == [("0", ["ek", "do"]), ("1", ["teen"])]
    assert corpus.left_out == {"lines with no text": 2}


def test_an_unknown_label_is_named_with_its_line():
    with pytest.raises(CoffeeError, match=r'Line 4 .* "very Bored"'):
        read_text("A: ek [joy]\nB: do\n\nA: teen [very Bored]")


def test_a_stray_bracket_in_unlabelled_text_is_speech():
    assert read_text("A: ek\nB: do\nA: teen [link]").dialogues[0].turns[2] == Turn("A", "teen [link]")


def test_other_label_sets():
    text = "A: ek [Bored]\nB: do [happy]"
    assert [turn.gold for turn in read_text(text, labels=None).turns()] == ["bored", "joy"]
    assert [turn.gold for turn in read_text(text, labels=["bored", "happy"]).turns()] == ["bored", "happy"]


TURNS = st.builds(
    Turn,
    st.sampled_from(["Anu", "Dev 2", "मीरा"]),
    st.text('ab डर😠:,;"?', min_size=1).map(str.strip).filter(bool),
    st.sampled_from([None, *EMOTIONS]),
)


@given(st.lists(st.lists(TURNS, min_size=1, max_size=4).map(tuple), min_size=1, max_size=4))
def test_what_is_typed_is_read(dialogues):
    blocks = [[f"{t.speaker}: {t.text}" + (f" [{t.gold}]" if t.gold else "") for t in turns] for turns in dialogues]
    corpus = read_text("\n\n".join(map("\n".join, blocks)))
    assert [dialogue.turns for dialogue in corpus.dialogues] == dialogues
