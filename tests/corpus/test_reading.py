import gzip
import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coffee.corpus import MAX_BYTES, MAX_TURNS, SUFFIXES, layout, read, read_bytes, read_text
from coffee.emotions import EMOTIONS
from coffee.errors import CoffeeError

FOLDER = Path(__file__).parent / "samples"
SAMPLES = sorted(FOLDER.glob("[!.]*"))
EXPECTED = [json.loads(line) for line in (FOLDER / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


def spoken(corpus):
    (dialogue,) = corpus.dialogues
    return [{"speaker": turn.speaker, "text": turn.text} for turn in dialogue.turns]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@each_sample
def test_every_sample_reads_from_a_path_a_pipe_and_a_paste(sample, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sample.read_bytes())))
    assert read(sample).name == sample.name
    assert spoken(read(sample)) == EXPECTED
    assert spoken(read("-")) == EXPECTED
    assert spoken(read_text(sample.read_text(encoding="utf-8"))) == EXPECTED


@each_sample
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends(sample, encoding, newline):
    text = sample.read_text(encoding="utf-8-sig").replace("\n", newline)
    data = (("\ufeff" if encoding == "utf-16-be" else "") + text).encode(encoding)
    assert spoken(read_bytes(data, sample.name.upper())) == EXPECTED


@each_sample
def test_archives(sample):
    data = sample.read_bytes()
    archive = zipped(
        {f"x/{sample.name}": data, f"__MACOSX/x/._{sample.name}": b"\0", "x/~$a.xlsx": b"", "a.jpg": b"\xff"}
    )
    assert spoken(read_bytes(gzip.compress(data), sample.name + ".gz")) == EXPECTED
    assert spoken(read_bytes(archive, "export.zip")) == EXPECTED


def test_a_zip_gives_its_chat_rather_than_an_attached_file():
    archive = zipped({"notes.txt": "A: hi", "_chat.txt": (FOLDER / "whatsapp-ios.txt").read_bytes()})
    assert spoken(read_bytes(archive, "chat.zip")) == EXPECTED


@pytest.mark.parametrize("text", ["café", "it’s “late” – 5 €", "é"])
def test_windows_1252(text):
    assert spoken(read_bytes(f"Zoë: {text}".encode("cp1252"), "a.txt")) == [{"speaker": "Zoë", "text": text}]


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1), st.sampled_from(["utf-8", "utf-16"]))
def test_any_unicode_is_decoded_exactly(text, encoding):
    assert spoken(read_bytes(f"Anu: a{text}a".encode(encoding), "a.txt")) == [{"speaker": "Anu", "text": f"a{text}a"}]


def test_the_demo_is_labelled_with_every_emotion():
    demo = read("demo")
    assert demo.name == "demo"
    assert {turn.gold for turn in demo.turns()} == set(EMOTIONS)


def test_a_path_object_is_always_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("demo").write_text("Anu: mera")
    assert spoken(read(Path("demo"))) == [{"speaker": "Anu", "text": "mera"}]


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(CoffeeError, match="no file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(CoffeeError, match="folder"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b" \n", "a.txt", "no text"),
        (b"speaker,text\n", "a.csv", "No utterance"),
        (b",,\n,,\n", "a.csv", "text|empty"),
        (b"%PDF-1.7", "a.pdf", "PDF"),
        (b"\xd0\xcf\x11\xe0", "a.xls", r"\.xlsx"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.png", "not UTF-8"),
        (zipped({"word/document.xml": ""}), "a.docx", "Word"),
        (zipped({"a.txt": "x", "b.txt": "y"}), "a.zip", '"a.txt", "b.txt"'),
        (zipped({"a.jpg": "x"}), "a.zip", "holds no"),
        (zipped({"a.zip": zipped({"a.txt": "x"})}), "a.zip", "another archive"),
        (zipped({"a.txt.gz": gzip.compress(b"x")}), "a.zip", "another archive"),
        ("A: haan\nB: डर 😂".encode()[:-1], "a.txt", "Line 2 is cut short"),
        ("A: 😂\n\n".encode() + "B: café".encode("cp1252"), "a.txt", "Line 3 .* not UTF-8"),
        (zipped({"a.txt": "x"})[:40], "a.zip", "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "a.xlsx", "damaged"),
        (gzip.compress(b"Anu: haan")[:-6], "a.gz", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_their_cause(data, name, cause):
    with pytest.raises(CoffeeError, match=cause):
        read_bytes(data, name)


def test_a_zip_in_deflate64_is_not_called_damaged():
    data = bytearray(zipped({"a.txt": "A: x"}))
    data[data.index(b"PK\x01\x02") + 10] = 9
    with pytest.raises(CoffeeError, match="unpack it"):
        read_bytes(bytes(data), "a.zip")


def test_only_tables_have_sheets_and_columns():
    assert layout(b"Anu: haan", "a.txt") is None
    with pytest.raises(CoffeeError, match="leave out --sheet"):
        read("demo", sheet="Sheet1")


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: data,
        lambda data: gzip.compress(data, 1),
        lambda data: zipped({"_chat.txt": data}),
        lambda data: zipped({"xl/workbook.xml": data}),
    ],
    ids=["plain", "gz", "zip", "xlsx"],
)
def test_too_many_bytes(pack):
    with pytest.raises(CoffeeError, match="50 MB"):
        read_bytes(pack(b"a" * (MAX_BYTES + 1)), "big")


@pytest.mark.parametrize(
    ("start", "line", "end"),
    [
        ("", "A: x\n", ""),
        ("", "1/1/24, 9:00 - A: x\n", ""),
        ("@Begin\n", "*A:\tx\n", ""),
        ("speaker,text\n" + "A,x\n" * 100, "A,x\n", ""),
        ('[{"utterances": ["x"', ',"x"', "]}]"),
        ('[{"text": "x"}', ',{"text": "x"}', "]"),
    ],
    ids=["typed", "whatsapp", "chat", "csv", "semeval", "json"],
)
def test_too_many_turns(start, line, end):
    with pytest.raises(CoffeeError, match="200,000 turns"):
        read_text(start + line * (MAX_TURNS + 1) + end)


def workbook_bytes():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["text"])
    book.active.append(["haan"])
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [*(path.read_bytes() for path in SAMPLES), workbook_bytes(), zipped({"a.txt": "A: x"}), gzip.compress(b"A: x")],
    ids=[*(path.name for path in SAMPLES), "xlsx", "zip", "gz"],
)
@given(at=st.floats(0, 1), cut=st.integers(0, 30), junk=st.binary(max_size=4), suffix=st.sampled_from(SUFFIXES))
def test_damage_gives_a_sound_corpus_or_a_plain_message(data, at, cut, junk, suffix):
    start = int(at * len(data))
    with suppress(CoffeeError):
        corpus = read_bytes(data[:start] + junk + data[start + cut :], "a" + suffix)
        assert len({dialogue.id for dialogue in corpus.dialogues if dialogue.turns}) == len(corpus.dialogues) > 0
        assert all(turn.text.strip() for turn in corpus.turns())


def test_reading_text_loads_no_heavy_library():
    code = "import sys, coffee.corpus; coffee.corpus.read('demo'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "openpyxl", "pandas", "pooch", "torch"} & set(loaded)
