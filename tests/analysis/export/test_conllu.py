import re
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from analysis.export.conllu import to_conllu
from tests.tables import table_of

ODD = st.lists(st.sampled_from([*"#|=_\\\t\n\r\0\x1f\x85\u2028\xa0 \u0301\u095b😂", "darr", "डर", "www.a|b=c", "1.5"]))
TEXTS = ODD.map("".join)


def test_a_sentence_worked_out_by_hand():
    table = table_of(["Dev, darr hai", "office"], dialogue="scene 1", gold=["fear", None], coffee="fear")
    first, second, end = to_conllu(table).decode().split("\n\n")
    assert first.replace("\t_" * 7, "").splitlines() == [
        "# newdoc id = scene%201",
        "# sent_id = scene%201-0",
        "# text = Dev, darr hai",
        "# speaker = Anu",
        "# gold = fear",
        "# plain = neutral",
        "# coffee = fear",
        "1\tDev\tLang=name|SpaceAfter=No",
        "2\t,\tLang=other",
        "3\tdarr\tGloss=fear|Lang=hi",
        "4\thai\tLang=hi",
    ]
    assert ("newdoc" in second, "gold" in second, end) == (False, False, "")


@given(TEXTS, TEXTS)
def test_odd_text_keeps_to_the_format(text, other):
    table = table_of([f"{text}a{other}", "\0"], speaker=other, dialogue=f"d{other}")
    table["glosses"] = [[other] * len(words) for words in table["words"]]
    written = to_conllu(table).decode()
    assert unicodedata.is_normalized("NFC", written)
    sentence, end = written.split("\n\n")
    assert end == ""
    comments = dict(line[2:].split(" = ", 1) for line in sentence.splitlines() if line.startswith("#"))
    assert re.fullmatch(r"[^\s/]+", comments["sent_id"])
    rebuilt = ""
    for number, line in enumerate(sentence.splitlines()[len(comments) :], 1):
        fields = line.split("\t")
        assert (len(fields), fields[0]) == (10, str(number))
        assert all(field and field == field.strip() for field in fields)
        misc = dict(item.split("=") for item in fields[9].split("|"))
        assert misc.keys() <= {"Gloss", "Lang", "SpaceAfter"}
        rebuilt += fields[1] + ("" if "SpaceAfter" in misc else " ")
    assert unicodedata.normalize("NFC", rebuilt.strip()) == comments["text"]
