import pytest

from analysis.filter import Filter
from analysis.notes import CATEGORIES, Note, NoteConflict, attach, categories, note_of, save_note, summary
from tests.tables import prediction_table, table_of

LONG = ["Kal office mein kya hua tha yaar", "Boss ne phir se late tak roka", "haan", "Bahut gussa aaya mujhe"]


def corpus(**dialogues):
    texts = [text for turns in dialogues.values() for text in turns]
    return table_of(texts, dialogue=[name for name, turns in dialogues.items() for _ in turns])


def tag(table, at, category="sarcasm", **fields):
    row = attach(table).iloc[at]
    save_note(row, note_of(row), Note(category, **fields))


def tagged(table):
    rows = attach(table).query("tag != ''")
    return list(zip(rows["dialogue"], rows["turn"], strict=True))


def test_a_note_is_attached_beside_gold_and_can_be_filtered():
    table = prediction_table(3, 4).set_axis(range(100, 112))
    tag(table, 5, note=" 'quoted'; डर\nmore ", corrected="contempt")
    found = attach(table)
    assert note_of(found.loc[105]) == Note("sarcasm", "'quoted'; डर\nmore", "contempt")
    assert note_of(found.loc[104]) == Note()
    assert found[table.columns].equals(table)
    assert Filter(tag="sarcasm").apply(found).index.tolist() == [105]
    assert len(Filter(tag="(none)").apply(found)) == 11


def test_notes_survive_new_ids_gold_predictions_order_and_dialogues():
    tag(corpus(a=["kya", "haan"], b=["ghar", "haan"]), 3)
    again = corpus(x=["office", "haan"], y=["ghar ", "haan"], z=["kya", "haan"])
    assert tagged(again.assign(gold="joy", plain="fear", coffee="anger")) == [("y", 1)]


@pytest.mark.parametrize("at", range(8))
def test_no_two_places_share_a_note(at):
    table = corpus(a=["haan"] * 3, b=["haan"] * 3, c=["haan", "kya"])
    tag(table, at)
    assert attach(table)["tag"].ne("").tolist() == [place == at for place in range(8)]


def test_a_short_opening_in_another_corpus_has_no_note():
    tag(corpus(a=["haan", "kya"]), 0)
    assert tagged(corpus(a=["haan", "ghar"])) == []


def test_a_note_follows_its_passage_when_the_dialogue_changes_and_stays_one_note():
    before, after = corpus(a=LONG), corpus(a=["Suno", *LONG[:3], "Bohot gussa aaya", "Chhodo"])
    tag(before, 2)
    assert tagged(after) == [("a", 3)]
    tag(after, 3, "needs context")
    assert attach(before)["tag"].tolist() == ["", "", "needs context", ""]
    tag(after, 3, "")
    assert tagged(before) == tagged(after) == []


def test_a_repeated_passage_is_not_guessed_even_in_a_slice():
    table = corpus(a=LONG, b=LONG[:3])
    tag(table, 2)
    assert tagged(table) == [("a", 2)]
    assert tagged(attach(table)[4:]) == []
    assert tagged(corpus(c=[*LONG, "ok"], b=LONG[:3])) == []


def test_a_sorted_slice_can_be_attached_again():
    table = attach(prediction_table(3, 4))
    tag(table, 6)
    assert attach(table.iloc[[9, 6, 2]])["tag"].tolist() == ["", "sarcasm", ""]
    assert attach(table[:0]).empty


def test_two_tabs_editing_different_fields_lose_nothing():
    row = attach(table_of(["haan"])).iloc[0]
    save_note(row, Note(), Note(tag="sarcasm"))
    assert save_note(row, Note(), Note(note="tone")) == Note("sarcasm", "tone")
    assert save_note(row, Note(), Note(tag="sarcasm")) == Note("sarcasm", "tone")


@pytest.mark.parametrize("second", [Note(note="theirs", corrected="joy"), Note()])
def test_two_tabs_editing_one_field_conflict(second):
    table = table_of(["haan"])
    row, seen = attach(table).iloc[0], Note(note="first")
    save_note(row, Note(), seen)
    save_note(row, seen, Note(note="mine"))
    with pytest.raises(NoteConflict, match="another tab") as conflict:
        save_note(row, seen, second)
    assert note_of(attach(table).iloc[0]) == conflict.value.stored == Note(note="mine")
    assert save_note(row, conflict.value.stored, second) == second


def test_summary_counts_categories():
    table = prediction_table(2, 4)
    assert summary(attach(table)).empty
    for at, category in enumerate(["idiom", "sarcasm", "sarcasm", "sarcasm", ""]):
        tag(table, at, category, corrected="joy" if at > 2 else "")
    counts = summary(attach(table))
    assert counts.reset_index().to_numpy().tolist() == [["sarcasm", 3, 0.75, 1], ["idiom", 1, 0.25, 0]]
    assert categories() == [*CATEGORIES, "idiom"]
