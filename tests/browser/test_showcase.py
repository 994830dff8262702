"""`--public`, on a host that has much to keep to itself."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from analysis import notes
from analysis.export import read_rows
from analysis.filter import Filter
from analysis.llm.prompt import Prompt
from analysis.llm.runs import Answer, Run, save_run
from benchmarks.browser import PATIENCE, Server
from coffee.corpus import emasac, fingerprint, library, read, read_text
from coffee.paths import SHIPPED_MODEL
from dashboard.models import model_folders
from tests.browser.touring import LOADING, each_tab, finished, say
from tests.llm_server import chat_server

SECRET = "hushhush"
SHOWN = ("Live", "Confusions", "Commonsense", "Embeddings", "Results", "Slices", "Language")
DEMO = read("demo")
LINES = (
    "Mujhe bahut darr lag raha hai",
    "Wah, kya mast khabar hai!",
    "Chup raho, bakwas band karo!",
    "Chhi, kitni gandi badboo hai",
    "Main bahut udaas hoon, rona aa raha hai",
    "Kya? Tum yahan kaise?",
    "Train paanch baje aayegi",
    "Tum jaise logon ki aukaat hi kya hai",
    "Thank you so much, I love it",
    "माफ़ करना, मुझसे गलती हो गई",
)


def fill_home(home):
    """All that a host may have, each with the secret in it. Returns the query that would open it in private."""
    upload = library.save(replace(read_text(f"Anu: {SECRET} hai [joy]"), name=SECRET))
    link = notes.remember(Filter(words=SECRET))
    notes.save_slice(SECRET, Filter(gold="joy"))
    rows = notes.with_keys(pd.DataFrame(read_rows(DEMO)))
    records = [{"key": key, "text": "", "tag": SECRET, "note": SECRET, "corrected": None} for key in rows["key"]]
    gloss = {"word": "hai", "key": "", "token": -1, "language": None, "gloss": SECRET}
    notes.import_notes(
        json.dumps(json.loads(notes.export_notes()) | {"notes": records, "corrections": [gloss]}).encode()
    )
    save_run(
        Run(fingerprint(DEMO), SECRET, "pasted", Prompt(), (Answer(rows["dialogue"][0], 0, "joy", "label", SECRET),))
    )
    emasac.folder().mkdir()
    for name in emasac.FILES.values():
        episode = {"episode": SECRET, "speakers": [SECRET], "utterances": [SECRET], "emotions": ["joy"]}
        (emasac.folder() / name).write_text(json.dumps([episode]))
    (home / "models" / SECRET).mkdir(parents=True)
    for file in SHIPPED_MODEL.iterdir():
        (home / "models" / SECRET / file.name).symlink_to(file)
    return {"corpus": upload, "filter": link, "model": list(model_folders())[-1]}


def contents(home):
    return {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}


@pytest.fixture(scope="module")
def showcase(chromium, tmp_path_factory):
    with chat_server() as llm, pytest.MonkeyPatch.context() as patch:
        keys = {"OPENAI_API_KEY": f"sk-{SECRET}", "OPENAI_BASE_URL": llm.address}
        server = Server(tmp_path_factory.mktemp("showcase"), ["--public"], keys)
        patch.setenv("COFFEE_HOME", str(server.home))
        patch.delenv("COFFEE_DATA", raising=False)
        server.private, server.llm = fill_home(server.home), llm
        server.before = contents(server.home)
        with server:
            yield server


def assert_untouched(server):
    assert contents(server.home) == server.before
    assert not server.llm.requests
    assert "Traceback" not in server.log.read_text()


def test_no_page_or_address_reaches_what_is_the_hosts(showcase, visit):
    tab = visit(showcase, f"confusions?{urlencode(showcase.private)}")
    fields = set()

    def look(where):
        shown = tab.page.content().replace("\u2060", "")
        for private in (SECRET, "Get E-MaSaC", str(showcase.folder), showcase.llm.address, "stAlertContentError"):
            assert private not in shown, where
        expect(tab.page.locator("input[type=file], input[type=password]")).to_have_count(0)
        typed = tab.page.locator("textarea, input[type=text]:not([role=combobox]), input[type=search]")
        fields.update(typed.evaluate_all("all => all.map(field => field.ariaLabel)"))

    tab.widget("choose-corpus").get_by_role("combobox").click()
    expect(tab.page.get_by_role("option")).to_have_text(["Demo dialogues"])
    tab.page.keyboard.press("Escape")
    expect(tab.widget("choose-model")).to_have_count(0)
    tab.choose("filter-speaker", DEMO.dialogues[0].turns[0].speaker)
    tab.sidebar.get_by_role("button", name="Clear", exact=True).click()
    with tab.page.expect_download() as started:
        tab.settle().widget("report").get_by_role("button").first.click()
    for download in (started.value.path().read_bytes(), tab.download("cell", "CSV"), tab.download("cell", "CoNLL-U")):
        assert b"Gloss" in download or b"neutral" in download
        assert SECRET.encode() not in download

    for name in each_tab(tab, tab.open_card()):
        look(name)
    tab.page.keyboard.press("Escape")
    expect(say(tab.settle().go("Live"), "Dev: Aaj toh party banti hai").locator(".emotion")).to_have_count(2)
    for title in SHOWN:
        for name in each_tab(tab, tab.go(title).main):
            look((title, name))
    assert not [field for field in fields if re.search("(?i)model|server|checkpoint|translator|key", field)]
    assert "Or type one" in fields

    asked = {"corpus": "emasac:test", "knowledge": SECRET, "translator": SECRET, "public": "false"}
    finished(tab.open(f"commonsense?{urlencode(asked)}"))
    look("a corpus and a source in the query")
    for page in ("llm", "trust", "notes", "data"):
        expect(tab.open(f"{page}?{urlencode(showcase.private)}").page.get_by_role("dialog")).to_contain_text(
            "not found"
        )
        look(page)
    tab.problems[:] = [problem for problem in tab.problems if "does not seem to exist" not in problem]
    for file in ("notes.sqlite", "app/static/notes.sqlite", "home/emasac/MaSaC_test_erc.json"):
        assert SECRET.encode() not in tab.page.request.get(f"{showcase.url}/{file}").body()
    assert_untouched(showcase)


def run_page(socket, message):
    """Send what a browser would, and return the elements of the page that comes back."""
    socket.send(message.SerializeToString())
    elements = []
    while True:
        answer = ForwardMsg.FromString(socket.recv(PATIENCE))
        if answer.delta.HasField("new_element"):
            elements.append(answer.delta.new_element)
        if answer.HasField("script_finished") and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            return elements


def test_ten_visitors_at_once_each_get_their_own_answer(showcase, visit, model):
    expect(visit(showcase).sidebar).to_contain_text("ready", timeout=LOADING)
    together = Barrier(len(LINES), timeout=PATIENCE)

    def visitor(line):
        with connect(f"ws://127.0.0.1:{showcase.port}/_stcore/stream", proxy=None, max_size=None) as socket:
            message = BackMsg(rerun_script={})
            [box] = [element.chat_input for element in run_page(socket, message) if element.HasField("chat_input")]
            message.rerun_script.widget_states.widgets.add(id=box.id, chat_input_value={"data": f"Dev: {line}"})
            together.wait()
            return run_page(socket, message)

    with ThreadPoolExecutor(len(LINES)) as pool:
        pages = list(pool.map(visitor, LINES))

    sample = [(turn.speaker, turn.text) for turn in DEMO.dialogues[0].turns]
    for line, elements in zip(LINES, pages, strict=True):
        assert not [element for element in elements if element.WhichOneof("type") in ("exception", "alert")]
        [answer] = [element.html.body for element in elements if '<table class="odds">' in element.html.body]
        shares = [float(share) / 100 for share in re.findall(r"--share: ([\d.]+)%", answer)]
        alone = model.predict([*sample, ("Dev", line)])[-1]
        assert shares[::2] == pytest.approx(list(alone.plain.probabilities.values()), abs=0.01)
        assert shares[1::2] == pytest.approx(list(alone.coffee.probabilities.values()), abs=0.01)
        assert ", ".join(alone.reading.topics) in html.unescape(answer)
    assert_untouched(showcase)
