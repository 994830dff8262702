from collections import Counter

import pytest
from scipy import stats

from analysis.filter import Filter
from analysis.keyness import Group, contrast, keyness
from analysis.words import rows_with
from coffee.errors import CoffeeError
from tests.tables import prediction_table, table_of


def test_by_hand():
    target = table_of(["darr डर dar!", "darr hai 5", "hai kya kya"], dialogue=list("122"))
    found = keyness(target, table_of(["hai " * 4 + "khush " * 12]), least_g2=3.84)
    assert found.index.tolist() == ["darr", "kya", "khush"]
    darr = found.loc["darr"]
    assert darr[["count", "dialogues", "reference_count", "per_thousand", "log_ratio"]].tolist() == [4, 2, 0, 500, 4]
    assert rows_with(target, "darr").index.tolist() == [0, 1]


def test_g2_matches_scipy():
    table = prediction_table(6)
    sides = table[table["speaker"] == "Anu"], table[table["speaker"] != "Anu"]
    counts = [Counter(word for row in side["standards"] for word in row if word.isalpha()) for side in sides]
    found = keyness(*sides, least_g2=0)
    assert set(found.index) == set(counts[0] + counts[1])
    for word, g2 in found["g2"].items():
        observed = [[count[word], count.total() - count[word]] for count in counts]
        assert g2 == pytest.approx(stats.chi2_contingency(observed, False, "log-likelihood").statistic)


def test_one_word_or_none():
    assert keyness(table_of(["ghar"]), table_of(["ghar"])).empty
    for texts in ([], ["?"]):
        with pytest.raises(CoffeeError, match="no words"):
            keyness(table_of(["ghar"]), table_of(texts))


def test_errors_against_the_rest_share_no_row_and_an_unlabelled_row_is_no_error():
    table = table_of(["darr", "darr", "ghar", "ghar"], gold=["fear", "fear", "neutral", None], speaker=list("ABAA"))
    words, errors, rest = contrast(table, Group(Filter(speaker="A"), correct=False), Group(Filter()), 0, 1)
    assert (errors.tolist(), rest.tolist()) == ([0], [1, 2, 3])
    assert words.loc["darr", ["count", "reference_count"]].tolist() == [1, 1]


def test_a_word_of_one_dialogue_can_be_left_out():
    table = table_of(["darr darr darr kya", "kya", "ghar", "ghar"], dialogue=list("abcd"), speaker=list("AABB"))
    words, _, _ = contrast(table, Group(Filter(speaker="A")), Group(Filter()), 0, 2)
    assert words.index.tolist() == ["kya", "ghar"]
