import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import live
from analysis.figures.timeline import timeline_figure
from coffee.corpus import Turn, read
from coffee.errors import CoffeeError
from tests.tables import table_of

TALK = (Turn("Anu", "Result aa gaya!"), Turn("badi wali didi", "Kab?"), Turn("Dev", "Sach?"), Turn("Dev", "Dikha"))


def said(turns):
    return [(turn.speaker, turn.text) for turn in turns]


@pytest.mark.parametrize(
    ("line", "speaker", "text"),
    [
        ("Maya: chalo", "Maya", "chalo"),
        ("anu:chalo", "Anu", "chalo"),
        ("Sharma ji : :) theek", "Sharma ji", ":) theek"),
        ("Badi wali didi: ruk", "badi wali didi", "ruk"),
        ("माँ: खाना खा लो", "माँ", "खाना खा लो"),
        ("Anu: yeh dekh [photo]", "Anu", "yeh dekh [photo]"),
        *(
            (line, "badi wali didi", line)
            for line in (
                "chalo",
                "5:30 baje aana",
                "https://a.test dekh",
                "accha :)",
                "Mera plan yeh hai: kal",
                "[joy]",
            )
        ),
    ],
)
def test_a_typed_line_names_its_speaker_or_answers_the_last(line, speaker, text):
    assert said(live.with_typed(TALK, line)) == [*said(TALK), (speaker, text)]


def test_unnamed_turns_alternate():
    assert [turn.speaker for turn in live.with_typed((), "ek\n\ndo\nteen")] == ["Speaker 1", "Speaker 2", "Speaker 1"]


def test_a_paste_is_one_dialogue_without_labels():
    turns = live.pasted("Anu: ek [joy]\n\nDev: do [fear]\n\nteen [joy]")
    assert turns == (Turn("Anu", "ek"), Turn("Dev", "do"), Turn("Anu", "teen"))


def test_limits_hold_however_a_turn_arrives():
    full = live.pasted(f"Anu: {'a' * 500}\n" * 200)
    assert len(full) == 200
    for refused, reason in [
        (lambda: live.with_typed(full, "aur"), "200 turns"),
        (lambda: live.pasted("Anu: a\n" * 201), "200 turns"),
        (lambda: live.with_typed((), "a" * 501), "501 characters"),
        (lambda: live.pasted("a" * 501), "501 characters"),
        (lambda: live.with_edit(TALK, 0, "Anu", "a" * 501), "501 characters"),
        (lambda: live.with_edit(TALK, 0, "A" * 41, "a"), "name"),
        (lambda: live.with_edit(TALK, 0, "Anu", " "), "no words"),
        (lambda: live.with_typed(TALK, "Anu:"), "no words"),
    ]:
        with pytest.raises(CoffeeError, match=reason):
            refused()


@given(st.text("ab :：[]()/5\t", max_size=14))
def test_a_line_loses_nothing_but_its_speaker(line):
    try:
        turns = live.with_typed((), line)
    except CoffeeError:
        assert line.strip().endswith((":", "："))
    else:
        assert [line.strip().endswith(turn.text) for turn in turns] == [True] * bool(line.strip())


def test_answers_hold_up_to_the_first_change():
    table = table_of([turn.text for turn in TALK], speaker=[turn.speaker for turn in TALK])
    assert len(live.answered((*TALK, Turn("Anu", "Le")), table)) == 4
    assert len(live.answered(TALK[:3], table)) == 3
    assert len(live.answered(live.with_edit(TALK, 2, "Anu", "Sach?"), table)) == 2
    assert len(live.answered(live.with_edit(TALK, 0, "Anu", "Nahi"), table)) == 0
    changed = TALK, TALK[:3], (*TALK, Turn("Anu", "Le")), live.with_edit(TALK, 3, "Anu", "Sach?")
    assert [len(live.answered(turns, table, sees_later=True)) for turns in changed] == [4, 0, 0, 0]


def test_every_demo_dialogue_has_its_own_title_and_opening():
    assert tuple(live.samples().values()) == read("demo").dialogues
    assert len({sample.turns[0].text for sample in live.samples().values()}) == len(live.samples())


def test_the_timeline_has_a_lane_a_speaker_and_marks_disagreement():
    figure = timeline_figure(table_of(list("abc"), speaker=["<b>", "Dev", "<b>"], coffee=["neutral", "joy", "neutral"]))
    points = figure.data[0]
    assert (points.x, points.y, points.text) == ((1, 2, 3), (0, 1, 0), ("😐", "😄", "😐"))
    assert points.marker.symbol == ("circle", "diamond", "circle")
    assert figure.layout.yaxis.ticktext == ("&#60;b&#62;", "Dev")
