"""A start with no pretrained model on disk, against a stand-in for Hugging Face on loopback."""

import hashlib
import json
import re
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from playwright.sync_api import expect

from coffee.corpus import read
from coffee.hub import locate
from coffee.model.card import Card
from coffee.paths import SHIPPED_MODEL
from tests.browser.touring import LOADING, say


class Hub(BaseHTTPRequestHandler):
    """Until `mended`, weights stall halfway. `cut` drops that connection, and later requests are refused."""

    def do_GET(self):
        hub = self.server
        hub.asked.append(self.path)
        name, _, wanted = self.path.removeprefix("/api/models").lstrip("/").partition("/resolve/main/")
        files = hub.files.get(name.partition("/tree/")[0])
        if files is None or (hub.cut.is_set() and not hub.mended.is_set()):
            self.send_error(403)
        elif wanted:
            self._send_file(files[wanted])
        else:
            listing = [{"type": "file", "path": f, "size": p.stat().st_size, "oid": "b" * 40} for f, p in files.items()]
            body = json.dumps(listing).encode()
            self._begin(len(body))
            self.wfile.write(body)

    do_HEAD = do_GET

    def _send_file(self, path):
        size = path.stat().st_size
        self._begin(size)
        if self.command == "HEAD":
            return
        with path.open("rb") as file:
            if path.suffix == ".safetensors" and not self.server.mended.is_set():
                self.wfile.write(file.read(size // 2))
                self.server.cut.wait()
            else:
                shutil.copyfileobj(file, self.wfile)

    def _begin(self, size):
        self.send_response(200)
        self.send_header("Content-Length", str(size))
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    """It serves this machine's copies of what the shipped model needs."""
    names = Card.read(SHIPPED_MODEL).config.downloads()
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {name: {path.name: path for path in locate(name).iterdir() if path.is_file()} for name in names}
        server.cut, server.mended, server.asked = Event(), Event(), []
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.cut.set()
        server.shutdown()


@pytest.fixture
def empty_cache(hub, tmp_path):
    """The environment. Pytest would keep the downloads, which are large."""
    home = tmp_path / "huggingface"
    yield {"HF_HOME": home, "HF_HUB_CACHE": home / "hub", "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    shutil.rmtree(home, ignore_errors=True)


def test_stored_results_show_during_the_download_and_a_retry_mends_its_failure(hub, empty_cache, serve, visit):
    tab = visit(serve(env=empty_cache))
    expect(tab.sidebar).to_contain_text(re.compile(r"Downloading .*MiniLM.*: [34]\d%"), timeout=LOADING)
    expect(tab.cards.locator(".emotion")).to_have_count(2 * len(read("demo").dialogues[0].turns))
    expect(tab.go("Confusions").main).to_contain_text("Commonsense fixed")
    expect(tab.cards.first).to_be_visible()
    expect(tab.go("Commonsense").main.locator(".relations section")).to_have_count(9)
    expect(tab.go("Embeddings").widget("map").locator(".point").first).to_be_attached()

    card = say(tab.go("Live"), "Dev: Mujhe darr lag raha hai, sach mein")
    expect(card).to_contain_text("Waiting for the model")
    expect(tab.main).to_contain_text("Downloading")

    hub.cut.set()
    expect(tab.main.get_by_role("alert")).to_contain_text("could not be downloaded")
    expect(tab.sidebar.get_by_role("alert")).to_contain_text("check")
    hub.mended.set()
    tab.settle().main.get_by_role("button", name="Try again").click()
    expect(card.locator(".emotion")).to_have_count(2, timeout=LOADING)
    expect(tab.sidebar).to_contain_text("ready")
    expect(tab.page.get_by_role("alert")).to_have_count(0)
    assert len(list(empty_cache["HF_HUB_CACHE"].glob("*/snapshots/*/model.safetensors"))) == len(hub.files)
    assert [path for path in hub.asked if not any(name in path for name in hub.files)] == []
    assert "Traceback" not in tab.server.log.read_text()
