"""Seconds from a click or a key to the finished page, in Chromium on the installed command. It needs Linux."""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import coffee
from benchmarks.browser import CHROMIUM, PAGES, Server, Tab
from benchmarks.timing import SIZES, Figures, tiled

_WATCH = """
window.moments = {pressed: 0, heard: 0, changed: 0, unpainted: 0};
for (const type of ["mousedown", "keydown"]) {
  addEventListener(type, (event) => event.key === "Escape" || (moments.pressed = event.timeStamp), true);
}
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", () => (moments.heard = performance.now()));
  }
};
new MutationObserver((changes) => {
  const content = '[data-testid="stMain"], [data-testid="stSidebar"], [role="dialog"]';
  if (changes.some(({target}) => target.parentElement?.closest(content))) {
    moments.unpainted++;
    requestAnimationFrame(() => setTimeout(() => (moments.unpainted--, (moments.changed = performance.now()))));
  }
}).observe(document, {childList: true, characterData: true, subtree: true});
"""
# The wait only makes sure that nothing follows. What counts is the last frame before it.
_FINISHED = """
() => {
  const end = Math.max(moments.heard, moments.changed);
  return moments.heard > moments.pressed && !moments.unpainted && performance.now() - end > 300
    && document.querySelector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"], [data-testid="stProgress"]')
    && (end - moments.pressed) / 1000;
}
"""


def typing() -> Figures:
    """Without a corpus: the start, and the median and slowest of ten turns that the model has not seen."""
    said = (turn.text for turn in coffee.read("emasac:val").turns() if 12 < len(turn.text) < 200)
    fresh = (f"Anu: {text}" for text in dict.fromkeys(said))
    with tempfile.TemporaryDirectory() as folder, _started(Path(folder)) as (tab, figures):
        box = tab.widget("turn").get_by_role("textbox")
        for before in 1, 99:
            tab.page.get_by_role("button", name="Paste").click()
            tab.page.get_by_role("textbox", name="A turn a line").fill("\n".join(next(fresh) for _ in range(before)))
            _press(tab, "Predict")
            times = []
            for _ in range(10):
                box.fill(next(fresh))
                box.press("Enter")
                tab.cards.nth(before).locator(".emotion").first.wait_for()
                times.append(_elapsed(tab))
                _press(tab, "Undo")
            figures |= {f"turn {before + 1}": median(times), f"turn {before + 1}, slowest": max(times)}
        return figures


def pages() -> Figures:
    """Each step is taken for the first time, on a corpus whose results are on disk."""
    figures: Figures = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            file, _ = tiled(size, Path(folder))
            with _started(Path(folder), file) as (tab, found):
                found |= {step: _elapsed(tab) for step in _tour(tab)}
                status = Path(f"/proc/{tab.server.process.pid}/status").read_text()
                found["peak memory in GB"] = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e9
        figures |= {f"{name}, {size:,}": value for name, value in found.items()}
    return figures


def _tour(tab: Tab) -> Iterator[str]:
    """Takes each step, then names it."""
    tab.go("Confusions")
    yield "first page of the corpus"
    for title in *PAGES[2:], *PAGES[:2]:
        tab.go(title)
        yield title
        if title == "Embeddings":
            tab.widget("method").get_by_text("UMAP").click()
            yield "stored UMAP"
        if title in ("Slices", "Language", "Trust"):
            for section in tab.main.get_by_role("tab").all()[1:]:
                section.click()
                yield f"{title}: {section.inner_text()}"
    tab.click_point("confusions", 9, trace=1)
    yield "cell click"
    tab.open_card()
    yield "open an utterance"
    tab.page.get_by_role("dialog").get_by_role("button", name="Close").first.click()
    tab.settle().choose("filter-gold", "neutral")
    yield "filter by label"
    tab.widget("filter-words").get_by_role("textbox").fill("nahin")
    tab.page.keyboard.press("Enter")
    yield "filter by words"


@contextmanager
def _started(folder: Path, *files: Path) -> Iterator[tuple[Tab, Figures]]:
    """A tab on Live once the model is ready, and the seconds from the command to its first answer and to then."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(_WATCH)
        start = time.perf_counter()
        with Server(folder, files) as server:
            tab = Tab(page, server)
            page.goto(server.url)
            tab.widget("emotions-over-time").locator(".point").first.wait_for(state="attached")
            figures = {"start": time.perf_counter() - start}
            tab.sidebar.get_by_text("ready").wait_for()
            figures["model ready"] = time.perf_counter() - start
            yield tab.open(), figures
            if tab.problems:
                raise RuntimeError(f"The dashboard showed problems: {tab.problems}")


def _press(tab: Tab, name: str) -> None:
    tab.page.get_by_role("button", name=name).filter(visible=True).click()
    _elapsed(tab)


def _elapsed(tab: Tab) -> float:
    """Since the last click or key."""
    return float(tab.page.wait_for_function(_FINISHED, polling=100).json_value())
