"""Clicks on the Slices, Language and Trust pages, which only a browser can prove."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

_ROW_HEIGHT = 35


def click_row(tab, key, row):
    """The grid is a canvas, and takes a press only where it has already seen the pointer."""
    grid, position = tab.widget(key).get_by_test_id("stDataFrame"), {"x": 200, "y": _ROW_HEIGHT * (row + 1.5)}
    grid.hover(position=position)
    tab.settle()
    grid.click(position=position, delay=50)
    tab.settle()


def as_table(tab, key):
    tab.widget(f"{key}-as").get_by_text("Table").click()
    return pd.read_csv(io.BytesIO(tab.settle().download(key, "CSV")))


def test_a_slices_bar_and_row_open_its_utterances_and_it_becomes_the_filter(server, visit):
    tab = visit(server, "slices")
    tab.choose("slice-by", "turn number").click_point("scores-chart", 2, trace=1)
    sizes = as_table(tab, "scores")["n"]
    expect(tab.main).to_contain_text(f"{sizes[2]} utterances in this slice")
    click_row(tab, "scores", 1)
    expect(tab.main).to_contain_text(f"{sizes[1]} utterances in this slice")
    tab.main.get_by_role("button", name="Use as the filter").click()
    expect(tab.sidebar).to_contain_text(f"{sizes[1]} of {sizes.sum()} utterances")
    assert len(tab.settle().download("utterances", "JSON Lines").splitlines()) == sizes[1]

    copy = visit(server, tab.settle().page.url)
    expect(copy.widget("slice-by").get_by_role("combobox")).to_have_value("turn number")
    expect(copy.main).to_contain_text(f"{sizes[1]} utterances in this slice")


def test_a_concordance_line_opens_its_utterance_and_a_key_word_its_list(server, visit):
    tab = visit(server, "language?show=Concordance")
    tab.widget("concordance-query").get_by_role("textbox").fill("nahin")
    tab.page.keyboard.press("Enter")
    tab.settle().choose("order", "Words to the right")
    lines = pd.read_csv(io.BytesIO(tab.download("concordance", "CSV")), keep_default_na=False)
    assert {"nahi", "नहीं"} <= set(lines["Match"])
    assert lines["Turn number"].min() == 1
    for row in (2, 4):
        click_row(tab, "concordance", row)
        tab.settle().page.get_by_role("button", name="Open the chosen row").click()
        expect(tab.page.get_by_role("dialog").locator(".said").first).to_contain_text(lines["Before"][row].lstrip("'"))
        chosen = tab.page.get_by_role("dialog").get_by_role("radio", checked=True).first
        expect(chosen).to_contain_text(lines["Match"][row])
        tab.page.get_by_role("dialog").get_by_role("button", name="Close").first.click()
        expect(tab.settle().page.get_by_role("dialog")).to_have_count(0)

    tab.page.get_by_role("tab", name="Key words").click()
    tab.settle().choose("key-words-of", "Gold: joy").click_point("key-words-chart", 1)
    word = tab.widget("key-words-chart").locator(".xtick").nth(1).text_content()
    expect(tab.main).to_contain_text(re.compile(rf"[1-9]\d* utterances with “{word}”"))


def test_a_point_of_the_reliability_diagram_opens_its_utterances(server, visit):
    tab = visit(server, "trust")
    tab.click_point("reliability-chart", 0, trace=1)
    shown = tab.widget("reliability-group").get_by_role("combobox").input_value()
    bins = as_table(tab, "reliability").groupby("System").head(1)
    clicked = bins[bins["System"] + ", " + bins["Probability"] + " sure" == shown]
    expect(tab.main).to_contain_text(re.compile(rf"\D{clicked['n'].item()} utterances? of which"))
