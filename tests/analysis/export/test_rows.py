import csv
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coffee
from analysis import notes
from analysis.export import encode, read_rows
from analysis.export.predictions import prediction_rows
from analysis.features import add_features
from coffee import CoffeeError, Corpus, Dialogue, Turn
from coffee.corpus import read_bytes
from tests.tables import LABELS, prediction_table, table_of

FORMATS = ["csv", "xlsx", "jsonl"]
FORMULAS = ["=1+1", "+91 98", "-haan", "@Anu"]
PIECES = [*FORMULAS, *'",;|\t\n <&\\\u2028', "'a", "#N/A", "NA", "007", "3.0", "डर", "क्\u200dष", "😂", "text"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(categories=["L", "S"]), max_size=5).map("".join)
NAMES = TEXTS.map(str.strip)
TURNS = st.builds(
    Turn,
    NAMES,
    TEXTS.filter(str.strip),
    st.sampled_from([None, *LABELS]),
    st.dictionaries(st.sampled_from(["age", "text", "gate"]), NAMES.filter(bool)),
)
DIALOGUES = st.dictionaries(
    st.sampled_from(["0", "007", "-1", "=a", "घर 2"]), st.lists(TURNS, min_size=1, max_size=3).map(tuple), min_size=1
).map(lambda turns: tuple(Dialogue(*item) for item in turns.items()))


def table_for(dialogues):
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    return table_of(
        [turn.text for turn in turns],
        dialogue=[dialogue.id for dialogue in dialogues for _ in dialogue.turns],
        speaker=[turn.speaker for turn in turns],
        gold=[turn.gold for turn in turns],
        **{f"user.{name}": [turn.extras.get(name) for turn in turns] for name in ("age", "text", "gate")},
    ).assign(cut=True)


@pytest.mark.parametrize("form", FORMATS)
@given(DIALOGUES)
def test_files_read_back_to_the_same_turns(form, dialogues):
    for rows in (read_rows(Corpus("any", dialogues)), prediction_rows(table_for(dialogues))):
        assert read_bytes(encode(rows, form), f"out.{form}").dialogues == dialogues


@pytest.mark.parametrize("form", FORMATS)
def test_text_that_looks_guarded_keeps_its_apostrophes(form):
    turns = tuple(Turn("'@Anu", f"{apostrophes}{text}") for apostrophes in ("'", "''") for text in (*FORMULAS, "haan"))
    dialogues = (Dialogue("0", turns),)
    assert read_bytes(encode(read_rows(Corpus("any", dialogues)), form), f"out.{form}").dialogues == dialogues


@pytest.mark.parametrize("form", FORMATS)
def test_a_sorted_selection_with_notes_reads_back_in_turn_order(form, tmp_path):
    table = notes.attach(add_features(prediction_table(2, 4)))
    notes.save_note(table.iloc[1], notes.Note(), notes.Note("sarcasm", "=why", "joy"))
    path = tmp_path / f"out.{form}"
    path.write_bytes(encode(prediction_rows(notes.attach(table).iloc[[3, 6, 1]]), form))
    assert [[t.speaker, t.text, t.gold] for t in coffee.read(path).turns()] == (
        table.loc[[1, 3, 6], ["speaker", "text", "gold"]].to_numpy().tolist()
    )


def test_json_lines_have_the_documented_shape():
    table = table_of(["डर\u2028hai", "haan"], gold=[None, "joy"], coffee="fear", **{"user.age": [None, "30"]})
    table = notes.attach(add_features(table.assign(cut=[False, True])))
    notes.save_note(table.iloc[1], notes.Note(), notes.Note("sarcasm"))
    first, second = map(json.loads, encode(prediction_rows(notes.attach(table)), "jsonl").decode().splitlines())
    assert first == {"dialogue": "0", "turn": 0, "speaker": "Anu", "text": "डर\u2028hai", "gold": None} | {
        system: {"label": label, "probabilities": {name: table.loc[0, f"{system}.{name}"] for name in LABELS}}
        for system, label in {"plain": "neutral", "coffee": "fear"}.items()
    }
    assert {name: second[name] for name in second.keys() - first.keys()} == {
        "user.age": "30",
        "cut": True,
        "notes": {"tag": "sarcasm", "note": None, "corrected": None},
    }


def test_csv_has_a_byte_order_mark_and_no_formula():
    table = table_of(FORMULAS, speaker="=who").assign(tag="", note="@see", corrected="")
    data = encode(prediction_rows(table), "csv")
    assert data.startswith(b"\xef\xbb\xbfdialogue,turn,speaker,text,gold,plain,coffee,tag,note,corrected,plain.anger,")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [(row["speaker"], row["text"], row["note"]) for row in rows] == [
        ("'=who", f"'{f}", "'@see") for f in FORMULAS
    ]
    assert [float(row["coffee.joy"]) for row in rows] == table["coffee.joy"].tolist()


def test_a_workbook_holds_only_text_where_text_was_typed():
    data = encode(prediction_rows(table_of([*FORMULAS, "#N/A", "a\0b\x1bc\uffff"])), "xlsx")
    found = openpyxl.load_workbook(io.BytesIO(data)).active["D"][1:]
    assert [cell.value for cell in found] == [*FORMULAS, "#N/A", "a\ufffdb\ufffdc\ufffd"]
    assert {cell.data_type for cell in found} == {"s"}
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("text", ["_x0041_", "a_x000D_b", "<r>haan</r>", "{=1+1}", "http://a.test", " \t=1+1 "])
def test_a_workbook_takes_no_text_for_its_own_markup(text):
    data = encode([{"text": text}], "xlsx")
    assert [turn.text for turn in read_bytes(data, "a.xlsx").turns()] == [text]
    cell = openpyxl.load_workbook(io.BytesIO(data)).active["A2"]
    assert (cell.data_type, cell.hyperlink) == ("s", None)


def test_a_formula_after_blanks_is_guarded_too():
    assert encode([{"text": "\t=1+1"}], "csv").decode("utf-8-sig") == "text\r\n'\t=1+1\r\n"


def test_a_workbook_keeps_zero_and_false_and_names_infinity():
    data = encode([{"a": 0, "b": False, "c": float("inf"), "d": ""}], "xlsx")
    assert list(openpyxl.load_workbook(io.BytesIO(data)).active.values)[1] == (0, False, "inf", None)


def test_a_workbook_never_cuts_a_text_short():
    with pytest.raises(CoffeeError, match="export CSV instead"):
        encode([{"text": "a" * 40_000}], "xlsx")


def test_no_rows_give_a_header_alone():
    assert encode(prediction_rows(table_of(["haan"])[:0]), "csv") == b"\xef\xbb\xbfdialogue,turn,speaker,text,gold\r\n"


def test_writing_a_corpus_loads_no_heavy_library():
    script = (
        "import sys, coffee; from analysis.export import encode, read_rows;"
        "[encode(read_rows(coffee.read_text('Anu: haan')), form) for form in ('csv', 'jsonl')];"
        "print({'pandas', 'numpy', 'xlsxwriter', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
