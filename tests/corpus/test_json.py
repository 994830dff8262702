import pytest

from coffee.corpus import Dialogue, Turn, read_bytes
from coffee.errors import CoffeeError


def read_json(text):
    return read_bytes(text.encode(), "a.json")


def test_semeval_ids_are_indices():
    corpus = read_json(
        '[{"episode": "one", "speakers": [NaN, "b"], "utterances": [" ek ", ""], "labels": ["Happy", "joy"]},'
        ' {"utterances": []}, {"utterances": ["do"]}]'
    )
    assert corpus.dialogues == (
        Dialogue("0", (Turn("", " ek ", "joy", {"episode": "one"}),)),
        Dialogue("2", (Turn("", "do"),)),
    )
    assert corpus.left_out == {"turns with no text": 1}


@pytest.mark.parametrize(
    "text",
    [
        '{"utterances": ["ek", "do"]}',
        '{"data": [{"utterances": ["ek"]}, {"utterances": ["do"]}]}',
        '{"utterances": ["ek"]}\n{"utterances": ["do"]}',
        '[{"Text": "ek"}, {"Text": "do", "note": [1]}]',
        '{\n "text": "ek"\n}\n\n{"text": "do"}\n',
    ],
)
def test_shapes(text):
    assert [turn.text for turn in read_json(text).turns()] == ["ek", "do"]


def test_half_an_emoji_becomes_printable():
    assert next(read_json('{"text": "ek \\ud83d"}').turns()).text == "ek ?"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"utterances": ["ek", "do"], "speakers": ["a"]}]', 'Dialogue 0 has 2 utterances but not as many "speakers"'),
        ('[{"utterances": ["ek"]}, {"speakers": []}]', "Dialogue 1 has no list"),
        ('[{"utterances": ["ek", "do"], "emotions": ["joy", 3]}]', 'Turn 1 of dialogue 0 .* "3"'),
        ('{"text": "ek"}\n\n{"text": "do", "gold": "meh"}', 'Line 3 .* "meh"'),
        ('[{"text": "ek"}, {"text": "do", "gold": "meh"}]', 'Object 2 .* "meh"'),
        ('{"text": "ek"}\n{"text": }', "Line 2 is not valid JSON"),
        ("[1, 2]", "not made of objects"),
        ("[]", "neither turns nor dialogues"),
        pytest.param("[" * 100_000, "too deep", id="deep"),
    ],
)
def test_mistakes_name_their_place(text, cause):
    with pytest.raises(CoffeeError, match=cause):
        read_json(text)
