import json

from playwright.sync_api import expect


def type_utterance(tab, text):
    tab.widget("typed").get_by_role("textbox").fill(text)
    tab.page.keyboard.press("Enter")


def test_an_example_opens_and_a_typed_utterance_goes_through_the_steps(server, visit):
    tab = visit(server, "commonsense")
    expect(tab.main.locator(".relations section")).to_have_count(9)
    expect(tab.main).to_contain_text("not AI2")

    type_utterance(tab, "Mujhe darr lag raha hai <b>")
    expect(tab.main.locator(".steps .kept", has_text="डर")).to_be_visible()
    expect(tab.main.locator(".attention")).to_contain_text("hai <b>")
    assert b"xAttr" in tab.settle().download("inferences", "CSV")
    assert "darr" not in str(tab.query)

    type_utterance(tab, "kya hai?")
    expect(tab.main).to_contain_text("No word here became a topic")


def test_a_bar_chooses_the_relation_and_a_cell_lists_its_utterances(server, visit):
    tab = visit(server, "commonsense?part=Across+the+corpus&relation=xNeed")
    bars = tab.widget("relations").locator(".js-plotly-plot")
    expect(bars.locator(".ytick")).to_have_count(9)
    tab.settle().click_point("relations", bars.evaluate("plot => plot.data[0].customdata").index(["oReact"]))
    assert tab.query["relation"] == "oReact"

    shown = tab.widget("pairs").locator(".textpoint").all_text_contents()
    cells = tab.widget("pairs").locator(".js-plotly-plot").evaluate("plot => plot.data[1]")
    last = max(place for place, text in enumerate(cells["text"]) if text)
    tab.click_point("pairs", last)
    rows = [json.loads(line) for line in tab.download("pair", "JSON Lines").splitlines()]
    inference, emotion = cells["customdata"][last]
    assert [row["gold"] for row in rows] == [emotion] * int(shown[last].rstrip("▲"))
    expect(tab.cards.first.locator(".inferences")).to_contain_text(inference)
