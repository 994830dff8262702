import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix, f1_score

from analysis import results, scores
from analysis.export import read_rows
from analysis.results import claims, paper
from analysis.results.systems import MAIN, SYSTEMS
from coffee.errors import CoffeeError
from coffee.reproduction.experiments import ABLATIONS, BY_SYSTEM, DETACHED
from coffee.reproduction.record import read_records
from tests.records import LABELS, labelled_corpus, write_records

TEST = labelled_corpus()
ROWS = pd.DataFrame(read_rows(TEST))


def measure(folder, right, test=TEST, **options):
    write_records(folder, test, right, **options)
    results.summarise(folder, test)
    return results.read(folder)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    write_records(folder, TEST, {"ket": 0.1, "bert+coffee": 0.9}, seeds=[0])
    return measure(folder, {"roberta+coffee": 0.53, "roberta+concat": 0.9}, seeds=[2, 10, 11])


def answers(measured, system):
    records = sorted(read_records(measured.folder), key=lambda record: record.seed)
    return [record.predicted(system) for record in records if system in record.predictions]


def weighted(said):
    return f1_score(ROWS["gold"], said, average="weighted")


@pytest.mark.parametrize("system", ["roberta+coffee", "ket"])
def test_scores_are_scikit_learns_mean_over_seeds(measured, system):
    found, seeds = measured.systems[system], answers(measured, system)
    assert [run.weighted_f1 for run in found.runs] == pytest.approx([weighted(said) for said in seeds])
    means = [
        np.mean([f1_score(ROWS["gold"], said, average=kind) for said in seeds], axis=0)
        for kind in ("weighted", "macro", None)
    ]
    assert [found.weighted_f1, found.macro_f1] == pytest.approx(means[:2])
    assert [found.per_emotion[label] for label in LABELS] == pytest.approx(means[2])
    assert found.matrix == confusion_matrix(ROWS["gold"], seeds[0], labels=LABELS).tolist()
    assert measured.predictions()[system] == seeds


def test_the_t_test_is_scipys_paired_one(measured):
    before, after = ([weighted(said) for said in answers(measured, system)] for system in MAIN)
    assert measured.t_test_p == pytest.approx(stats.ttest_rel(after, before).pvalue)


def test_intervals_and_p_agree_with_scipys_bootstrap_of_dialogues(measured):
    by_dialogue = {
        system: np.array(
            [
                [
                    confusion_matrix(rows["gold"], rows["said"], labels=LABELS)
                    for _, rows in ROWS.assign(said=said).groupby("dialogue")
                ]
                for said in answers(measured, system)
            ]
        )
        for system in MAIN
    }

    def mean_f1(system, drawn):
        counts = by_dialogue[system][:, drawn].sum(axis=1)
        gold, said = counts.sum(axis=2), counts.sum(axis=1)
        return np.average(2 * counts.diagonal(0, 1, 2) / (gold + said), weights=gold)

    def bootstrap(statistic):
        return stats.bootstrap([np.arange(20)], statistic, n_resamples=4000, method="percentile", rng=0)

    alone = bootstrap(lambda drawn: mean_f1("roberta", drawn))
    assert measured.systems["roberta"].interval == pytest.approx(tuple(alone.confidence_interval), abs=0.004)
    gain = bootstrap(lambda drawn: mean_f1("roberta+coffee", drawn) - mean_f1("roberta", drawn))
    change, gains = measured.differences[MAIN], gain.bootstrap_distribution
    assert change.interval == pytest.approx(tuple(gain.confidence_interval), abs=0.005)
    assert change.bootstrap_p == pytest.approx(2 * min((gains <= 0).mean(), (gains >= 0).mean()), abs=0.04)


def test_repeating_a_seed_adds_no_evidence(measured):
    table = ROWS.assign(a=answers(measured, "roberta")[0], b=answers(measured, "roberta+dpa")[0])
    once, repeated = scores.compare(table, "a", "b"), scores.compare_means(table, ["a"] * 3, ["b"] * 2)
    assert [repeated.p, *repeated.interval] == pytest.approx([once.p, *once.interval])


def test_each_system_meets_its_baselines_even_with_fewer_seeds(measured):
    for system in ABLATIONS.keys() - {DETACHED}:
        assert list(measured.against(system)) == [DETACHED, "roberta"]
    expected = measured.systems["ket"].weighted_f1 - measured.systems["roberta+coffee"].weighted_f1
    assert measured.against("ket")["roberta+coffee"].weighted_f1 == pytest.approx(expected)
    assert set(SYSTEMS) == {*BY_SYSTEM, "shipped", "shipped+coffee"} >= paper.WEIGHTED_F1.keys()


def test_verdicts_follow_the_figures(measured):
    verdicts = dict(claims.claims_table(measured)[["Claim", "Here"]].to_numpy())
    assert verdicts["COFFEE beats KET and COSMIC"] == "Held where measured"
    assert verdicts["Concatenating commonsense does harm"] == "Reversed"
    assert verdicts["It improves every backbone"] == "Partly held"
    assert verdicts["Commonsense improves RoBERTa"] == "Not shown"
    assert verdicts["One language alone does worse than both"] == "Not measured"
    assert claims.headline(measured)[0] == "Commonsense does not reliably help RoBERTa."


@pytest.mark.parametrize(
    ("right", "dialogues", "words", "verdict"),
    [(0.9, 20, "reliably helps", "Held"), (0.1, 20, "reliably harms", "Reversed"), (0.9, 3, "too few", "Not shown")],
)
def test_the_headline_follows_the_figures(tmp_path, right, dialogues, words, verdict):
    found = measure(tmp_path, {"roberta+coffee": right}, labelled_corpus(dialogues), seeds=[0])
    assert words in claims.headline(found)[0]
    assert claims.verdict(claims.CLAIMS[0], found) == verdict
    assert "needs two seeds" in claims.significance(found)


def test_the_summary_is_the_same_whichever_utterance_has_which_label(tmp_path):
    """So it cannot hold a gold label by index, nor any text."""
    turned = [replace(one, turns=tuple(replace(turn, text="x") for turn in one.turns[::-1])) for one in TEST.dialogues]
    summaries = []
    for name, test in (("as read", TEST), ("turned", replace(TEST, dialogues=tuple(turned)))):
        measure(tmp_path / name, {"tfidf": 1.0}, test)
        summaries.append(json.loads((tmp_path / name / "summary.json").read_text()))
    assert summaries[0]["test"].pop("fingerprint") != summaries[1]["test"].pop("fingerprint")
    assert summaries[0] == summaries[1]


def test_only_the_scored_utterances_fit_a_stored_matrix(measured):
    found, said = measured.systems["ket"], measured.predictions()["ket"][0]
    assert found.fits(ROWS, said)
    assert not any(found.fits(rows, said) for rows in (ROWS[::-1], ROWS[1:], ROWS.assign(gold=None)))


def test_records_of_another_corpus_or_length_are_refused(tmp_path):
    write_records(tmp_path, TEST, {"ket": 0.5}, seeds=[0])
    with pytest.raises(CoffeeError, match=r"ket\.0\.json was measured on another corpus"):
        results.summarise(tmp_path, labelled_corpus(seed=1))
    replace(read_records(tmp_path)[0], predictions={"ket": "012"}).write(tmp_path)
    with pytest.raises(CoffeeError, match="does not label each utterance"):
        results.summarise(tmp_path, TEST)
    assert not results.has_summary(tmp_path)


@pytest.mark.parametrize(("content", "words"), [("", "damaged"), ("[]", "damaged"), ('{"version": 2}', "upgrade")])
def test_a_bad_summary_is_a_plain_error(tmp_path, content, words):
    (tmp_path / "summary.json").write_text(content)
    with pytest.raises(CoffeeError, match=words):
        results.read(tmp_path)


@pytest.mark.parametrize(("system", "f1"), [("roberta", 0.431), ("roberta+coffee", 0.443)])
def test_the_papers_matrices_cover_the_test_set(system, f1):
    cells = paper.matrix(system).stack()
    assert paper.matrix(system).sum(axis=1).equals(results.read().systems["shipped"].confusions().sum(axis=1))
    gold, said = zip(*cells.index, strict=True)
    assert f1_score(gold, said, sample_weight=cells, average="weighted") == pytest.approx(f1, abs=5e-4)
