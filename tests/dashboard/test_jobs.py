from threading import Event

import pytest

from coffee.errors import CoffeeError
from dashboard import jobs


@pytest.fixture
def title(request):
    return request.node.name


def endless(job):
    while True:
        try:
            job("Counting", 1, 4)
        except Exception:  # As the model download does.
            return "swallowed"
        job.cancelled.wait()


def test_the_same_work_runs_once(title):
    runs = []
    first, second = (jobs.start(title, "key", lambda job: runs.append(1) or 7) for _ in range(2))
    assert (first.result(), second.result(), runs) == (7, 7, [1])
    assert jobs.find(title, "key") is first
    assert jobs.find(title, "other") is None


def test_cancel_stops_the_work_at_its_next_report(title):
    job = jobs.start(title, "key", endless)
    job.heard.wait()
    assert job.progress == ("Counting", 1, 4)
    job.cancel()
    with pytest.raises(CoffeeError, match="cancelled"):
        job.result()


@pytest.mark.parametrize(
    ("error", "message"), [(CoffeeError("No network."), "No network."), (KeyError("x"), "unexpectedly")]
)
def test_a_failure_is_a_sentence_and_can_be_retried(title, error, message):
    errors = [error]

    def work(job):
        if errors:
            raise errors.pop()
        return "done"

    job = jobs.start(title, "key", work)
    with pytest.raises(CoffeeError, match=message):
        job.result()
    job.retry()
    assert job.result() == "done"


def test_cancelling_a_job_leaves_the_one_that_it_waits_for(title):
    release = Event()
    inner = jobs.start(title, "inner", lambda job: release.wait())
    outer = jobs.start(title, "outer", inner.result)
    outer.cancel()
    outer.finished.wait()
    release.set()
    assert inner.result() is True
    assert not outer.succeeded


def test_old_results_are_dropped_but_running_jobs_are_not(title):
    running = jobs.start(title, "running", endless, keep=2)
    for key in "abac":
        jobs.start(title, key, lambda job: None, keep=2).result()
    assert [key for key in ("running", "a", "b", "c") if jobs.find(title, key)] == ["running", "a", "c"]
    jobs.forget(title, "running")
    assert running.finished.wait(5)
