"""Going through the whole dashboard as a visitor would."""

from playwright.sync_api import expect

from benchmarks.browser import PATIENCE

LOADING = 4 * PATIENCE * 1000
"""Milliseconds for the model to load on a busy machine."""


def finished(tab):
    """Wait for the background jobs that the page shows, too."""
    expect(tab.settle().page.get_by_role("progressbar")).to_have_count(0, timeout=LOADING)
    return tab.settle()


def say(tab, text):
    """Type a turn on Live, and return its card."""
    box = tab.widget("turn").get_by_role("textbox")
    box.fill(text)
    box.press("Enter")
    return tab.cards.filter(has_text=text.partition(": ")[2])


def each_tab(tab, within):
    """Open the tabs of a page or of a dialogue box in turn, and yield their names. With no tabs, yield "" once."""
    tabs = within.get_by_role("tab")
    finished(tab)
    for place, name in enumerate(tabs.all_inner_texts() or [""]):
        if place:
            tabs.nth(place).click()
            finished(tab)
        yield name
