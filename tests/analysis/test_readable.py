import json
from base64 import b64decode

import numpy as np
import pytest

from analysis import readable
from analysis.features import add_features
from analysis.figures.slices import key_words_figure, systems_figure
from analysis.filter import Filter
from analysis.keyness import keyness
from analysis.mixing import errors_by_mixing
from analysis.slices import Slice, scores_by
from analysis.trust import calibration
from tests.tables import prediction_table, table_of

TABLE = add_features(prediction_table())


def test_a_gap_is_called_chance_unless_the_intervals_are_apart():
    assert "could be chance" in readable.score_sentence(scores_by(TABLE, "user.setting"))
    planted = TABLE.assign(coffee=TABLE["gold"].where(TABLE["speaker"] != "Dev", TABLE["coffee"]))
    sentence = readable.score_sentence(scores_by(planted, "speaker"))
    assert "worst on “Dev”" in sentence
    assert "chance" not in sentence


def test_only_slices_that_survive_the_correction_are_reliable():
    found = [Slice(Filter(speaker=name), 30, 12, 0.2, 0.5, p) for name, p in (("Anu", 0.0001), ("Dev", 0.06))]
    assert readable.slice_table(found, "Accuracy")["Verdict"].tolist() == ["reliable", "could be chance"]
    assert "1 reliable" in readable.search_sentence(found)
    assert "none reliable" in readable.search_sentence(found[1:])


def test_mixing_by_hand():
    table = add_features(table_of(["ghar office ghar", "ghar", "office late"], speaker=["Anu", "Anu", ""]))
    assert readable.mixing_sentence(table).startswith("33% of 3 utterances switch language. 50% of the words")
    frame = readable.mixing_table(table, "speaker")
    assert frame.index.tolist() == ["Anu", "(none)"]
    assert frame.iloc[0][["Mean CMI", "Pooled CMI", "Mean switches"]].tolist() == pytest.approx([50 / 3, 25, 1])


def test_one_utterance_claims_nothing():
    table = add_features(table_of(["!"]))
    assert "no Hindi or English" in readable.mixing_sentence(table)
    assert "nothing to compare" in readable.error_sentence(errors_by_mixing(table))
    assert readable.score_table(scores_by(table, "speaker"))["95% with"].isna().all()


def test_calibration_in_words():
    sure, right = TABLE["plain_confidence"].mean(), (TABLE["plain"] == TABLE["gold"]).mean()
    found = calibration(TABLE)
    assert f"{sure:.0%} sure on average, {right:.0%} right" in readable.calibration_sentence(found, "plain")
    assert [len(rows) for rows in found.rows] == readable.calibration_table(found)["n"].tolist()


def test_whiskers_end_at_the_interval():
    scores = scores_by(TABLE, "speaker")
    bars = systems_figure(scores, "speaker", "Accuracy", "_accuracy").data[1]
    lows = [y - down for y, down in zip(bars.y, bars.error_y.arrayminus, strict=True)]
    assert lows == pytest.approx(scores["coffee_accuracy_low"].tolist())


def test_a_missing_interval_reaches_the_browser_as_missing_and_not_as_null():
    """Plotly draws null as an interval of no width, which looks like certainty."""
    sent = json.loads(systems_figure(scores_by(TABLE[:16], "speaker"), "speaker", "F1").to_json())
    assert np.isnan(np.frombuffer(b64decode(sent["data"][0]["error_y"]["array"]["bdata"]))).all()


def test_a_key_words_bar_points_to_its_word(monkeypatch):
    monkeypatch.setattr("analysis.figures.slices._KEY_WORDS", 2)
    words = keyness(TABLE[:100], TABLE[100:], 0)
    figure = key_words_figure(words, ("first", "second"))
    pointed = [words.index[place] for bars in figure.data for (place,) in bars.customdata]
    assert pointed == list(figure.layout.xaxis.ticktext) == [*words.index[:2], *words.index[-2:]]
