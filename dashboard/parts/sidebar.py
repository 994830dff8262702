"""The corpus, the model and the filter, always in sight."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from analysis.caveats import CHOSEN_ON, TRAINED_ON, WRITTEN, caveats
from analysis.escaping import as_markdown
from analysis.filter import EVERYTHING
from analysis.report import report
from coffee.corpus import emasac
from dashboard import jobs
from dashboard.choice import choose_corpus, choose_filter, choose_model, chosen
from dashboard.corpora import EMASAC_TEST, corpus_names, scores_only
from dashboard.models import model_folders, model_name, started_model_job
from dashboard.parts.filter_controls import filter_controls
from dashboard.parts.messages import plain_errors
from dashboard.parts.mirror import mirror
from dashboard.parts.utterance_list import utterance_downloads
from dashboard.parts.waiting import failure, outcome_of, progress_bar
from dashboard.settings import SETTINGS
from dashboard.view import View, ready_view

_FETCHING = "Downloading E-MaSaC"


def sidebar(with_corpus: bool) -> None:
    choice, folders = chosen(), model_folders()
    with st.sidebar:
        if with_corpus:
            _picker("Corpus", corpus_names(), choice.corpus, choose_corpus)
        if len(folders) > 1:
            _picker("Model", {key: model_name(folder) for key, folder in folders.items()}, choice.model, choose_model)
        with st.container(), plain_errors():
            _model_state(folders[choice.model])
        if with_corpus:
            with st.container(), plain_errors():
                _corpus_and_filter()
            if not SETTINGS.public:
                _fetch()


def _picker(label: str, names: dict[str, str], current: str, choose: Callable[[str], None]) -> None:
    key, times = f"choose-{label.lower()}", Counter(names.values())
    st.container(key=key).selectbox(
        label,
        names,
        list(names).index(current),
        # Streamlit tells options apart by what they show.
        format_func=lambda option: names[option] + (f" ({option[-4:]})" if times[names[option]] > 1 else ""),
        **mirror(key, current, choose),
    )


def _model_state(folder: Path) -> None:
    """It follows the loading without rerunning the page, which would close an open utterance."""

    def state() -> None:
        job = started_model_job(folder)
        if job is None:
            st.progress(0, "Loading the model…")
        elif job.succeeded:
            st.caption(f":material/check_circle: {as_markdown(model_name(folder))}: ready")
        elif job.finished.is_set():
            failure(job, "model-state")
        else:
            progress_bar(job)

    job = started_model_job(folder)
    st.fragment(state, run_every=None if job and job.finished.is_set() else 1)()


def _corpus_and_filter() -> None:
    choice = chosen()
    if scores_only(choice.corpus):
        st.caption("The shipped model's stored results. They come without the utterances, so no filter applies.")
        return
    view = None
    with plain_errors():
        view = ready_view()
    if view:
        with st.container():
            _cautions(view)
        filter_controls(view)
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            _report_button(view)
            if len(view.rows):
                utterance_downloads(view, view.rows.index.to_numpy(), key="utterances")
    elif choice.filter:
        st.button("Clear the filter", on_click=choose_filter, args=(EVERYTHING,), key="filter-clear")


def _cautions(view: View) -> None:
    for caveat in _caveats(view.results.key, view.corpus.name, view):
        if caveat == TRAINED_ON:
            st.warning(caveat, icon=":material/warning:")
        elif caveat == CHOSEN_ON:
            st.info(caveat, icon=":material/info:")
        else:
            st.caption(caveat if caveat == WRITTEN else as_markdown(caveat))


@st.cache_resource(max_entries=12, show_spinner=False)
def _caveats(key: str, name: str, _view: View) -> list[str]:
    """Kept, because finding them hashes the whole corpus."""
    return caveats(_view.corpus, _view.card)


def _report_button(view: View) -> None:
    st.download_button(
        "Report",
        lambda: report(view.table, view.corpus, view.card, model_name(view.model_folder), view.filter),
        "coffee-report.html",
        "text/html",
        key="report",
        help="The error analysis of this view as one page that opens offline. It quotes utterances and their notes.",
        icon=":material/description:",
        on_click="ignore",
        disabled=view.rows.empty,
        size="medium",
        width="stretch",
    )


def _fetch() -> None:
    """Only this button starts the download."""
    job = jobs.find(_FETCHING, emasac.folder())
    if not emasac.available():
        st.session_state["awaits-emasac"] = job is not None
        if job is not None:
            outcome_of(job)
        elif st.button(
            "Get E-MaSaC",
            icon=":material/download:",
            help="Downloads the paper's corpus from its publisher on GitHub, which states no licence.",
            width="stretch",
        ):
            jobs.start(_FETCHING, emasac.folder(), emasac.fetch)
            st.session_state["awaits-emasac"] = True
            st.rerun()
    elif st.session_state.pop("awaits-emasac", False):
        jobs.forget(_FETCHING, emasac.folder())
        choose_corpus(EMASAC_TEST)
        st.rerun()
