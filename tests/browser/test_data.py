"""The page that takes a user's own dialogues."""

import io

from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser.conftest import PATIENCE

ROWS = [
    ("Anu", "Result aa gaya, gulabjamun khilao!", "joy"),
    ("Dev", "", ""),
    ("Dev", "Mujhe darr lag raha hai", "fear"),
]


def workbook():
    book, file = Workbook(), io.BytesIO()
    book.active.title = "About"
    book.active.append(["Recorded in May"])
    sheet = book.create_sheet("Talk")
    for row in [("Kaun", "Baat", "Bhaav"), *ROWS]:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def upload(tab, name, data):
    tab.main.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def pick(tab, label, option):
    tab.main.get_by_role("combobox", name=label).click()
    tab.page.get_by_role("option", name=option, exact=True).click()
    tab.settle()


def stored(server):
    return [path for folder in ("corpora", "cache") for path in server.home.glob(f"{folder}/*")]


def test_a_workbook_with_unknown_headers_is_predicted_outlives_a_restart_and_is_deleted(serve, visit):
    server = serve()
    tab = visit(server, "data")
    before = stored(server)
    upload(tab, "study.xlsx", workbook())
    expect(tab.main).to_contain_text("Which column is the text?")
    for label, option in {"Sheet": "Talk", "Text": "Baat", "Speaker": "Kaun", "Gold emotion": "Bhaav"}.items():
        pick(tab, label, option)
    expect(tab.main).to_contain_text("1 dialogue, 2 turns, 2 speakers, 2 with a gold label")
    expect(tab.main).to_contain_text("rows with no text")
    tab.main.get_by_role("button", name="Keep and predict").click()
    expect(tab.main).to_contain_text("Predicted, and chosen", timeout=8 * PATIENCE * 1000)
    tab.main.get_by_role("link", name="Open it in Confusions").click()
    expect(tab.main).to_contain_text("n = 2 in 1 dialogue")
    assert "study" not in tab.page.url

    tab.page.close()
    server.restart()
    tab = visit(server, "llm").choose("choose-corpus", "study.xlsx")
    expect(tab.widget("llm-question")).to_contain_text(ROWS[0][1])
    tab.main.get_by_role("textbox", name="Its reply").fill("Joy, for the gulabjamun")
    tab.main.get_by_role("button", name="Record the reply").click()
    expect(tab.main).to_contain_text("1 of 2 recorded")

    tab.go("Your data").main.get_by_role("button", name="Delete").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Your notes stay")
    assert len(stored(server)) == len(before) + 2
    tab.page.get_by_role("button", name="Delete for good").click()
    expect(tab.main).to_contain_text("None yet")
    assert (stored(server), tab.settle().query["corpus"]) == (before, "demo")
    assert not [path for path in server.home.rglob("*") if path.is_file() and b"gulabjamun" in path.read_bytes()]


def test_a_refusal_names_its_cause_and_pasted_text_is_previewed(server, visit):
    tab = visit(server, "data")
    expect(tab.main).to_contain_text("Up to 50 MB")
    upload(tab, "study.csv", b"text,emotion\n" + b"".join(b"haan,code%d\n" % n for n in range(30)))
    expect(tab.main.get_by_role("alert")).to_contain_text("Row 2 has the unknown label")
    upload(tab, "study.csv", b"text,emotion\nhaan,joy\nnahi,bored\nuff,irritated\n")
    expect(tab.main).to_contain_text("The model does not know these labels")
    pick(tab, "bored", "(no label)")
    expect(tab.main.get_by_role("button", name="Keep and predict")).to_have_count(0)
    pick(tab, "irritated", "anger")
    expect(tab.main).to_contain_text("3 turns, 0 speakers, 2 with a gold label")
    pick(tab, "Gold emotion", "(not used)")
    expect(tab.main).to_contain_text("3 turns, 0 speakers, 0 with a gold label")

    upload(tab, "bare.csv", b"Anu,haan\nDev,nahi\nAnu,achha\n")
    tab.main.get_by_text("The first row is an utterance").click()
    pick(tab.settle(), "Text", "2: haan")
    expect(tab.main).to_contain_text("3 turns, 0 speakers")

    tab.main.get_by_role("radio", name="Paste").click()
    tab.main.get_by_role("textbox", name="Text").fill("Anu: आ गया! [joy]\nDev: Sach?\n\nAnu: haan")
    tab.main.get_by_role("button", name="Read it").click()
    expect(tab.main).to_contain_text("2 dialogues, 3 turns, 2 speakers, 1 with a gold label")
