"""Each figure that docs/guide.md quotes, computed again from the demo corpus."""

from pathlib import Path

import pytest

import coffee
from analysis.concordance import concordance
from analysis.features import add_features
from analysis.filter import EVERYTHING, Filter
from analysis.keyness import Group, contrast
from analysis.readable import mixing_table
from coffee.cache import Results

GUIDE = " ".join((Path(__file__).parents[1] / "docs/guide.md").read_text("utf-8").split())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COFFEE_HOME", str(tmp_path_factory.mktemp("home")))
        return add_features(Results(coffee.read("demo"), coffee.load).table())


def test_the_size_of_the_demo(demo):
    assert f"{len(demo)} utterances in {demo['dialogue'].nunique()} dialogues" in GUIDE


@pytest.mark.parametrize("where", [EVERYTHING, Filter(length=(8, 15))], ids=["all", "8 to 15 words"])
def test_sadness_mixes_less_than_neutral(demo, where):
    found = mixing_table(where.apply(demo), "gold").loc[["neutral", "sadness"], ["n", "Mean CMI", "95% from", "95% to"]]
    rows = ["| {} | {} | {:.1f} | {:.1f} to {:.1f} |".format(*row) for row in found.itertuples()]
    assert " ".join(rows) in GUIDE
    assert found.at["sadness", "95% to"] < found.at["neutral", "95% from"]


def test_sorry_is_the_first_key_word_of_sadness(demo):
    words, *_ = contrast(demo, Group(Filter(gold="sadness")), Group(EVERYTHING), 3.84, 3)
    top = next(words.itertuples())
    said = f"*{top.Index}* occurs {top[1]} times in {top.dialogues} dialogues, and {top.reference_count} times under"
    assert said in GUIDE


def test_sorry_is_english_and_mostly_opens_its_turn(demo):
    lines = concordance(demo, "sorry")
    assert f"the first word in {(lines['word'] == 0).sum()} of its {len(lines)} lines" in GUIDE
    assert set(lines["language"]) == {"en"}
    assert f"*{demo['text'][lines['row'][0]].removesuffix('.')}*" in GUIDE
