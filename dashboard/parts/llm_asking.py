"""Choosing what to ask and whom, the plan, and the sending."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from analysis.escaping import as_markdown
from analysis.llm import asking
from analysis.llm.cache import digest
from analysis.llm.local import DEFAULT_LOCAL_MODEL, LocalModel
from analysis.llm.prompt import MAX_CONTEXT, PAPER_TEMPLATE, PLACEHOLDER, Prompt
from analysis.llm.runs import Run, list_runs
from analysis.llm.selection import choose, last_turns, openings_of
from analysis.llm.server import Server, environment_has_key
from analysis.readable import counted
from analysis.scores import FEWEST_DIALOGUES
from coffee.errors import CoffeeError
from dashboard import jobs
from dashboard.models import loaded_model
from dashboard.parts.llm_pasting import paste_form
from dashboard.parts.llm_server import has_own_server, server_form
from dashboard.parts.llm_state import corpus_key, show_run
from dashboard.parts.messages import plain_errors, show_error
from dashboard.parts.waiting import outcome_of
from dashboard.view import View

_ASKING = "Asking the LLM"
_PASTE, _SERVER, _LOCAL = "Copy and paste", "OpenAI or a server", "Local model"


def sending(view: View) -> bool:
    """Whether a run on this corpus is under way. This draws its progress, and once it ends, how it ended."""
    corpus = view.results.corpus_fingerprint
    if (job := jobs.find(_ASKING, corpus)) is None:
        return False
    if not job.finished.is_set():
        outcome_of(job)
        if job.finished.is_set():
            st.rerun()
        return True
    stopped = job.cancelled.is_set()
    jobs.forget(_ASKING, corpus)
    sent = st.session_state.pop(corpus_key(view, "sent"), None)
    if stopped:
        st.info("Cancelled. The answers so far are kept, and sending again resumes.", icon=":material/stop_circle:")
    elif job.problem:
        show_error(job.problem)
        return False
    for run in list_runs(corpus):
        if run.id == sent:
            show_run(view, run)
    return False


def ask_form(view: View, runs: Sequence[Run], busy: bool) -> None:
    what, whom = st.columns([5, 6], border=True)
    with what:
        st.subheader("What to ask", anchor=False)
        rows = prompt = None
        with plain_errors():
            rows = _rows(view)
        with plain_errors():
            prompt = _prompt()
    with whom, plain_errors():
        st.subheader("Whom to ask", anchor=False)
        way = st.segmented_control(
            "Way to ask",
            [_PASTE, _SERVER, _LOCAL],
            default=_SERVER if environment_has_key() or has_own_server() else _PASTE,
            required=True,
            key="llm-way",
            persist_state="session",
            label_visibility="collapsed",
        )
        if rows is None or prompt is None:
            st.caption("First settle what to ask.")
        elif way == _PASTE:
            paste_form(view, rows, prompt, runs)
        elif llm := server_form() if way == _SERVER else _local_form():
            _send(view, rows, llm, prompt, busy)


def _rows(view: View) -> pd.DataFrame:
    st.session_state.setdefault("llm-rows", "Dialogues")
    kind = st.segmented_control(
        "Utterances",
        ["Dialogues", "The filtered slice", "A random sample"],
        required=True,
        key="llm-rows",
        persist_state="session",
        label_visibility="collapsed",
    )
    if kind == "Dialogues":
        openings, key = view.of_table(openings_of), corpus_key(view, "dialogues")
        st.session_state.setdefault(key, [next(iter(openings))])
        picked = st.multiselect(
            "Dialogues",
            openings,
            format_func=openings.__getitem__,
            key=key,
            persist_state="session",
            select_all=False,
            wrap=True,
        )
        last = st.checkbox("Only the last utterance of each", key="llm-last", persist_state="session")
        rows = choose(view.table, dialogues=picked)
        rows = last_turns(rows) if last else rows
        few = f" Intervals need {FEWEST_DIALOGUES} dialogues." * (len(picked) < FEWEST_DIALOGUES)
        st.caption(f"{counted(len(picked), 'dialogue')}: {counted(len(rows), 'utterance')}, a prompt each.{few}")
        return rows
    if kind == "The filtered slice":
        st.caption(f"{len(view.rows):,} of {len(view.table):,} utterances pass the sidebar's filter.")
        return choose(view.rows)
    size, seed = st.columns(2)
    hint = "Drawn from the whole corpus, whatever the filter. With one seed, a larger sample holds every smaller one."
    return choose(
        view.table,
        sample=size.number_input(
            "Utterances", 1, value=50, step=50, key="llm-size", help=hint, persist_state="session"
        ),
        seed=seed.number_input("Seed", 0, key="llm-seed", persist_state="session"),
    )


def _prompt() -> Prompt:
    context = st.number_input(
        "Earlier turns that the LLM sees", 0, MAX_CONTEXT, Prompt().context, key="llm-context", persist_state="session"
    )
    st.session_state.setdefault("llm-template", PAPER_TEMPLATE)
    template = st.text_area(
        "Prompt",
        key="llm-template",
        height=130,
        help=f"{as_markdown(PLACEHOLDER)} stands for the conversation, a line a turn. Gold labels are never in it.",
        persist_state="session",
    )
    if template == PAPER_TEMPLATE:
        st.caption("This is the paper's prompt, word for word.")
    else:
        restored = {"llm-template": PAPER_TEMPLATE}
        st.button("Restore the paper's prompt", on_click=lambda: st.session_state.update(restored), size="medium")
    return Prompt(template, context)


def _local_form() -> LocalModel:
    st.caption("It needs no key. Without a GPU, expect several seconds an utterance.")
    name = st.text_input("Hugging Face chat model", DEFAULT_LOCAL_MODEL, key="llm-local", persist_state="session")
    if not name.strip():
        raise CoffeeError(f"No model is named: give a Hugging Face name such as {DEFAULT_LOCAL_MODEL}.")
    return LocalModel(name.strip())


def _send(view: View, rows: pd.DataFrame, llm: Server | LocalModel, prompt: Prompt, busy: bool) -> None:
    corpus, folder = view.results.corpus_fingerprint, view.model_folder
    plan = asking.plan(view.table, rows, corpus, llm, prompt)
    # In the button's key, so that a click which also changes a setting sends nothing that was not shown.
    shown = digest(llm.identity, *(question.text for question in plan.questions))[:16]
    with st.container(key="llm-plan"):
        st.info(as_markdown(_summary(shown, plan.requests, plan)), icon=":material/outgoing_mail:")
    with st.expander("The last request, exactly"):
        st.code(plan.questions[-1].text, None, wrap_lines=True)

    def work(job: jobs.Job[None]) -> None:
        if isinstance(llm, LocalModel):
            loaded_model(folder, job)  # transformers cannot load two models at once.
        asking.ask_and_save(plan, job, job.cancelled)

    label = "Send" if plan.requests else "Show the answers"
    if st.button(label, key=f"llm-send-{shown}", type="primary", icon=":material/send:", disabled=busy):
        st.session_state[corpus_key(view, "sent")] = Run(corpus, llm.name, llm.origin, prompt, (), seed=plan.seed).id
        jobs.start(_ASKING, corpus, work)
        st.rerun()


@st.cache_data(ttl="1m", max_entries=20, show_spinner="Working out the plan…")
def _summary(shown: str, requests: int, _plan: asking.Plan) -> str:
    """A download's size is asked of the hub, which need not be asked on every rerun."""
    return _plan.summary()
