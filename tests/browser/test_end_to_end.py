"""A first visit, from the installed command to every page."""

from playwright.sync_api import expect

from benchmarks.browser import PAGES
from coffee.emotions import EMOTIONS
from tests.browser.touring import LOADING, finished, say


def test_type_a_turn_see_both_predictions_click_an_edge_cell_and_open_every_page(app):
    card = say(app, "Dev: Mujhe kal ke interview se darr lag raha hai")
    expect(card.locator(".verdict small")).to_have_text(["Without commonsense", "With commonsense"], timeout=LOADING)
    assert {*card.locator(".emotion b").all_inner_texts()} <= {*EMOTIONS}

    first, *_, last = EMOTIONS
    app.settle().go("Confusions").click_point("confusions", len(EMOTIONS) - 1, trace=1)
    expect(app.main).to_contain_text(f"of {first} read as {last} with commonsense")

    for title in reversed(PAGES):
        expect(app.go(title).main.get_by_role("heading", level=1)).to_have_text(title)
        assert finished(app).page.get_by_test_id("stAlertContentError").all_inner_texts() == [], title
    expect(card.locator(".emotion")).to_have_count(2)
    assert "Traceback" not in app.server.log.read_text()
