import io

import numpy as np
import openpyxl
import pandas as pd

from analysis.export.frames import encode_frame

SCORES = pd.DataFrame(
    {"n": [12, 3], "gain": [-0.04567, np.nan], "interval": [(-0.1, 0.25), None]},
    pd.Index(["=Anu", "Dev"], name="speaker"),
)


def lines(frame, form):
    return encode_frame(frame, form).decode("utf-8-sig").splitlines()


def test_csv_guards_text_but_not_numbers():
    assert lines(SCORES, "csv") == ["speaker,n,gain,interval", "'=Anu,12,-0.04567,'-0.100; 0.250", "Dev,3,,"]


def test_a_workbook_keeps_numbers_as_numbers():
    frame = SCORES.assign(band=pd.cut([1, 3], [0, 2, 4]), count=pd.array([1, None], "Int64"))
    sheet = openpyxl.load_workbook(io.BytesIO(encode_frame(frame, "xlsx"))).active
    assert list(sheet.values)[1:] == [
        ("=Anu", 12, -0.04567, "-0.100; 0.250", "(0, 2]", 1),
        ("Dev", 3, None, None, "(2, 4]", None),
    ]


def test_only_a_telling_index_is_written():
    frame = pd.DataFrame({"gold": ["joy"]}, [41])
    assert lines(frame, "csv") == ["gold", "joy"]
    assert lines(frame.set_axis(["a"]), "csv") == [",gold", "a,joy"]
    assert lines(frame.rename_axis("gold"), "csv") == ["gold,gold", "41,joy"]
    assert lines(frame[:0], "csv") == ["gold"]


def test_levels_are_flattened():
    index = pd.MultiIndex.from_tuples([("Anu", "joy")], names=["speaker", "gold"])
    frame = pd.DataFrame({("plain", "f1"): [0.5], ("coffee", "f1"): [0.25]}, index)
    assert lines(frame, "csv") == ["speaker,gold,plain f1,coffee f1", "Anu,joy,0.5,0.25"]


def test_latex_is_a_booktabs_table():
    assert lines(SCORES[["n", "gain"]], "tex")[1:] == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"speaker & n & gain \\",
        r"\midrule",
        r"=Anu & 12 & $-$0.046 \\",
        r"Dev & 3 &  \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_latex_shows_text_as_typed():
    frame = pd.DataFrame({"macro_f1 %": [r"\input{x} & $5 #1", "[laughs]\n\n~a^b--c", "*<डर>\0|"]})
    assert lines(frame, "tex")[3:8] == [
        r"macro\_f1 \% \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} \& \$5 \#1 \\",
        r"{[}laughs{]} \textasciitilde{}a\textasciicircum{}b-{}-c \\",
        r"{*}\textless{}डर\textgreater{} \textbar{} \\",
    ]
