"""A job on the page: its progress and a way to cancel, or its failure and a way to retry."""

from typing import Any, TypeVar

import streamlit as st

from analysis.escaping import as_markdown
from dashboard.jobs import Job
from dashboard.parts.messages import show_error
from dashboard.settings import SETTINGS

Result = TypeVar("Result")

_PATIENCE_SECONDS = 2
_POLL_SECONDS = 0.5


def settled(job: Job[Any]) -> bool:
    """Whether the result is there. Work that reports no progress gets a moment, so that stored results never flash."""
    job.heard.wait(_PATIENCE_SECONDS)
    return job.succeeded


def outcome_of(job: Job[Result], key: str = "") -> Result | None:
    """The result. Until there is one this draws the job and gives None, and the page reruns when the job ends.

    `key` is needed only to draw one job twice on a page.
    """
    if settled(job):
        return job.result()
    key = f"job-{id(job)}-{key}"
    with st.container(border=True):
        if job.finished.is_set():
            failure(job, key)
        else:
            _running(job, key)
    return None


def failure(job: Job[Any], key: str) -> None:
    if job.cancelled.is_set():
        st.info(f"{job.title} was cancelled.", icon=":material/stop_circle:")
    else:
        # A message may name the host's folders and servers.
        show_error(f"{job.title} failed: try again later." if SETTINGS.public else job.problem or "")
    if st.button("Try again", key=f"{key}-retry", icon=":material/refresh:"):
        job.retry()
        st.rerun()


def progress_bar(job: Job[Any]) -> None:
    task, done, total = job.progress
    share = min(done / total, 1.0) if total else 0.0
    text = as_markdown(job.title if SETTINGS.public else task) + (f": {share:.0%}" if total else "…")
    st.progress(share, "Stopping…" if job.cancelled.is_set() else text)


@st.fragment(run_every=_POLL_SECONDS)
def _running(job: Job[Any], key: str) -> None:
    if job.finished.is_set():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        progress_bar(job)
        # Jobs are shared, and no visitor may stop what others wait for.
        if not SETTINGS.public:
            st.button("Cancel", key=f"{key}-cancel", on_click=job.cancel, size="medium")
