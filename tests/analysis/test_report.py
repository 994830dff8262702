import html
import re
from collections import Counter

import pytest
from sklearn.metrics import f1_score

from analysis import notes
from analysis.caveats import WRITTEN
from analysis.filter import EVERYTHING, Filter
from analysis.report import report
from coffee.corpus import read
from coffee.errors import CoffeeError
from coffee.model.card import Card
from coffee.paths import SHIPPED_MODEL
from tests.tables import prediction_table, table_of

DEMO = read("demo")


def text_of(table, where=EVERYTHING):
    page = (
        report(table, DEMO, Card.read(SHIPPED_MODEL), "mine", where)
        .decode()
        .partition("<body>")[2]
        .partition("<script>")[0]
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def test_it_reports_the_filtered_rows():
    table = prediction_table()
    rows = table[table["speaker"] == "Dev"]
    text = text_of(table, Filter(speaker="Dev"))
    assert f"on {len(rows)} utterances" in text
    assert f"With commonsense {f1_score(rows['gold'], rows['coffee'], average='weighted'):.3f}" in text
    wrong = Counter((gold, said) for gold, said in zip(rows["gold"], rows["coffee"], strict=True) if gold != said)
    gold, said, n = re.search(r"(\w+) read as \S+ (\w+) : (\d+) of", text).groups()
    assert wrong[gold, said] == int(n) == max(wrong.values())
    assert "Filter: Speaker: Dev" in text
    assert WRITTEN in text


def test_an_example_comes_with_earlier_turns_that_the_filter_leaves_out():
    table = table_of(["office late", "ghar"], speaker=["Anu", "Dev"], coffee="joy")
    assert "Anu office late" in text_of(table, Filter(speaker="Dev"))


def test_a_name_in_the_filter_stays_text():
    name = "<img src=x onerror=alert(1)>"
    assert f"Filter: Speaker: {name}." in text_of(table_of(["ghar"], speaker=name), Filter(speaker=name))


def test_notes_are_counted():
    table = notes.attach(table_of(["ghar", "darr"]))
    notes.save_note(table.iloc[0], notes.Note(), notes.Note(tag="sarcasm"))
    assert "sarcasm 1 1.00 0" in text_of(notes.attach(table))


def test_without_gold_it_claims_no_score():
    table = prediction_table(gold=False)
    text = text_of(table)
    assert f"Commonsense changed {(table['plain'] != table['coffee']).sum()} answers" in text
    assert f"joy {(table['plain'] == 'joy').sum()} {(table['coffee'] == 'joy').sum()}" in text
    assert "F1" not in text


def test_one_utterance_and_none():
    assert "too few dialogues to tell" in text_of(table_of(["डर"]))
    with pytest.raises(CoffeeError, match="filter"):
        text_of(table_of(["डर"]), Filter(speaker="Nobody"))
