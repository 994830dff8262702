"""Downloading a pretrained model, from a stand-in for Hugging Face on loopback."""

import hashlib
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import coffee.hub

FILES = {"config.json": b"{}", "pytorch_model.bin": b"old", "README.md": b"#", "model.safetensors": bytes(5000)}
SCRIPT = """
import json
from coffee import CoffeeError, hub
steps = []
try:
    size = hub.download_size("org/tiny")
    folder = hub.locate("org/tiny", lambda task, done, total: steps.append([done, total]))
    print(json.dumps([size, sorted(path.name for path in folder.iterdir()), steps]))
except CoffeeError as error:
    print(json.dumps(str(error)))
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        name = self.path.partition("/resolve/main/")[2]
        listing = [{"type": "file", "path": file, "size": len(data), "oid": "b" * 40} for file, data in FILES.items()]
        body = FILES[name] if name else json.dumps(listing).encode()
        self.send_response(403 if name in self.server.broken else 200)
        if self.server.gated:
            self.send_header("X-Error-Code", "GatedRepo")
        for header, value in {
            "Content-Length": len(body),
            "ETag": hashlib.sha256(body).hexdigest(),
            "X-Repo-Commit": "a" * 40,
        }.items():
            self.send_header(header, str(value))
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.broken, server.gated = [], [], False
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_failed_download_is_named_and_resumed_and_then_needs_no_network(hub, tmp_path):
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
    env |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_DISABLE_TELEMETRY": "1"}

    def attempt():
        return json.loads(
            subprocess.run([sys.executable, "-c", SCRIPT], env=env, capture_output=True, check=True).stdout
        )

    hub.broken.append("model.safetensors")
    assert "org/tiny is not on this computer and could not be downloaded" in attempt()
    hub.gated = True
    assert "accept its terms" in attempt()
    hub.broken, hub.gated = [], False
    size, files, steps = attempt()
    assert (size, files, steps[-1]) == (5002, ["config.json", "model.safetensors"], [5002, 5002])
    hub.asked.clear()
    assert attempt() == [0, files, []]
    assert hub.asked == []


def test_progress_never_goes_back_when_a_file_has_two_bars(monkeypatch, tmp_path):
    def download(name, file, tqdm_class):
        received, written = tqdm_class(total=100), tqdm_class(total=100)
        received.update(60)
        written.update(10)

    folders, steps = iter([None, tmp_path]), []
    monkeypatch.setattr(coffee.hub, "_on_disk", lambda name: next(folders))
    monkeypatch.setattr(coffee.hub, "_files", lambda name: {"model.safetensors": 100})
    monkeypatch.setattr(coffee.hub, "hf_hub_download", download)
    coffee.hub.locate("org/tiny", lambda task, done, total: steps.append(done))
    assert steps == [60, 60, 100]
