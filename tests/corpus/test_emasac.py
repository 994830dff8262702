import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from coffee.corpus import emasac, read
from coffee.errors import CoffeeError


@pytest.fixture
def publisher(monkeypatch):
    """A loopback server in the publisher's place, with three tiny splits."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            body = server.files.get(self.path[1:])
            self.send_response(200 if body else 404)
            self.end_headers()
            self.wfile.write(body or b"")

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked = []
    server.files = {name: json.dumps([{"utterances": [split]}] * 2).encode() for split, name in emasac.FILES.items()}
    hashes = {split: hashlib.sha256(server.files[name]).hexdigest() for split, name in emasac.FILES.items()}
    monkeypatch.setattr(emasac, "SHA256", hashes)
    monkeypatch.setattr(emasac, "URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_fetch_then_read(publisher, coffee_home):
    steps = []
    assert not emasac.available()
    assert emasac.fetch(lambda task, done, total: steps.append((done, total))) == coffee_home / "emasac"
    assert emasac.available()
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]
    corpus = read("emasac:val")
    assert corpus.name == "emasac:val"
    assert [(dialogue.id, dialogue.turns[0].text) for dialogue in corpus.dialogues] == [("0", "val"), ("1", "val")]


def test_only_an_altered_file_is_fetched_again(publisher):
    emasac.fetch()
    emasac.path("test").write_text("[]")
    emasac.fetch()
    assert publisher.asked[3:] == ["/MaSaC_test_erc.json"]


@pytest.mark.parametrize(("body", "cause"), [(b"[]", "published hash"), (None, "could not be downloaded")])
def test_a_bad_download_is_not_kept(publisher, body, cause):
    publisher.files["MaSaC_val_erc.json"] = body
    with pytest.raises(CoffeeError, match=cause):
        emasac.fetch()
    assert [path.name for path in emasac.folder().iterdir()] == ["MaSaC_train_erc.json"]


def test_offline_says_which_files_go_where(publisher):
    publisher.shutdown()
    publisher.server_close()
    with pytest.raises(CoffeeError) as caught:
        emasac.fetch()
    assert all(part in str(caught.value) for part in [*emasac.FILES.values(), str(emasac.folder())])


def test_reading_never_downloads(publisher, monkeypatch, tmp_path):
    monkeypatch.setenv("COFFEE_DATA", str(tmp_path / "data"))
    assert emasac.folder() == tmp_path / "data" / "emasac"
    with pytest.raises(CoffeeError, match="coffee fetch"):
        read("emasac:test")
    with pytest.raises(CoffeeError, match='no split "dev"'):
        read("emasac:dev")
    assert publisher.asked == []
