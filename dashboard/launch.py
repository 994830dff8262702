"""Starts the server, with this project's settings and no one else's."""

import os
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import streamlit as st
from streamlit import config, net_util

from coffee.corpus import AmbiguousTable, read
from coffee.errors import CoffeeError
from coffee.model.card import Card
from dashboard.corpora import file_id
from dashboard.settings import SETTINGS

_HERE = Path(__file__).resolve().parent
_APP = _HERE / "app.py"
_CONFIG = Path(".streamlit", "config.toml")
_LOOPBACK = "127.0.0.1"
_SHOWCASE = {
    "server.address": "0.0.0.0",
    "server.allowedHosts": ["*"],  # Visitors reach this machine by names and addresses that it cannot know.
    "server.maxUploadSize": 1,
    "server.maxWidgetStateSize": 1,
    "client.showErrorDetails": "none",
}


def serve(
    *, files: Sequence[str], model: Path, port: int | None, browser: bool, public: bool, base_url: str | None
) -> None:
    """Run until interrupted. Mistakes in the arguments are found before anything listens."""
    if public and (files or base_url):
        raise CoffeeError("--public shows only the demo corpus and calls no LLM: leave out the files and --base-url.")
    labels = Card.read(model).gold_labels
    try:
        corpora = {file: read(file, labels=labels) for file in files}
    except AmbiguousTable as error:
        raise CoffeeError(
            f"The table's {error.role} must be chosen: start with no FILE and upload it on Your data."
        ) from error
    SETTINGS.files = {file_id(file, corpus): corpus for file, corpus in corpora.items()}
    SETTINGS.model, SETTINGS.public, SETTINGS.base_url = model.resolve(), public, base_url

    options: dict[str, Any] = dict(_SHOWCASE) if public else {}
    if port is not None:
        _check_free(port)
        options["server.port"] = port
    if public:
        os.environ.pop("OPENAI_API_KEY", None)

    @asynccontextmanager
    async def announce(_: st.App) -> AsyncIterator[None]:
        listening = config.get_option("server.port")
        address = f"http://{_LOOPBACK}:{listening}"
        others = f", and for other machines at http://{socket.gethostname()}:{listening}" if public else ""
        print(f"The dashboard is at {address}{others}. Press Ctrl+C to stop it.", file=sys.stderr)
        if browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        yield

    _isolate()
    # Otherwise Streamlit adds and removes this folder around every run of a page. An import under way in a background
    # job then skips an entry of the shifting list, and fails to find torch.
    sys.path.append(str(_HERE))
    with suppress(KeyboardInterrupt):
        st.App(_APP, lifespan=announce).run(config=options)


def _check_free(port: int) -> None:
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise CoffeeError(f"Port {port} is in use or not allowed: give another --port, or leave it out.") from error


def _isolate() -> None:
    """Streamlit has no option for any of this.

    It would merge in the user's own settings, which may open the server up, and their secrets. It would also ask a
    remote service for this machine's address whenever a page from an unknown origin tried to connect.
    """
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    ours = _HERE / _CONFIG if (_HERE / _CONFIG).exists() else _HERE.parent / _CONFIG
    config.get_config_files = lambda file_name: [str(ours)] if file_name == ours.name else []
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
