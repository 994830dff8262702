import io
import json

import pandas as pd
from playwright.sync_api import expect

from analysis import results
from analysis.results.systems import TABLE_3
from coffee.corpus import emasac, read
from coffee.reproduction.record import read_records
from tests.browser.touring import LOADING
from tests.records import LABELS, labelled_corpus, write_records


def test_own_runs_lead_to_their_confusions_without_emasac_and_with_it(serve, visit):
    emasac.folder().mkdir(parents=True)
    episodes = [
        {"speakers": ["anu"] * 4, "utterances": [t.text for t in one.turns], "emotions": [t.gold for t in one.turns]}
        for one in labelled_corpus(dialogues=12, turns=4).dialogues
    ]
    for name in emasac.FILES.values():
        (emasac.folder() / name).write_text(json.dumps(episodes))
    test = read("emasac:test")
    write_records(results.own_runs(), test, {"roberta": 0.1, "roberta+coffee": 0.9})
    results.summarise(results.own_runs(), test)
    said = read_records(results.own_runs())[0].predicted("roberta+coffee")
    right = [turn.text for turn, label in zip(test.turns(), said, strict=True) if turn.gold == label == LABELS[0]]
    aside = emasac.folder().rename(emasac.folder().with_name("aside"))

    tab = visit(serve(), "results?runs=Your+runs&show=Backbones")
    expect(tab.main).to_contain_text("Commonsense reliably helps RoBERTa.")
    scores = pd.read_csv(io.BytesIO(tab.download("backbones", "CSV")), index_col=0)
    assert scores.loc["muril", "Ours"] == "not measured"
    measured = [system for system in TABLE_3 if scores.loc[system, "Ours"] != "not measured"]
    tab.click_point("backbones-chart", measured.index("roberta+coffee"))
    expect(tab.main).to_contain_text("To read the utterances behind these numbers")
    expect(tab.widget("confusions").locator(".textpoint").first).to_have_text(str(len(right)))
    assert tab.query["stored"] == "roberta+coffee (yours)"

    aside.rename(emasac.folder())
    tab.open(tab.page.url).click_point("confusions", 0)
    tab.main.get_by_role("button", name="Choose E-MaSaC test").click()
    expect(tab.main).to_contain_text("of anger read as anger by roberta+coffee", timeout=LOADING)
    assert [json.loads(line)["text"] for line in tab.settle().download("cell", "JSON Lines").splitlines()] == right
