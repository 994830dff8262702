"""The installed `coffee dashboard` command, seen through Chromium.

Most tests take `app`, a tab on the shared server. `serve` starts another server, and `visit` opens another tab.
A test fails if any of its tabs shows an exception, logs an error, or asks anything of another host.
"""

import os
import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 90
"""Seconds. The model may be loading on a busy machine."""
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

    def __init__(self, folder, arguments=(), env=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url, self.folder = f"http://127.0.0.1:{self.port}", folder
        self.home, self.log = folder / "home", folder / "server.log"
        command = shutil.which("coffee", path=sysconfig.get_path("scripts"))
        self._command = [command, "dashboard", *map(str, arguments), "--port", str(self.port), "--no-browser"]
        self._env = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        self._env |= {"COFFEE_HOME": str(self.home)} | {name: str(value) for name, value in (env or {}).items()}

    def __enter__(self):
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
        pytest.fail(f"The dashboard did not start:\n{self.log.read_text()}")

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def restart(self):
        """Kill it, and start it on the same port and home. Close its tabs first, or they log the lost connection."""
        self.__exit__()
        self.__enter__()


class Tab:
    """`page` is Playwright's."""

    def __init__(self, page, server):
        self.page, self.server, self.problems = page, server, []
        self.main, self.sidebar = page.get_by_test_id("stMain"), page.get_by_test_id("stSidebar")
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(_WATCH_FOR_EXCEPTIONS)
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.problems.append(f"script error: {error}"))
        page.route(lambda url: urlsplit(url).hostname not in _LOOPBACK, self._refuse)

    def open(self, address=""):
        """A page's name such as "confusions", with or without a query, or a whole URL."""
        self.page.goto(address if address.startswith("http") else f"{self.server.url}/{address}")
        return self.settle()

    def settle(self):
        """Wait until the script has finished and stayed so. Background jobs may go on: `expect` what they lead to."""
        self.page.evaluate("window.idleSince = null")
        self.page.wait_for_function(_QUIET)
        return self

    def go(self, title):
        """Change page through the navigation, keeping the session."""
        link = self.page.get_by_role("link", name=title).filter(visible=True)
        if not link.count():
            self.page.get_by_test_id("stTopNavSection").filter(visible=True).click()
            link = self.page.get_by_role("menuitem", name=title)
        link.click()
        return self.settle()

    def choose(self, key, option):
        """Pick an option in the selectbox or multiselect with this key, such as "filter-speaker" or "choose-corpus"."""
        box = self.widget(key).get_by_role("combobox")
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()
        if self.page.get_by_role("listbox").count():
            self.page.keyboard.press("Escape")
        return self

    def widget(self, key):
        return self.page.locator(f".st-key-{key}")

    def click_point(self, key, index, trace=0):
        """Click a marker or bar of a figure with the mouse. `trace` counts only those traces that have some."""
        point = self.widget(key).locator(".cartesianlayer .trace:has(.point)").nth(trace).locator(".point").nth(index)
        point.hover(force=True)
        self.widget(key).locator(".hovertext").first.wait_for()
        point.click(force=True)
        return self.settle()

    def open_card(self, place=0):
        """Press Open on one of the listed utterances, and return its dialogue box."""
        self.main.locator('[class*="-open-"]').get_by_role("button").nth(place).click()
        return self.settle().page.get_by_role("dialog")

    def download(self, key, label):
        """The bytes of one file, such as "CSV", from the table or utterance list with this key."""
        self.widget(f"{key}-download").get_by_role("button").click()
        with self.page.expect_download() as started:
            self.page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).click()
        self.page.keyboard.press("Escape")
        return Path(started.value.path()).read_bytes()

    @property
    def cards(self):
        return self.page.locator("article.utterance")

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def _logged(self, message):
        # Opened at /confusions, Streamlit first asks whether the whole app lives under that path.
        probing = (
            message.location["url"].endswith(("/_stcore/health", "/_stcore/host-config")) and "404" in message.text
        )
        if message.type == "error" and not probing:
            self.problems.append(f"console: {message.text} ({message.location['url']})")

    def _refuse(self, route):
        self.problems.append(f"request to {route.request.url}")
        route.abort()


@pytest.fixture(scope="session")
def chromium():
    executable = os.environ.get("COFFEE_CHROMIUM") or shutil.which("chromium")
    if not executable:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("No browser: put `chromium` on PATH, or set COFFEE_CHROMIUM to one.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    """Shared: a test that stores notes or uploads should use `serve` instead."""
    with Server(tmp_path_factory.mktemp("dashboard")) as running:
        yield running


@pytest.fixture
def serve(chromium, tmp_path):
    """`serve(*arguments, env=None)` starts a server whose home is this test's `coffee_home`."""
    with ExitStack() as servers:
        yield lambda *arguments, env=None: servers.enter_context(Server(tmp_path, arguments, env))


@pytest.fixture
def visit(chromium, serve):
    """`visit(server, address="", dark=False)` opens a new visitor's tab. Tabs close before `serve`'s servers stop."""
    tabs = []

    def open_tab(server, address="", dark=False):
        page = chromium.new_page(viewport={"width": 1366, "height": 768}, color_scheme="dark" if dark else "light")
        tabs.append(Tab(page, server))
        return tabs[-1].open(address)

    yield open_tab
    for tab in tabs:
        tab.page.close()
    assert not [problem for tab in tabs for problem in tab.problems]


@pytest.fixture
def app(server, visit):
    """A tab on the shared server, at the first page."""
    return visit(server)
