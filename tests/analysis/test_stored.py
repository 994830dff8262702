import json

import pytest
from sklearn.metrics import confusion_matrix, f1_score

from analysis import stored
from analysis.figures.confusions import matrices_figure
from coffee.errors import CoffeeError
from tests.tables import LABELS, prediction_table, table_of


def test_written_results_read_back_as_scikit_learn_counts_them(tmp_path):
    table, path = prediction_table(), tmp_path / "results" / "shipped.json"
    stored.write(table, path)
    summary = stored.read(path)
    for system in ("plain", "coffee"):
        pair = table["gold"].tolist(), table[system].tolist()
        assert summary.matrices[system].to_numpy().tolist() == confusion_matrix(*pair, labels=LABELS).tolist()
        assert summary.evaluation[system]["weighted_f1"] == pytest.approx(f1_score(*pair, average="weighted"))
        assert summary.per_emotion()[f"{system}.f1"].tolist() == pytest.approx(f1_score(*pair, average=None))
        assert json.loads(path.read_text())["predictions"][system] == pair[1]
    assert not any(word in path.read_text() for word in ("Anu", "nahi", "office"))


@pytest.mark.parametrize("content", ["", "[]", '{"version": 2}', '{"version": 1, "labels": ["joy"]}'])
def test_damaged_results_are_a_plain_error(tmp_path, content):
    (tmp_path / "shipped.json").write_text(content)
    with pytest.raises(CoffeeError, match="install COFFEE again"):
        stored.read(tmp_path / "shipped.json")


@pytest.fixture
def summary():
    gold, coffee = ["joy"] * 4 + ["fear"] * 2, ["joy", "joy", "joy", "anger", "sadness", "sadness"]
    return stored.summarise(table_of(["hai"] * 6, gold=gold, plain="joy", coffee=coffee))


def test_confusions_list_mistakes_first(summary):
    assert summary.confusions("coffee")[:3] == [("fear", "sadness"), ("joy", "anger"), ("joy", "joy")]


@pytest.mark.parametrize(
    ("rates", "expected"), [(False, ["+2", "−2", "+1", "−1"]), (True, ["+100", "−100", "+25", "−25"])]
)
def test_the_difference_is_with_commonsense_minus_without(summary, rates, expected):
    cells = matrices_figure(summary, rates).data[-1]
    shown = {(LABELS[y], LABELS[x]): text for (_, y, x), text in zip(cells.customdata, cells.text, strict=True) if text}
    changed = [("fear", "sadness"), ("fear", "joy"), ("joy", "anger"), ("joy", "joy")]
    assert shown == dict(zip(changed, expected, strict=True))
