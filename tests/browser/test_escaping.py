"""The three escapers, in the places that would otherwise interpret users' text."""

import csv

from playwright.sync_api import expect

NASTY = (
    '<b>b</b><a href="x">a</a><img src="/x.png"> ![i](/y.png) [l](/z) *e* _u_ ~~s~~ `c` :smile: :red[r] '
    ":material/home: -> <- -- >= $x^2$ &amp; %{x} www.a.test a@b.test http://a.test \\* # |"
)
REMEDY = r"Get it from https://a.test/Task%20A/ and put it in /my notes/a_b.json or C:\Anu\x_y\."
_APP = f"""
import plotly.graph_objects as go
import streamlit as st
from analysis.escaping import as_chart_text, as_html, as_markdown
from dashboard.parts.messages import show_error

text = {NASTY!r}
st.container(key="html").html(f'<p title="{{as_html(text)}}">{{as_html(text)}}</p>')
st.container(key="markdown").markdown(as_markdown(text))
st.container(key="bold").markdown(f"**{{as_markdown(text)}}**")
st.container(key="message").error(as_markdown(text))
with st.container(key="problem"):
    show_error(text)
with st.container(key="remedy"):
    show_error({REMEDY!r})
st.button(as_markdown(text), key="label", wrap=True)
bar = go.Bar(x=[as_chart_text(text)], y=[1], hovertemplate=as_chart_text(text) + "<extra></extra>")
st.plotly_chart(go.Figure(bar), key="chart")
"""
# Stands in for the dashboard's own script, in a server that is otherwise the same.
_REDIRECT = "import pathlib, dashboard.launch as launch; launch._APP = pathlib.Path({!r})"


def shown(locator):
    return locator.text_content().replace("\u2060", "").strip()


def test_markup_shows_literally(serve, visit, tmp_path):
    (tmp_path / "escaped.py").write_text(_APP, encoding="utf-8")
    (tmp_path / "sitecustomize.py").write_text(_REDIRECT.format(str(tmp_path / "escaped.py")), encoding="utf-8")
    tab = visit(serve(env={"PYTHONPATH": tmp_path}))
    for key in ("html", "markdown", "bold", "message", "label"):
        assert shown(tab.widget(key)) == NASTY, key
    assert tab.widget("html").locator("p").get_attribute("title") == NASTY
    assert shown(tab.widget("chart").locator(".xtick")) == NASTY
    tab.widget("chart").locator(".point").hover(force=True)
    assert shown(tab.widget("chart").locator(".hovertext")) == NASTY
    assert shown(tab.widget("problem")).removeprefix("error") == NASTY
    assert tab.widget("remedy").text_content().strip().removeprefix("error") == REMEDY
    assert tab.main.locator("code").count() == tab.main.locator(".st-key-problem code, .st-key-remedy code").count()
    assert tab.main.locator("a, img, em, del, .katex").evaluate_all("all => all.map(e => e.outerHTML)") == []


def test_a_files_markup_stays_text_in_cards_and_the_filter(serve, visit, tmp_path):
    with (tmp_path / "nasty.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["speaker", "text", "emotion"], [NASTY, NASTY, "joy"]])
    tab = visit(serve("nasty.csv"), "confusions")
    expect(tab.cards.locator(".said")).to_have_text(f"{NASTY} {NASTY}")
    tab.choose("filter-speaker", NASTY)
    assert f"Speaker: {NASTY}" in shown(tab.sidebar)


def test_a_grid_offers_no_csv_of_its_own_in_which_text_would_be_a_formula(server, visit):
    tab = visit(server, "data")
    tab.main.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"=1+1"})
    grid = tab.main.get_by_test_id("stDataFrame")
    grid.hover()
    expect(grid.get_by_role("button", name="Search")).to_be_visible()
    own = grid.get_by_role("button", name="CSV", include_hidden=True)
    expect(own).to_have_count(1)
    expect(own).to_be_hidden()
