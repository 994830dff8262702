"""The installed `coffee dashboard` command and a Chromium tab on it, for the browser tests and the pages' timings."""

import os
import shutil
import socket
import subprocess
import sysconfig
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import ConsoleMessage, Locator, Page, Route

PATIENCE = 90
"""Seconds. The model may be loading on a busy machine."""
CHROMIUM = os.environ.get("COFFEE_CHROMIUM") or shutil.which("chromium")
PAGES = (
    "Live",
    "Confusions",
    "Commonsense",
    "Embeddings",
    "LLM",
    "Results",
    "Slices",
    "Language",
    "Trust",
    "Notes",
    "Your data",
)
_WITHHELD = ("COFFEE_DATA", "OPENAI_API_KEY", "OPENAI_BASE_URL")
_LOOPBACK = (None, "127.0.0.1", "localhost")  # `data:` and `blob:` have no host.
_WATCH_FOR_EXCEPTIONS = """
new MutationObserver(() => {
  for (const shown of document.querySelectorAll('[data-testid="stException"]:not([data-seen])')) {
    shown.dataset.seen = "";
    console.error("Streamlit exception: " + shown.textContent);
  }
}).observe(document, {childList: true, subtree: true});
"""
_QUIET = """
() => {
  const idle = document.querySelector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    && document.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]');
  window.idleSince = idle ? window.idleSince ?? performance.now() : null;
  return idle && performance.now() - window.idleSince > 300;
}
"""


class Server:
    """`coffee dashboard` with these arguments, run from an empty folder, on a free loopback port."""

    def __init__(self, folder: Path, arguments: Sequence[object] = (), env: Mapping[str, object] | None = None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url, self.folder = f"http://127.0.0.1:{self.port}", folder
        self.home, self.log = folder / "home", folder / "server.log"
        command = str(Path(sysconfig.get_path("scripts"), "coffee"))
        self._command = [command, "dashboard", *map(str, arguments), "--port", str(self.port), "--no-browser"]
        self._env = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        self._env |= {"COFFEE_HOME": str(self.home)} | {name: str(value) for name, value in (env or {}).items()}

    def __enter__(self) -> Self:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, env=self._env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(f"The dashboard did not start:\n{self.log.read_text()}")

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        """Kill it, and start it on the same port and home. Close its tabs first, or they log the lost connection."""
        self.__exit__()
        self.__enter__()


class Tab:
    """`page` is Playwright's."""

    def __init__(self, page: Page, server: Server) -> None:
        self.page, self.server = page, server
        self.problems: list[str] = []
        self.main, self.sidebar = page.get_by_test_id("stMain"), page.get_by_test_id("stSidebar")
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(_WATCH_FOR_EXCEPTIONS)
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.problems.append(f"script error: {error}"))
        page.route(lambda url: urlsplit(url).hostname not in _LOOPBACK, self._refuse)

    def open(self, address: str = "") -> Self:
        """A page's name such as "confusions", with or without a query, or a whole URL."""
        self.page.goto(address if address.startswith("http") else f"{self.server.url}/{address}")
        return self.settle()

    def settle(self) -> Self:
        """Wait until the script has finished and stayed so. Background jobs may go on: `expect` what they lead to."""
        self.page.evaluate("window.idleSince = null")
        self.page.wait_for_function(_QUIET)
        return self

    def go(self, title: str) -> Self:
        """Change page through the navigation, keeping the session."""
        link = self.page.get_by_role("link", name=title).filter(visible=True)
        if not link.count():
            self.page.get_by_test_id("stTopNavSection").filter(visible=True).click()
            link = self.page.get_by_role("menuitem", name=title)
        link.click()
        return self.settle()

    def choose(self, key: str, option: str) -> Self:
        """Pick an option in the selectbox or multiselect with this key, such as "filter-speaker" or "choose-corpus"."""
        box = self.widget(key).get_by_role("combobox")
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()
        if self.page.get_by_role("listbox").count():
            self.page.keyboard.press("Escape")
        return self

    def widget(self, key: str) -> Locator:
        return self.page.locator(f".st-key-{key}")

    def click_point(self, key: str, index: int, trace: int = 0) -> Self:
        """Click a marker or bar of a figure with the mouse. `trace` counts only those traces that have some."""
        point = self.widget(key).locator(".cartesianlayer .trace:has(.point)").nth(trace).locator(".point").nth(index)
        point.hover(force=True)
        self.widget(key).locator(".hovertext").first.wait_for()
        point.click(force=True)
        return self.settle()

    def open_card(self, place: int = 0) -> Locator:
        """Press Open on one of the listed utterances, and return its dialogue box."""
        self.main.locator('[class*="-open-"]').get_by_role("button").nth(place).click()
        return self.settle().page.get_by_role("dialog")

    def download(self, key: str, label: str) -> bytes:
        """The bytes of one file, such as "CSV", from the table or utterance list with this key."""
        self.widget(f"{key}-download").get_by_role("button").click()
        with self.page.expect_download() as started:
            self.page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).click()
        self.page.keyboard.press("Escape")
        return Path(started.value.path()).read_bytes()

    @property
    def cards(self) -> Locator:
        return self.page.locator("article.utterance")

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def _logged(self, message: ConsoleMessage) -> None:
        # Opened at /confusions, Streamlit first asks whether the whole app lives under that path.
        probing = (
            message.location["url"].endswith(("/_stcore/health", "/_stcore/host-config")) and "404" in message.text
        )
        if message.type == "error" and not probing:
            self.problems.append(f"console: {message.text} ({message.location['url']})")

    def _refuse(self, route: Route) -> None:
        self.problems.append(f"request to {route.request.url}")
        route.abort()
