import json

from playwright.sync_api import expect


def test_the_lasso_lists_the_points_inside_it(server, visit):
    tab = visit(server, "embeddings")
    points = tab.widget("map").locator(".scatterlayer .point")
    expect(points.first).to_be_visible()
    box = tab.settle().widget("map").locator(".nsewdrag").bounding_box()
    left, middle, top, bottom = box["x"] + 3, box["x"] + box["width"] / 2, box["y"] + 3, box["y"] + box["height"] - 3
    tab.page.mouse.move(left, top)
    tab.page.mouse.down()
    for corner in [(middle, top), (middle, bottom), (left, bottom), (left, top + 20)]:
        tab.page.mouse.move(*corner, steps=3)
    tab.page.mouse.up()
    expect(tab.main).to_contain_text("chosen on the map")

    centres = points.evaluate_all("all => all.map(p => p.getBoundingClientRect()).map(r => r.x + r.width / 2)")
    listed = [json.loads(line) for line in tab.settle().download("selection", "JSON Lines").splitlines()]
    assert (
        0 < sum(x < middle - 2 for x in centres) <= len(listed) <= sum(x < middle + 2 for x in centres) < len(centres)
    )
    expect(tab.cards.first).to_contain_text(listed[0]["text"])

    tab.widget("vectors").get_by_text("fused").click()
    expect(tab.cards).to_have_count(0)


def test_3d_draws_and_a_group_can_be_listed(server, visit):
    tab = visit(server, "embeddings?view=3D&colour=error&vectors=pretrained")
    expect(tab.widget("map").locator(".legend")).to_contain_text("wrong")
    expect(tab.widget("map").locator(".gl-container canvas").first).to_be_visible()
    tab.choose("group", "wrong")
    expect(tab.cards.first).to_contain_text("✗")


def test_an_edited_triple_is_drawn_and_outlasts_a_change_of_tab(server, visit):
    tab = visit(server, "embeddings?part=One+sentence,+three+ways")
    legend = tab.widget("three-forms").locator(".legend")
    expect(legend.first).to_be_visible()
    tab.settle()
    expect(legend).to_contain_text("I am very scared")
    tab.settle().widget("triples").locator(".dvn-scroller").dblclick(position={"x": 150, "y": 50})
    tab.page.locator("#portal textarea").fill("Exams <b>frighten</b> me")
    tab.page.keyboard.press("Enter")
    expect(legend.filter(has_text="frighten").first).to_be_visible()
    tab.settle()
    expect(legend).to_contain_text("1. Exams <b>frighten</b> me")
    for name in ("Map of the corpus", "One sentence, three ways"):
        tab.page.get_by_role("tab", name=name).click()
        tab.settle()
    expect(legend).to_contain_text("1. Exams <b>frighten</b> me")
