import numpy as np
import pytest
from sklearn.metrics import f1_score

from analysis import scores
from analysis.llm import results
from analysis.llm.asking import pasted_run
from analysis.llm.prompt import Prompt
from coffee.errors import CoffeeError
from tests.tables import LABELS, prediction_table, table_of

TABLE = prediction_table(dialogues=20, turns=8)


def run_of(rows, replies, model="A", table=TABLE, **prompt):
    keys = zip(rows["dialogue"], rows["turn"], strict=True)
    return pasted_run(table, dict(zip(keys, replies, strict=True)), "corpus", model, Prompt(**prompt))


def test_all_systems_are_scored_on_the_rows_that_every_run_covers():
    guesses = np.random.default_rng(0).choice([*LABELS, "I cannot say."], 140)
    runs = [run_of(TABLE[:140], guesses), run_of(TABLE[20:], TABLE["gold"][20:], "B")]
    rows, shared = results.side_by_side(TABLE, runs), TABLE[20:140]
    assert rows.index.equals(shared.index)

    predictions = [shared["plain"], shared["coffee"], guesses[20:], shared["gold"]]
    plain, coffee, first, second = (f1_score(shared["gold"], p, average="weighted") for p in predictions)
    board = results.scoreboard(rows, runs)
    assert board["title"].tolist() == ["Without commonsense", "COFFEE", "A (pasted)", "B (pasted)"]
    assert board["weighted_f1"].tolist() == pytest.approx([plain, coffee, first, second])

    paired = results.differences(rows, runs)
    expected = [first - plain, first - coffee, second - plain, second - coffee, second - first]
    assert paired["weighted_f1"].tolist() == pytest.approx(expected)
    assert all(low < gap < high for gap, (low, high) in zip(expected, paired["interval"], strict=True))


def test_failures_and_disagreements_are_counted_and_never_as_neutral():
    gold = ["joy", "fear", "anger", "neutral", "neutral", None]
    table = table_of(list("abcdef"), gold=gold, coffee=["joy", "joy", "joy", "neutral", "joy", "joy"])
    run = run_of(table, ["Joy", "Fear", "Fear", "I can't help.", "Joy or Fear", "Fear"], table=table)
    rows = results.side_by_side(table, [run])
    assert results.reply_counts(rows, [run]).loc[run.column].to_dict() == {
        "label": 4,
        "refusal": 1,
        "empty": 0,
        "several emotions": 1,
        "no emotion": 0,
    }
    matrix = scores.confusion_matrix(rows, run.column)
    assert (matrix.loc["neutral", "neutral"], matrix.loc["neutral", scores.NO_ANSWER]) == (0, 2)
    right = results.disagreements(rows, run)["right"].fillna("unknown")
    assert right.to_dict() == {1: "llm", 2: "neither", 3: "other", 4: "neither", 5: "unknown"}


def test_a_run_that_fades_past_three_utterances_is_seen_to():
    run = run_of(TABLE, TABLE["gold"].where(TABLE["turn"] < 3, "Hm."))
    rows = results.side_by_side(TABLE, [run])
    bands = results.accuracy_by_length(rows, run).set_index(["system", "length"])
    assert bands.loc[run.column, "n"].to_dict() == {"1": 20, "2–3": 40, "4–6": 60, "7–10": 40}
    assert bands.loc[run.column, "accuracy"].tolist() == [1, 1, 0, 0]
    late = TABLE[TABLE["turn"] >= 6]
    assert bands.loc[("coffee", "7–10"), "accuracy"] == pytest.approx((late["coffee"] == late["gold"]).mean())
    assert results.fading(rows, run).startswith("Right on 100% of 60 with up to three utterances and 0% of 100 with")
    assert results.fading(rows, run).endswith("worse on longer conversations.")
    assert results.fading(rows[:16], run).endswith("too few dialogues to tell.")


def test_a_steady_run_is_not_said_to_fade():
    run = run_of(TABLE, TABLE["gold"].where(TABLE["dialogue"].astype(int) % 2 == 0, "Hm."))
    assert "no clear change" in results.fading(results.side_by_side(TABLE, [run]), run)


def test_length_is_what_the_llm_saw_and_not_the_place_in_the_dialogue():
    run = run_of(TABLE, TABLE["gold"], context=1)
    rows = results.side_by_side(TABLE, [run])
    assert results.lengths(rows, run)[:8].tolist() == ["1"] + ["2–3"] * 7
    assert results.fading(rows, run).startswith("To see whether")


def test_runs_of_one_model_get_distinct_titles():
    prompts = [{}, {"context": 0}, {"template": "a <Conv>"}, {"template": "b <Conv>"}]
    assert list(results.titles([run_of(TABLE[:1], ["Joy"], **prompt) for prompt in prompts]).values())[2:] == [
        "A (pasted, context 10)",
        "A (pasted, context 0)",
        "A (pasted, edited prompt, context 10)",
        "A (pasted, edited prompt, context 10) 2",
    ]


def test_one_unlabelled_utterance_can_be_shown_but_not_scored():
    table = table_of(["haan"], gold=None)
    run = run_of(table, ["Neutral"], table=table)
    rows = results.side_by_side(table, [run])
    assert rows[f"{run.column}.reply"].tolist() == ["Neutral"]
    assert results.disagreements(rows, run).empty
    with pytest.raises(CoffeeError, match="gold label"):
        results.scoreboard(rows, [run])


def test_runs_with_no_row_in_common_are_refused():
    with pytest.raises(CoffeeError, match="fewer runs"):
        results.side_by_side(TABLE, [run_of(TABLE[:1], ["Joy"]), run_of(TABLE[1:2], ["Joy"], "B")])
