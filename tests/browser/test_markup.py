"""Markup in all that a user can write, on every page and tab."""

import csv
import io
import json
import re

import pandas as pd
from playwright.sync_api import expect

from analysis import notes
from analysis.export import read_rows
from analysis.filter import Filter
from analysis.llm.prompt import Prompt
from analysis.llm.runs import Answer, Run, save_run
from benchmarks.browser import PAGES
from coffee.corpus import fingerprint, read_bytes
from coffee.emotions import EMOTIONS
from tests.browser.touring import LOADING, each_tab, finished, say

ADDRESS = "zqzq"
INTERPRETED = f's, .katex, [style*="line-through"], [src*={ADDRESS}], [*|href*={ADDRESS}]'
MANGLED = re.compile(r"(?:\(😄|&lt;|&#60;|\\<|\\\$).{0,40}")
CARD = ("said", "who", "tag", "note")
EXPECTED = {
    ("Confusions", "By emotion"): CARD,
    ("Commonsense", "One utterance"): CARD,
    ("Commonsense", "Across the corpus"): CARD,
    ("LLM", "Turn by turn"): (*CARD, "llm", "reply", "prompt"),
    ("LLM", "Scores"): ("llm",),
    ("LLM", "Replies"): (*CARD, "llm", "reply"),
    ("LLM", "Confusions"): (*CARD, "llm", "reply"),
    ("LLM", "Context length"): (*CARD, "llm", "reply"),
    ("Slices", "By attribute"): CARD,
    ("Language", "Code-mixing"): CARD,
    ("Language", "Errors and mixing"): CARD,
    ("Language", "Concordance"): ("who",),
    ("Trust", "Probabilities"): CARD,
    ("Notes", "Noted utterances"): CARD,
    ("Notes", "Word corrections"): ("gloss", "said"),
    ("Your data", ""): ("file",),
}
_TEXT = """body => body.textContent
  + [...body.querySelectorAll("input:not([type=file]), textarea")].map(field => field.value).join(" ")"""


def marked(name):
    """The tag comes first, since charts shorten their labels. No slash, so that it can name a file."""
    return f"<s>{name} (:smile:) $x$ ![i]({ADDRESS}) [l]({ADDRESS}) <img src={ADDRESS}><a href='{ADDRESS}'>"


def corpus_file():
    """Twelve dialogues, which is enough for intervals, and so for sentences that name a group."""
    lines = ["Mujhe darr lag raha hai", "Wah, party time hai", "Gussa mat dilao please", "Ghar chalo, late hai"]
    labels, file = list(EMOTIONS), io.StringIO()
    rows = [
        [
            n // 4,
            f"{marked('who')} {n % 2}",
            f"{marked('said')} {lines[n % 4]}",
            labels[n % 7],
            f"{marked('cell')} {n % 2}",
        ]
        for n in range(48)
    ]
    csv.writer(file).writerows([["dialogue", "speaker", "text", "emotion", marked("column")], *rows])
    return file.getvalue().encode()


def annotate(corpus):
    """A note and an LLM's reply for every utterance, a corrected word, and a saved slice."""
    rows = notes.with_keys(pd.DataFrame(read_rows(corpus)))
    note = {"text": "", "tag": marked("tag"), "note": marked("note"), "corrected": marked("label")}
    gloss = {"word": "s", "key": rows["key"][0], "token": 1, "language": None, "gloss": marked("gloss")}
    written = {"notes": [note | {"key": key} for key in rows["key"]], "corrections": [gloss]}
    notes.import_notes(json.dumps(json.loads(notes.export_notes()) | written).encode())
    notes.save_slice(marked("slice"), Filter(speaker=f"{marked('who')} 0"))
    answers = tuple(Answer(row.dialogue, row.turn, "joy", "label", marked("reply")) for row in rows.itertuples())
    save_run(Run(fingerprint(corpus), marked("llm"), "pasted", Prompt(f"{marked('prompt')} <Conv>"), answers))


def test_markup_shows_literally_everywhere_and_asks_for_nothing(serve, visit):
    data = corpus_file()
    annotate(read_bytes(data, "talk.csv"))
    tab, requests, faults = visit(serve(), "data"), [], []
    page = tab.page
    page.on("request", lambda request: requests.append(request.url))

    def look(where, *names):
        shown = finished(tab).page.locator("body").evaluate(_TEXT).replace("\u2060", "")
        found = page.locator(INTERPRETED).evaluate_all("all => all.map(one => one.outerHTML)")
        found += MANGLED.findall(shown) + page.get_by_test_id("stAlertContentError").all_inner_texts()
        found += [f"no literal {name}" for name in names if marked(name) not in shown]
        faults.extend((where, fault) for fault in found)

    def press(name, role="button"):
        page.get_by_role(role, name=name).filter(visible=True).last.click()
        tab.settle()

    tab.main.locator("input[type=file]").set_input_files(
        {"name": f"{marked('file')}.csv", "mimeType": "", "buffer": data}
    )
    expect(tab.main).to_contain_text("12 dialogues")
    look("the preview", "file")
    press("Keep and predict")
    expect(tab.main).to_contain_text("Predicted, and chosen", timeout=LOADING)
    press("Delete")
    look("the question before deleting", "file")
    press("Keep it")

    seen = set()
    for title in reversed(PAGES[1:]):
        for name in each_tab(tab, tab.go(title).main):
            look((title, name), "file", *EXPECTED.get((title, name), ()))
            seen.add((title, name))
    assert seen >= EXPECTED.keys()

    tab.go("Embeddings").widget("colour").get_by_text("speaker").click()
    expect(tab.widget("map").locator(".legendtext").first).to_contain_text("<s>who (:smile:) $x$")
    finished(tab).widget("map").locator(".scatterlayer .point").first.hover(force=True)
    expect(tab.widget("map").locator(".hovertext")).to_contain_text("<s>said (:smile:) $x$")
    look("the map by speaker", "file")
    tab.go("LLM")
    press("Delete")
    look("the runs to delete", "llm")
    page.keyboard.press("Escape")
    press("Ask an LLM", "radio")
    look("the prompt", "said", "who")

    tab.go("Slices").choose("slice-by", f"{marked('column')} (your column)")
    look("slices by the user's column", "column", "cell")
    press("Use as the filter")
    press("More")
    look("the filter", "column", "cell")
    page.keyboard.press("Escape")
    press("Saved")
    page.locator('[class*="st-key-open-slice"]').get_by_role("button").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("who")
    look("the saved slices", "slice", "who")
    page.keyboard.press("Escape")

    for name in each_tab(tab, tab.open_card()):
        look(name, *CARD, "label")
    press("Send to Live")
    expect(say(tab, f"Dev: {marked('typed')}").locator(".emotion")).to_have_count(2)
    look("Live", "said", "who", "typed")
    expect(tab.widget("emotions-over-time").locator(".ytick").first).to_contain_text("<s>who (:smi")
    assert faults == []
    assert [url for url in requests if ADDRESS in url] == []
