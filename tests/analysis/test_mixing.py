import math
import statistics
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap

from analysis.filter import Filter
from analysis.mixing import MEASURES, errors_by_mixing, mixing, mixing_by
from analysis.scores import score
from coffee.errors import CoffeeError
from tests.tables import prediction_table, table_of


def test_the_worked_example():
    table = pd.DataFrame({"languages": ["en en hi hi other name hi hi en en en hi hi".split()]}, index=[7])
    row = mixing(table).loc[7]
    assert row[list(MEASURES)].tolist() == pytest.approx([45.4545, 3, 0.98361, 0.3, 0.99403, -0.48351], abs=5e-5)
    assert row["dominant"] == "Hindi"


def by_definition(utterances):
    utterances = [[tag for tag in tags if tag in ("hi", "en")] for tags in utterances]
    words = [tag for tags in utterances for tag in tags]
    spans = [len(list(run)) for tags in utterances for _, run in groupby(tags)]
    pairs = [tags[i] != tags[i - 1] for tags in utterances for i in range(1, len(tags))]
    if not words:
        return [0, 0, *[math.nan] * 4]
    shares = [words.count(tag) / len(words) for tag in set(words)]
    squares = sum(p * p for p in shares)
    mean, deviation = statistics.mean(spans), statistics.stdev(spans) if len(spans) > 1 else math.nan
    return [
        100 * (1 - max(shares)),
        sum(pairs),
        (1 - squares) / squares,
        statistics.mean(pairs) if pairs else math.nan,
        -sum(p * math.log2(p) for p in shares),
        (deviation - mean) / (deviation + mean),
    ]


@given(st.lists(st.lists(st.sampled_from(["hi", "en", "name", "other"]), max_size=9), min_size=1, max_size=5))
def test_measures_follow_their_definitions_alone_and_pooled(utterances):
    table = pd.DataFrame({"languages": pd.Series(utterances, dtype=object), "speaker": "Anu", "dialogue": "0"})
    for tags, found in zip(utterances, mixing(table)[list(MEASURES)].to_numpy().tolist(), strict=True):
        assert found == pytest.approx(by_definition([tags]), nan_ok=True)
    pooled = mixing_by(table, "speaker").loc["Anu", list(MEASURES)].tolist()
    assert pooled == pytest.approx(by_definition(utterances), nan_ok=True)


def test_alternating_pure_utterances_is_not_switching():
    table = table_of(["ghar hai", "the party", "ghar party"], speaker=["Anu", "Anu", "Dev"])
    pooled = mixing_by(table, "speaker")[["n", "cmi", "mean_cmi", "mixed", "switches"]]
    assert pooled.to_numpy().tolist() == [[2, 50, 0, 0, 0], [1, 50, 50, 1, 1]]


def test_the_interval_of_mean_cmi_resamples_whole_dialogues():
    table = prediction_table(dialogues=40)
    table = table.assign(languages=table["languages"].groupby(table["dialogue"]).transform(lambda s: [s.iloc[0]] * 8))
    table = table.assign(speaker=["Anu"] * 248 + ["Dev"] * 72).iloc[::-1]
    found = mixing_by(table, "speaker")
    anu = table[table["speaker"] == "Anu"]
    means = mixing(anu)["cmi"].groupby(anu["dialogue"]).mean()
    expected = bootstrap([means], np.mean, method="percentile", rng=0).confidence_interval
    assert found.loc["Anu", ["low", "high"]].tolist() == pytest.approx(expected, abs=0.5)
    assert found.loc["Dev", "dialogues"] == 9
    assert found.loc["Dev", ["low", "high"]].isna().all()


def test_error_rates_are_those_of_the_rows_that_the_filter_selects():
    table = prediction_table()
    errors = errors_by_mixing(table)
    assert errors.index.tolist() == ["0", "1 to 15", "16 to 30", "31 to 50"]
    assert errors["n"].sum() == len(table)
    for label, found in errors.iterrows():
        rows = Filter().narrowed("cmi", label).apply(table)
        assert found["plain"] == pytest.approx((rows["plain"] != rows["gold"]).mean())
        assert found["coffee_low"] == pytest.approx(1 - score(rows, "coffee").accuracy_interval[1])


def test_without_gold_or_rows():
    table = prediction_table(2, gold=False)
    assert mixing_by(table, "coffee")["n"].sum() == len(table)
    assert mixing_by(table_of([]), "speaker").empty
    assert errors_by_mixing(table_of(["!"]))["plain_low"].isna().tolist() == [True]
    with pytest.raises(CoffeeError, match="gold"):
        mixing_by(table, "gold")
    with pytest.raises(CoffeeError, match="gold"):
        errors_by_mixing(table)
