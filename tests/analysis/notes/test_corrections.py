import pyarrow as pa
import pytest

from analysis.features import add_features
from analysis.mixing import mixing
from analysis.notes import apply_corrections, correct_word, corrections, remove_correction, with_keys
from coffee.errors import CoffeeError
from tests.tables import table_of


@pytest.fixture(params=["lists", "arrays, as read from the cache"])
def table(request):
    table = table_of(["main ghar Main nahi", "the main office", "kya"])
    if request.param != "lists":
        table = pa.Table.from_pandas(table).to_pandas()
    return with_keys(table.set_axis([7, 8, 9]))


def column(table, name):
    return [" ".join(values) for values in apply_corrections(table)[name]]


def test_one_occurrence_changes_and_the_measures_follow(table):
    correct_word(table.iloc[0], 2, language="hi", gloss="I")
    assert column(table, "languages") == ["en hi hi hi", "en en en", "hi"]
    assert column(table, "glosses")[:2] == ["main home I not", "the main office"]
    assert mixing(apply_corrections(table)).loc[7, ["cmi", "switches"]].tolist() == [25, 1]
    assert apply_corrections(add_features(table)).loc[7, ["cmi", "dominant"]].tolist() == [25, "Hindi"]
    assert mixing(table).loc[7, ["cmi", "switches"]].tolist() == [50, 3]


def test_one_occurrence_outranks_all_and_both_can_be_removed(table):
    correct_word(table.iloc[1], 1, language="en")
    correct_word(table.iloc[0], 0, language="hi", everywhere=True)
    assert column(table, "languages") == ["hi hi hi hi", "en en en", "hi"]
    assert column(table_of(["MAIN late"]), "languages") == ["hi en"]
    listed = corrections(table)
    assert listed["text"].fillna("").tolist() == ["the main office", ""]
    assert corrections(table_of(["main"]))["everywhere"].tolist() == [True]
    remove_correction(listed.iloc[0])
    assert column(table, "languages")[1] == "en hi en"
    remove_correction(listed.iloc[1])
    assert apply_corrections(table) is table


def test_correcting_everywhere_includes_the_occurrence_in_hand(table):
    correct_word(table.iloc[0], 0, language="name")
    correct_word(table.iloc[0], 0, language="hi", everywhere=True)
    assert column(table, "languages")[0] == "hi hi hi hi"
    assert len(corrections(table)) == 1


def test_language_and_gloss_are_corrected_apart(table):
    correct_word(table.iloc[0], 1, language="en")
    correct_word(table.iloc[0], 3, gloss="")
    correct_word(table.iloc[1], 0, gloss=" were ")
    correct_word(table.iloc[1], 0, language="hi")
    correct_word(table.iloc[1], 2, language="name")
    assert column(table, "glosses")[:2] == ["main ghar main ", "were main "]
    assert column(table, "languages")[:2] == ["en en en hi", "hi en name"]


def test_a_word_that_is_absent_changes_nothing(table):
    correct_word(table.iloc[0], 0, language="hi", everywhere=True)
    assert column(table_of(["late", "kya"]), "languages") == ["en", "hi"]


@pytest.mark.parametrize("change", [{}, {"language": "Hindi"}])
def test_mistakes_are_refused(table, change):
    with pytest.raises(CoffeeError, match="language"):
        correct_word(table.iloc[0], 0, **change)
