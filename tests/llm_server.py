"""A Chat Completions server on loopback whose answers a test scripts.

with chat_server(lambda request: error(401, f"Bad key {request.key}")) as server:
    ...  # server.address, server.requests, server.most_at_once
"""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def key(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ")


@dataclass
class Response:
    status: int
    body: object
    """Bytes are sent as they are, and anything else as JSON."""
    headers: dict = field(default_factory=dict)


def completion(content, refusal=None, finish_reason="stop"):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Response(200, {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]})


def error(status, message, **fields):
    """`fields` are OpenAI's `code`, `type` and `param`. Retries are asked to come at once."""
    return Response(status, {"error": {"message": message, **fields}}, {"retry-after-ms": "1"})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        with server.lock:
            server.requests.append(request)
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        response = server.respond(request)
        with server.lock:
            server.at_once -= 1
        if response is None:
            server.stopping.wait()
            return
        if isinstance(response, str):
            response = completion(response)
        payload = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(payload))} | response.headers
        with suppress(ConnectionError):  # A cancelled client has gone.
            self.send_response(response.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.respond, self.requests = respond, []
        self.lock, self.stopping = threading.Lock(), threading.Event()
        self.at_once = self.most_at_once = 0


@contextmanager
def chat_server(respond=lambda request: "Joy"):
    """`respond` gives a reply's text, a `Response`, or None to hang. A test may replace `server.respond`."""
    with _Server(respond) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


@contextmanager
def dead_address():
    """A loopback port that is ours and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"
