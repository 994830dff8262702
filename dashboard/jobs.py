"""Slow work on a thread of its own, shared by all sessions. `parts.waiting` shows it."""

import logging
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from threading import Event, Lock, Thread
from typing import Any, Generic, TypeVar

from coffee.errors import CoffeeError
from coffee.progress import Progress, silent

Result = TypeVar("Result")

_RELAY_SECONDS = 0.2
_jobs: dict[str, OrderedDict[Hashable, "Job[Any]"]] = defaultdict(OrderedDict)
_lock = Lock()


class _Cancelled(BaseException):
    """Not an `Exception`, which the work might catch and report as its own failure."""


class Job(Generic[Result]):
    """The work is given its job, which serves as its `Progress`. Once cancelled, the next report stops it."""

    def __init__(self, title: str, work: Callable[["Job[Any]"], Result]) -> None:
        self.title, self._work = title, work
        self.cancelled, self.finished = Event(), Event()
        self.heard = Event()
        """Set by the first report of progress, or by the end: whichever tells a page what to draw."""
        self._begin()

    def __call__(self, task: str, done: int, total: int) -> None:
        if self.cancelled.is_set():
            raise _Cancelled
        self.progress = task, done, total
        self.heard.set()

    @property
    def succeeded(self) -> bool:
        return self.finished.is_set() and self.problem is None

    def result(self, progress: Progress = silent) -> Result:
        """Block until the end, passing progress on. This is how one job waits for another."""
        while not self.finished.wait(_RELAY_SECONDS):
            progress(*self.progress)
        if self.problem is not None:
            raise CoffeeError(self.problem)
        return self._result

    def cancel(self) -> None:
        self.cancelled.set()

    def retry(self) -> None:
        """Start again if it failed or was cancelled."""
        with _lock:
            if self.finished.is_set() and self.problem is not None:
                self._begin()

    def _begin(self) -> None:
        for event in (self.finished, self.heard, self.cancelled):
            event.clear()
        self.progress = self.title, 0, 0
        self.problem: str | None = None
        Thread(target=self._run, name=self.title, daemon=True).start()

    def _run(self) -> None:
        try:
            self._result = self._work(self)
        except _Cancelled:
            self.problem = f"{self.title} was cancelled."
        except CoffeeError as error:
            self.problem = str(error)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.problem = f"{self.title} failed unexpectedly: try again, or see the terminal for the cause."
        self.finished.set()
        self.heard.set()


def start(title: str, key: Hashable, work: Callable[[Job[Any]], Result], keep: int = 16) -> Job[Result]:
    """The job with this title and key, started if there is none. The work must not call Streamlit.

    Finished jobs hold their results, so only the `keep` with this title that were last asked for stay.
    """
    with _lock:
        jobs = _jobs[title]
        if key not in jobs:
            jobs[key] = Job(title, work)
        jobs.move_to_end(key)
        for old in list(jobs)[:-keep]:
            if jobs[old].finished.is_set():
                del jobs[old]
        return jobs[key]


def find(title: str, key: Hashable) -> Job[Any] | None:
    """For work that only a button may start."""
    with _lock:
        return _jobs[title].get(key)


def forget(title: str, key: Hashable) -> None:
    """Cancel the job, and let the next `start` begin afresh."""
    with _lock:
        if job := _jobs[title].pop(key, None):
            job.cancel()


def stop_all(*marks: str) -> None:
    """Forget every job whose key mentions one of these ids, and wait until none of them can write any more."""
    with _lock:
        stopping = [
            jobs.pop(key) for jobs in _jobs.values() for key in list(jobs) if any(mark in repr(key) for mark in marks)
        ]
    for job in stopping:
        job.cancel()
    for job in stopping:
        job.finished.wait()
