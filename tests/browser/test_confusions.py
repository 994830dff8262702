import io
import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from coffee.emotions import EMOTIONS

LABELS = list(EMOTIONS)
MATRICES = ["Without commonsense", "With commonsense", "Difference"]


@pytest.fixture
def tab(server, visit):
    tab = visit(server, "confusions")
    expect(tab.cards.first).to_be_visible()
    return tab.settle()


def listed(tab, key="cell"):
    return [json.loads(line) for line in tab.download(key, "JSON Lines").splitlines()]


def test_corner_and_edge_cells_can_be_clicked(tab):
    for matrix, row, column in [(0, 0, 0), (0, 7, 0), (1, 0, 7), (1, 4, 0), (2, 0, 7), (2, 7, 7)]:
        tab.click_point("confusions", row * 8 + column, matrix)
        expect(tab.main).to_contain_text(f"of {LABELS[row]} read as {LABELS[column]}")
        assert (tab.query["gold"], tab.query["predicted"]) == (LABELS[row], LABELS[column])
        assert tab.query.get("matrix", MATRICES[1]) == MATRICES[matrix]


def test_a_cell_lists_as_many_utterances_as_it_shows(tab):
    shown = tab.widget("confusions").locator(".subplot.xy .textpoint").all_text_contents()
    tab.choose("matrix", MATRICES[0]).choose("gold", "anger").choose("predicted", "anger")
    rows = listed(tab)
    assert len(rows) == int(shown[0])
    assert {(row["gold"], row["plain"]["label"]) for row in rows} == {("anger", "anger")}
    expect(tab.cards.first).to_contain_text(rows[0]["text"])
    assert len(pd.read_excel(io.BytesIO(tab.download("cell", "Excel")), engine="openpyxl")) == len(rows)
    assert tab.download("cell", "CoNLL-U").count(b"# text = ") == len(rows)

    expect(tab.open_card(1)).to_contain_text(rows[1]["text"])


def test_fixed_and_broke_match_the_verdict(tab):
    counts = re.search(r"fixed (\d+), broke (\d+)", tab.main.inner_text()).groups()
    for name, right, count in zip(("Fixed", "Broke"), ("coffee", "plain"), map(int, counts), strict=True):
        tab.page.get_by_role("tab", name=name).click()
        expect(tab.main).to_contain_text(re.compile(rf"\D{count} utterances? that commonsense {name.lower()}"))
        rows = listed(tab.settle(), name.lower()) if count else []
        assert [row[right]["label"] == row["gold"] for row in rows] == [True] * count


def test_scores_by_emotion_open_their_utterances_and_download(tab):
    tab.page.get_by_role("tab", name="By emotion").click()
    tab.settle().click_point("f1-by-emotion", LABELS.index("joy"), trace=1)
    scores = pd.read_csv(io.BytesIO(tab.download("scores-by-emotion", "CSV")), index_col=0)
    expect(tab.main).to_contain_text(f"{scores.loc['joy', 'n']} utterances whose gold label is joy")
    assert b"\\begin{tabular}" in tab.download("scores-by-emotion", "LaTeX")


def test_the_matrices_save_as_svg(tab):
    tab.widget("confusions").hover()
    with tab.page.expect_download() as started:
        tab.widget("confusions").get_by_role("button", name=re.compile("^Download")).click()
    assert started.value.suggested_filename == "confusions.svg"
    assert "Without commonsense" in started.value.path().read_text(encoding="utf-8")


def test_an_empty_filter_says_so_and_can_be_cleared(tab):
    tab.sidebar.get_by_role("textbox", name="Words").fill("qqqqzzzz")
    tab.page.keyboard.press("Enter")
    tab.main.get_by_role("button", name="Clear the filter").click()
    expect(tab.cards.first).to_be_visible()
    expect(tab.sidebar.get_by_role("textbox", name="Words")).to_have_value("")
