"""The report, opened from disk."""

import csv

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from analysis import notes
from coffee.cache import Results
from coffee_cli.main import app as command
from tests.tables import table_of

MARKUP = '</script><img src="/x.png" onerror="alert(1)"><a href="y">a</a> {{ 7 * 7 }} %{x} $x$ &amp; \'"'


@pytest.fixture
def opened(chromium):
    """`opened(path)` gives its page. The test fails if that logs an error, or asks for anything but its own file."""
    page, problems = chromium.new_page(), []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))

    def open_file(path):
        def refuse(route):
            problems.append(route.request.url)
            route.abort()

        page.route(lambda url: url != path.as_uri(), refuse)
        page.goto(path.as_uri())
        expect(page.locator("figure:has(.main-svg)")).to_have_count(4)
        return page

    yield open_file
    page.close()
    assert not problems


def test_markup_stays_literal_and_nothing_is_requested(opened, tmp_path, monkeypatch):
    source, out = tmp_path / "a&amp;b.csv", tmp_path / "report.html"
    with source.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["who", "said", "emotion"], *[[MARKUP, MARKUP, "joy"]] * 2])
    # A model of the user's own may have any labels.
    table = table_of([MARKUP] * 2, speaker=MARKUP, gold=MARKUP).assign(xWant=[[MARKUP] * 3] * 2)
    monkeypatch.setattr(Results, "table", lambda self, progress: table)
    notes.save_note(notes.attach(table).iloc[1], notes.Note(), notes.Note(MARKUP, MARKUP))
    arguments = ["report", str(source), "-o", str(out), "--column", "text=said", "--column", "speaker=who"]
    assert CliRunner().invoke(command, arguments, catch_exceptions=False).exit_code == 0

    page = opened(out)
    expect(page.locator("h1")).to_have_text("Emotions in a&amp;b.csv")
    expect(page.locator("article .said")).to_have_text([f"{MARKUP} {MARKUP}"] * 2)
    expect(page.locator("article .note")).to_have_text(f"✎ {MARKUP} {MARKUP}")
    expect(page.locator("figure").first.locator(".xtick").last).to_have_text(MARKUP)
    expect(page.get_by_role("cell", name=MARKUP, exact=True)).to_have_count(3)
    assert page.locator("img, a[href]").count() == 0


def test_the_sidebars_report_is_of_the_current_view(server, visit, opened, tmp_path):
    tab = visit(server, "confusions").choose("filter-gold", "joy")
    sentence = tab.main.get_by_text("Commonsense fixed").first.text_content()
    with tab.page.expect_download() as started:
        tab.widget("report").get_by_role("button").first.click()
    started.value.save_as(tmp_path / "report.html")
    page = opened(tmp_path / "report.html")
    expect(page.locator("h2").first).to_have_text(sentence)
    expect(page.locator("body")).to_contain_text("Filter: Gold: joy")
