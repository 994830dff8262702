import re

from playwright.sync_api import expect

from coffee.corpus import read

SAMPLE, SECOND = (dialogue.turns for dialogue in read("demo").dialogues[:2])
LOADING = 180_000
"""Milliseconds for the model to load."""


def say(tab, text):
    box = tab.widget("turn").get_by_role("textbox")
    box.fill(text)
    box.press("Enter")
    return box


def press(tab, name):
    tab.page.get_by_role("button", name=name).filter(visible=True).click()
    tab.settle()


def test_type_a_turn_see_both_predictions_edit_undo_and_paste(app):
    expect(app.cards.locator(".emotion")).to_have_count(2 * len(SAMPLE))
    expect(app.main).to_contain_text("model-written")
    newest = app.cards.last

    say(app, "Zorawar: Mujhe <b>darr</b> lag raha hai, sorry")
    expect(newest.locator(".said")).to_have_text("Zorawar Mujhe <b>darr</b> lag raha hai, sorry")
    expect(newest.locator(".emotion")).to_have_count(2, timeout=LOADING)
    expect(newest.locator(".verdict small")).to_have_text(["Without commonsense", "With commonsense"])
    expect(newest.locator(".word.hi").first).to_have_text("Mujhe")
    expect(app.widget("answer")).to_contain_text(f"Turn {len(SAMPLE) + 1}")
    expect(app.widget("answer").locator(".odds .best")).to_have_count(2)
    say(app.settle(), "Koi baat nahi")
    expect(newest.locator(".said")).to_have_text(f"{SAMPLE[-1].speaker} Koi baat nahi")

    app.cards.nth(1).click()
    expect(app.widget("answer")).to_contain_text("Turn 2")
    press(app.settle(), "Edit turn")
    app.page.get_by_role("textbox", name="Text", exact=True).fill("Wah, kya baat hai!")
    press(app, "Save")
    expect(app.cards.nth(1)).to_contain_text("Wah, kya baat hai!")
    press(app, "Undo")
    expect(app.cards.nth(1)).to_contain_text(SAMPLE[1].text)
    press(app, "Undo")
    expect(app.cards).to_have_count(len(SAMPLE) + 1)

    press(app, "Paste")
    app.page.get_by_role("textbox", name="A turn a line").fill("Anu: Chalo\nDev: नहीं\n" * 50)
    press(app, "Predict")
    expect(app.cards).to_have_count(100)
    say(app.settle(), "Zorawar: Bas karo")
    expect(app.cards.locator(".emotion")).to_have_count(202)
    for part in (newest, app.widget("turn"), app.widget("answer").locator(".odds")):
        expect(part).to_be_in_viewport(ratio=0.95)

    box = say(app.settle(), "a" * 501)
    expect(app.main.get_by_role("alert")).to_contain_text("501 characters")
    expect(box).to_have_value("a" * 501)

    app.choose("sample", "The Forgotten Tiffin")
    expect(newest).to_contain_text(SECOND[-1].text)
    app.click_point("emotions-over-time", 2)
    expect(app.widget("answer")).to_contain_text("Turn 3")
    press(app, "New")
    expect(app.cards).to_have_count(0)
    app.choose("sample", "The Forgotten Tiffin")
    expect(app.cards).to_have_count(len(SECOND))
    assert not [file for file in app.server.home.rglob("*") if file.is_file() and b"Zorawar" in file.read_bytes()]


def test_an_utterance_is_explained_and_sent_to_live(server, visit):
    tab = visit(server, "confusions")
    dialog = tab.open_card()
    said = dialog.locator("article .said")
    first = said.inner_text()

    dialog.get_by_role("tab", name="Similar").click()
    tab.widget("similar").get_by_role("button", name="Open").first.click()
    expect(said).not_to_have_text(first)
    press(tab, "Back")
    expect(said).to_have_text(first)

    dialog.get_by_role("tab", name="What moved it").click()
    expect(tab.widget("what-moved-it").locator(".point").first).to_be_attached(timeout=LOADING)
    dialog.get_by_role("tab", name="Try a change").click()
    expect(dialog.locator(".odds .best")).to_have_count(2)
    expect(dialog.locator(".odds small")).to_have_count(0)
    dialog.get_by_role("textbox", name="Text", exact=True).fill("Wah, party!")
    tab.page.keyboard.press("Enter")
    expect(dialog.get_by_role("textbox", name="Topics")).to_have_value(re.compile("party"))
    expect(dialog.locator(".odds small").first).to_be_visible()

    press(tab.settle(), "Send to Live")
    expect(tab.page.locator(".transcript [aria-current] .said")).to_have_text(first)
    expect(dialog).to_have_count(0)
