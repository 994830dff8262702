"""The installed `coffee dashboard` command, seen through Chromium.

Most tests take `app`, a tab on the shared server. `serve` starts another server, and `visit` opens another tab.
A test fails if any of its tabs shows an exception, logs an error, or asks anything of another host.
"""

import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import CHROMIUM, PATIENCE, Server, Tab


@pytest.fixture(scope="session")
def chromium():
    if not CHROMIUM:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("No browser: put `chromium` on PATH, or set COFFEE_CHROMIUM to one.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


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
