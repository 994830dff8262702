import json
import re

from playwright.sync_api import expect


def pick(tab, label, option):
    """In the open utterance. The option may be a new one."""
    box = tab.page.get_by_role("dialog").get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    tab.page.get_by_role("option", name=option).click()
    tab.settle()


def press(tab, name):
    tab.page.get_by_role("button", name=name).filter(visible=True).last.click()
    tab.settle()


def open_tab(tab, name):
    tab.page.get_by_role("tab", name=name).click()
    tab.settle()


def test_tag_a_speakers_commonest_confusion_restart_find_and_export(serve, visit, tmp_path):
    # One sentence under two labels: whatever the model says, it gets one of them wrong four times.
    lines = [
        f"Anu: Chalo ghar chalte hain [{label}]\nDev: Theek hai, {number} baje [neutral]\n"
        for number, label in enumerate(["disgust", "fear"] * 4, 1)
    ]
    (tmp_path / "talk.txt").write_text("\n".join(lines), encoding="utf-8")
    server = serve("talk.txt")
    tab = visit(server, "confusions")
    expect(tab.cards.first).to_be_visible(timeout=180_000)
    tab.settle().choose("filter-speaker", "Anu")
    dialog = tab.open_card()
    note = dialog.get_by_role("textbox", name="Note")
    for place, tag in enumerate(["sarcasm", "sarcasm", "my idiom"], 1):
        expect(dialog).to_contain_text(f"{place} of 4")
        expect(note).to_have_value("")
        pick(tab, "Category", tag)
        note.press_sequentially(f"no. {place}")
        if place < 3:
            press(tab, "Next")
    tab.page.keyboard.press("Escape")
    expect(tab.main.locator(".note").last).to_contain_text("no. 3")
    tab.page.close()

    server.restart()
    tab = visit(server, "notes")
    expect(tab.cards.locator(".note")).to_have_text(["✎ sarcasm no. 1", "✎ sarcasm no. 2", "✎ my idiom no. 3"])
    assert tab.download("categories", "CSV").decode("utf-8-sig").splitlines()[1].startswith("sarcasm,2,")
    tab.choose("category", "my idiom")
    rows = [json.loads(line) for line in tab.download("noted", "JSON Lines").splitlines()]
    assert [(row["speaker"], row["notes"]["note"]) for row in rows] == [("Anu", "no. 3")]

    open_tab(tab, "Export and import")
    with tab.page.expect_download() as started:
        press(tab, "Export all notes")
    started.value.save_as(tmp_path / "notes.json")
    (server.home / "notes.sqlite").unlink()
    tab.widget("notes-file").locator("input[type=file]").set_input_files(tmp_path / "notes.json")
    tab.main.get_by_role("button", name="Import", exact=True).click()
    expect(tab.main).to_contain_text("3 added")
    open_tab(tab, "Noted utterances")
    expect(tab.cards.locator(".note")).to_have_count(3)


def test_two_tabs_lose_nothing_and_a_word_can_be_corrected(serve, visit):
    server = serve()
    one, two = visit(server, "confusions"), visit(server, "confusions")
    first, second = one.open_card(), two.open_card()
    first.get_by_role("textbox", name="Note").fill("from one")
    expect(first).to_contain_text("Saved")
    pick(one, "Corrected label", "joy")
    note = second.get_by_role("textbox", name="Note")
    note.fill("from two")
    expect(second.get_by_role("alert")).to_contain_text("from one")
    press(two, "Next")
    expect(second.get_by_role("alert")).to_contain_text("not saved yet")
    press(two, "Previous")
    expect(note).to_have_value("from two")
    press(two, "Keep mine")
    expect(second).to_contain_text("Saved")
    one.page.close()

    second.get_by_role("textbox", name="Gloss").fill("my gloss")
    second.get_by_text("All occurrences").click()
    press(two, "Save correction")
    expect(second).to_contain_text("corrected in all its occurrences")
    two.page.keyboard.press("Escape")
    two.settle().go("Notes")
    expect(two.cards.locator(".note")).to_have_text(re.compile("Corrected to .* joy from two"))
    open_tab(two, "Word corrections")
    expect(two.main).to_contain_text("gloss: my gloss")
    press(two, "Remove")
    expect(two.main).to_contain_text("No word is corrected yet")
