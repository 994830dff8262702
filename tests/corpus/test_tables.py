import csv
import io
import json
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coffee.corpus import AmbiguousTable, Dialogue, Layout, Turn, layout, limits, read_bytes, read_text
from coffee.emotions import EMOTIONS
from coffee.errors import CoffeeError


def table(text, name="a.csv", **options):
    return read_bytes(text.encode(), name, **options)


def texts(corpus):
    return {dialogue.id: [turn.text for turn in dialogue.turns] for dialogue in corpus.dialogues}


def workbook(hidden=(), **sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def test_meld_columns():
    corpus = table(
        "Sr No.,Utterance,Speaker,Emotion,Sentiment,Dialogue_ID,Utterance_ID,Episode\n"
        "1,NA,Anu,Sad,negative,7,10,3\n2,null,Dev,,,7,2,3\n3,None,NA,NA,,9,0,3\n"
    )
    assert texts(corpus) == {"7": ["null", "NA"], "9": ["None"]}
    first, second, third = corpus.turns()
    assert second == Turn("Anu", "NA", "sadness", {"Sr No.": "1", "Sentiment": "negative", "Episode": "3"})
    assert (first.gold, third.gold, third.speaker) == (None, None, "NA")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("text\nhaan, theek\nna; kabhi nahi", {"0": ["haan, theek", "na; kabhi nahi"]}),
        ("My study\ntext\nek", {"0": ["ek"]}),
        ("Transcript\n\nwho;said\nA;ek\n;\nB;message", {"0": ["ek", "message"]}),
        ("sep=;\nspeaker;text\nA;ek, do", {"0": ["ek, do"]}),
        ('speaker, text\nA, "ek, do"', {"0": ["ek, do"]}),
        ('speaker\ttext\nA\t"ruko\nB\t"na" bola', {"0": ['"ruko', '"na" bola']}),
        ("speaker,text\nA,ek\nspeaker,text\nB,do", {"0": ["ek", "do"]}),
        ("dialogue,text\n1.0,ek\n,do\n2,teen\n1,chaar", {"1": ["ek", "do", "chaar"], "2": ["teen"]}),
        ("episode,text\na,ek\nb,do", {"a": ["ek"], "b": ["do"]}),
        ("turn,text\n1,ek\n2,do\n1,teen\n2,chaar", {"0": ["ek", "do"], "1": ["teen", "chaar"]}),
        ("dialogue,turn,text\nx,2,ek\nx,1,do\nx,2,teen", {"x": ["ek", "do", "teen"]}),
        ("text\n'=1\n'-_-\n'tis\n''=1\n'", {"0": ["=1", "-_-", "'tis", "'=1", "'"]}),
    ],
)
def test_tables_as_people_make_them(text, expected):
    assert texts(table(text)) == expected


def test_what_is_left_out_is_counted():
    corpus = table("Title\nspeaker,text\nA,\nB,ek\nspeaker,text\n")
    assert corpus.left_out == {"rows above the header": 1, "rows with no text": 1, "repeated headers": 1}


def test_excels_unicode_text_and_pasted_cells():
    text = "Speaker\tText\r\nAnu\tsuno: डर\r\n"
    assert list(read_bytes(text.encode("utf-16"), "a.txt").turns()) == [Turn("Anu", "suno: डर")]
    assert list(read_text(text).turns()) == [Turn("Anu", "suno: डर")]
    assert texts(read_text("Anu: bhejo, message, name\nDev: ok")) == {"0": ["bhejo, message, name", "ok"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\n\ntext,label\nek,joy\ndo,Bored", r'Row 5 .* "Bored"'),
        ("speaker,text\nA,ek\nB,haan, theek", "Row 3 has more cells"),
        ('speaker,text\nA,"ruko\nB,do\nA,teen', "Row 2 has a double quote"),
    ],
)
def test_mistakes_name_their_row(text, cause):
    with pytest.raises(CoffeeError, match=cause):
        table(text)


@pytest.mark.parametrize(
    ("text", "role", "choices", "columns", "turn"),
    [
        ("kaun;baat\nA;ek", "text", ("kaun", "baat"), {"text": "BAAT", "speaker": "kaun"}, Turn("A", "ek")),
        ("A\tek", "text", ("A", "ek"), {"text": "2", "speaker": "1"}, Turn("A", "ek")),
        ("Speaker,Dialogue\nA,ek", "text", ("Speaker", "Dialogue"), {"text": "Dialogue"}, Turn("A", "ek")),
        ("text,text\nek,do", "text", ("text", "text (2)"), {"text": "text (2)"}, Turn("", "do", None, {"text": "ek"})),
        (
            "text,emotion,label\nek,joy,1",
            "gold",
            ("emotion", "label"),
            {"gold": ""},
            Turn("", "ek", None, {"emotion": "joy", "label": "1"}),
        ),
    ],
)
def test_ambiguous_columns_are_offered(text, role, choices, columns, turn):
    with pytest.raises(AmbiguousTable, match=f"--column {role}=") as caught:
        table(text)
    assert (caught.value.role, caught.value.choices) == (role, choices)
    assert list(table(text, columns=columns).turns()) == [turn]


def test_a_wrong_choice_is_named():
    with pytest.raises(AmbiguousTable, match='"mood"'):
        table("text\nek", columns={"gold": "mood"})
    with pytest.raises(CoffeeError, match='role "colour"'):
        table("text\nek", columns={"colour": "text"})


def test_the_one_sheet_with_dialogue_is_found():
    rows = [["Title"], [], [None, "Speaker", "Text", "Dialogue", "age"], [None, "A", 420, 3.0, 24]]
    corpus = read_bytes(workbook(["Old"], Notes=[["made in May"]], Old=[["text"], ["x"]], Data=rows), "a.xlsx")
    assert corpus.dialogues == (Dialogue("3", (Turn("A", "420", None, {"age": "24"}),)),)
    assert '"Data"' in corpus.form


def test_a_sheet_keeps_excels_row_and_column_numbers():
    data = workbook(A=[[], [None, "Anu", "ek", "joy"], [], [None, "Dev", "do", "glee"]])
    assert texts(read_bytes(data, "a.xlsx", columns={"text": "3"})) == {"0": ["ek", "do"]}
    with pytest.raises(CoffeeError, match="Row 4 "):
        read_bytes(data, "a.xlsx", columns={"text": "3", "gold": "4"})


def test_cells_read_as_excel_shows_them():
    rows = [["text", "day", "age"], ["a_x000D_\nb _xD83D__xDE02_", date(2024, 3, 14), "#N/A"]]
    (turn,) = read_bytes(workbook(A=rows), "a.xlsx").turns()
    assert (turn.text, turn.extras) == ("a\nb 😂", {"day": "2024-03-14 00:00:00", "age": "#N/A"})


def test_a_stray_cell_in_the_far_corner_is_named():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "text", "x"
    book.save(buffer)
    with pytest.raises(CoffeeError, match="far from its table"):
        read_bytes(buffer.getvalue(), "a.xlsx")


def test_ambiguous_sheets_are_offered():
    data = workbook(One=[["text"], ["ek"]], Two=[["Who", "Utterance"], ["A", "do"]])
    for sheet in (None, "Three"):
        with pytest.raises(AmbiguousTable, match="--sheet") as caught:
            read_bytes(data, "a.xlsx", sheet=sheet)
        assert (caught.value.role, caught.value.choices) == ("sheet", ("One", "Two"))
    assert texts(read_bytes(data, "a.xlsx", sheet="two")) == {"0": ["do"]}
    assert layout(data, "a.xlsx").sheet == "One"
    roles = {"text": "Utterance", "speaker": "Who"}
    assert layout(data, "a.xlsx", sheet="Two") == Layout(("One", "Two"), "Two", ("Who", "Utterance"), roles)


def test_the_limit_on_turns_is_exact(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TURNS", 3)
    assert len(texts(read_bytes(workbook(A=[["text"], *[["x"]] * 3]), "a.xlsx"))["0"]) == 3
    with pytest.raises(CoffeeError, match="turns"):
        read_bytes(workbook(A=[["text"], *[["x"]] * 4]), "a.xlsx")


TURNS = st.builds(
    Turn,
    st.sampled_from(["", "Anu", "@dev", "NA"]),
    st.text('a ड😠,;|\t\n"=+-@\u2028', min_size=1).filter(str.strip) | st.sampled_from(["None", "007", "text"]),
    st.sampled_from([None, *EMOTIONS]),
    st.sampled_from([{}, {"age": "24"}, {"label": "-1"}]),
)
DIALOGUES = st.dictionaries(
    st.sampled_from(["0", "10", "02", "-x"]), st.lists(TURNS, min_size=1, max_size=4).map(tuple), min_size=1
).map(lambda found: tuple(Dialogue(*item) for item in found.items()))


def output(dialogues):
    return [
        {"dialogue": dialogue.id, "turn": number, "speaker": turn.speaker, "text": turn.text, "gold": turn.gold}
        | {f"user.{name}": turn.extras.get(name) for name in ("age", "label")}
        for dialogue in dialogues
        for number, turn in enumerate(dialogue.turns)
    ]


@given(DIALOGUES, st.sampled_from(",;\t"))
def test_our_csv_reads_back(dialogues, separator):
    predicted = {"plain": "joy", "coffee": "fear", "plain.anger": 0.1, "llm": "joy", "topics": "a", "xWant": "to go"}
    rows = [row | predicted for row in output(dialogues)]
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)
    writer.writerow(rows[0])
    writer.writerows([f"'{cell}" if str(cell)[:1] in tuple("=+-@") else cell for cell in row.values()] for row in rows)
    assert read_bytes(buffer.getvalue().encode("utf-8-sig"), "a.csv").dialogues == dialogues


@given(DIALOGUES)
def test_our_json_lines_read_back(dialogues):
    predicted = {"plain": {"label": "joy", "probabilities": {"joy": 1}}, "llm": None, "cut": False}
    text = "\n".join(json.dumps(row | predicted, ensure_ascii=False) for row in output(dialogues))
    assert table(text, "a.jsonl").dialogues == dialogues
