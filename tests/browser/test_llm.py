"""The LLM page, against a chat server on loopback."""

import re

import pytest
from playwright.sync_api import expect

import coffee
from tests.llm_server import chat_server, error

TURNS = coffee.read("demo").dialogues[0].turns
HOST_KEY, TYPED_KEY = "sk-made-up-for-the-host", "sk-made-up-and-typed"
MARKUP = "Fear <b>bold</b> <img src=x> ![a](b.png) *star* :smile:"


@pytest.fixture
def llm():
    with chat_server() as running:
        yield running


def press(tab, name, role="button"):
    tab.page.get_by_role(role, name=name).click()
    return tab.settle()


def enter(tab, key, text):
    tab.widget(key).locator("input").fill(text)
    tab.page.keyboard.press("Enter")
    return tab.settle()


def asking(visit, server):
    return press(visit(server, "llm"), "Ask an LLM", "radio")


def test_a_run_is_planned_cancelled_resumed_explored_and_deleted(llm, serve, visit):
    tab = asking(visit, serve("--base-url", llm.address, env={"OPENAI_API_KEY": HOST_KEY}))
    expect(tab.widget("llm-plan")).to_contain_text(f"{len(TURNS)} requests")
    assert llm.address in tab.widget("llm-plan").inner_text().replace("\u2060", "")
    assert not llm.requests

    llm.respond = lambda request: None if TURNS[2].text in request.prompt else MARKUP
    tab.main.get_by_role("button", name="Send").click()
    expect(tab.main).to_contain_text(f"{2 / len(TURNS):.0%}")
    tab.main.get_by_role("button", name="Cancel").click()
    expect(tab.main).to_contain_text("The answers so far are kept")
    expect(tab.main.locator(".reply")).to_have_text([MARKUP] * 2)
    assert not tab.main.locator(".reply *").count()

    llm.respond = lambda request: "I cannot help with that."
    press(tab.settle(), "Ask an LLM", "radio")
    expect(tab.widget("llm-plan")).to_contain_text("2 already answered")
    press(tab, "Send")
    expect(tab.cards).to_have_count(len(TURNS))
    expect(tab.main).to_contain_text("not a random sample")
    assert set(tab.main.locator("details pre").all_text_contents()) == {request.prompt for request in llm.requests}
    assert {request.key for request in llm.requests} == {HOST_KEY}

    expect(press(tab, "Replies", "tab").cards).to_have_count(len(TURNS) - 2)
    expect(tab.main).to_contain_text(f"Refusal: {len(TURNS) - 2}")
    press(tab, "Confusions", "tab").click_point("llm-matrix", 3 * 9 + 3)
    expect(tab.main).to_contain_text("1 utterance of fear read as fear")
    expect(tab.cards.first.locator(".said")).to_contain_text(TURNS[1].text)
    expect(press(tab, "Scores", "tab").main).to_contain_text("Paired differences")
    expect(press(tab, "Disagreements", "tab").main).to_contain_text("on which they disagree")
    press(tab, "Context length", "tab").click_point("llm-lengths", 1)
    expect(tab.main).to_contain_text("2 utterances for which it saw 2–3")

    press(tab, "Delete")
    press(tab, re.compile("Delete gpt"))
    expect(tab.main).not_to_contain_text("gpt")
    assert not list(tab.server.home.glob("llm/runs/*"))


def test_a_typed_address_gets_only_its_own_key_and_no_key_shows_anywhere(llm, serve, visit):
    llm.respond = lambda request: error(401, f"Incorrect API key provided: {request.key}")
    with chat_server(llm.respond) as hosts:
        server = serve(env={"OPENAI_API_KEY": HOST_KEY, "OPENAI_BASE_URL": hosts.address})
        tab = press(enter(asking(visit, server), "llm-address", llm.address), "Send")
        expect(tab.main).to_contain_text("needs a key")
        press(enter(tab.settle(), "llm-key", TYPED_KEY), "Send")
        expect(tab.main).to_contain_text("rejected the key")
        assert {request.key for request in llm.requests} == {"none", TYPED_KEY}

        press(enter(tab.settle(), "llm-address", hosts.address), "Send")
        expect(tab.main).to_contain_text("needs a key")
        assert {request.key for request in hosts.requests} == {"none"}

    expect(tab.widget("llm-key").locator("input")).to_have_value("")
    files = [path.read_bytes() for path in (server.log, *server.home.rglob("*")) if path.is_file()]
    for place in (tab.page.content().replace("\u2060", "").encode(), tab.page.url.encode(), *files):
        assert b"sk-made-up" not in place


def test_a_pasted_reply_needs_no_key_and_is_there_on_the_next_visit(serve, visit):
    tab = asking(visit, serve())
    for turn, reply in zip(TURNS, ["Not anger, it is joy.", "Fear or sadness"], strict=False):
        expect(tab.widget("llm-question")).to_contain_text(turn.text)
        tab.main.get_by_role("textbox", name="Its reply").fill(reply)
        press(tab, "Record the reply")
    expect(tab.main).to_contain_text(f"2 of {len(TURNS)} recorded")
    for shown in (press(tab, "See the results"), visit(tab.server, "llm")):
        answers = shown.main.locator(".llm-answer .verdict")
        expect(answers).to_have_text([re.compile(r"ChatGPT \(pasted.*joy"), re.compile("several emotions")])
