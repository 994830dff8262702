from html.parser import HTMLParser

import pytest

from analysis.card import card_html, marked_words
from tests.tables import table_of

NASTY = '<img src=x onerror="alert(1)"> &amp; darr'


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_marked_words_keep_the_text_as_typed_and_carry_glosses():
    text = "Anu,  डर really?! 😨"
    parsed = Parsed(marked_words(table_of([text]).iloc[0]))
    assert parsed.text == text
    assert [attributes["data-hint"] for _, attributes in parsed.tags] == ["name", "Hindi: fear", "English"]


def test_a_corrected_gloss_stays_inside_its_attribute():
    parsed = Parsed(marked_words(table_of(["darr"]).assign(glosses=[[NASTY]]).iloc[0]))
    assert parsed.tags == [("span", {"class": "word hi", "data-hint": f"Hindi: {NASTY}"})]


def test_every_field_stays_text():
    fields = dict.fromkeys(["speaker", "gold", "tag", "note", "corrected"], NASTY)
    table = table_of([NASTY] * 2, **fields).assign(xWant=[[NASTY] * 3] * 2)
    parsed = Parsed(card_html(table.iloc[1], table.iloc[:1]))
    assert "img" not in {tag for tag, _ in parsed.tags}
    assert parsed.text.count(NASTY) == 12


@pytest.mark.parametrize(
    ("gold", "mark"), [("joy", "≠ fixed"), ("fear", "≠ broke"), ("anger", "≠ disagree"), (None, "≠ disagree")]
)
def test_a_disagreement_is_named(gold, mark):
    text = Parsed(card_html(table_of(["ghar"], gold=gold, plain="fear", coffee="joy").iloc[0])).text
    assert mark in text
    assert ("Gold" in text) == (gold is not None)


def test_an_overlong_utterance_is_marked_and_shortened():
    text = Parsed(card_html(table_of(["ghar " * 2000]).assign(cut=True).iloc[0])).text
    assert "✂ cut" in text
    assert "≠" not in text
    assert text.count("ghar") == 400
