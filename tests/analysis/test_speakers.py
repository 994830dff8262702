from analysis.corpus_statistics import statistics
from analysis.export.predictions import prediction_rows
from analysis.features import add_features, values
from analysis.filter import Filter
from analysis.slices import scores_by
from tests.tables import table_of

TYPED = ["ANU", "dev", "Anu", "Dev", "Anu", ""]
TABLE = add_features(table_of(["ghar"] * 6, speaker=TYPED, gold=["joy", "joy", "fear", "joy", "fear", "joy"]))


def test_a_speaker_is_one_group_under_the_commonest_or_first_spelling():
    assert scores_by(TABLE, "speaker")["n"].to_dict() == {"Anu": 3, "dev": 2, "(none)": 1}
    assert values(TABLE[:1], "speaker").tolist() == ["Anu"]
    assert TABLE["flip"][:5].tolist() == ["first turn", "first turn", "flip", "no flip", "no flip"]
    assert statistics(TABLE).speakers_per_dialogue == 2


def test_a_filter_finds_every_spelling_by_any():
    assert Filter(speaker="anu").apply(TABLE).index.tolist() == [0, 2, 4]
    assert Filter(speaker="(none)").apply(TABLE).index.tolist() == [5]


def test_exports_keep_names_as_typed():
    assert [row["speaker"] for row in prediction_rows(TABLE)] == TYPED
