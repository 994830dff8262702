"""From chosen rows to a run: by a plan that can be shown before anything is sent, or by pasting replies."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from threading import Event

import pandas as pd

from analysis.llm.cache import cache_reply, cached_replies
from analysis.llm.local import LocalModel
from analysis.llm.prompt import Prompt, Question, questions
from analysis.llm.replies import Reply, read_reply
from analysis.llm.runs import Answer, Run, save_run
from analysis.llm.selection import choose, seed_of
from analysis.llm.server import Server
from analysis.readable import counted
from coffee.errors import CoffeeError
from coffee.progress import Progress, silent
from coffee.table import labels_of

PASTED = "pasted"


@dataclass(frozen=True, slots=True)
class Plan:
    corpus: str
    llm: Server | LocalModel
    prompt: Prompt
    labels: list[str]
    questions: list[Question] = field(repr=False)
    cached: int
    """How many of the questions have a reply on disk."""
    requests: int
    """How many will be sent. Identical questions are sent once."""
    seed: int | None

    def summary(self) -> str:
        counts = f"{counted(len(self.questions), 'utterance')}, {self.cached:,} already answered"
        if not self.requests:
            return f"{counts}: nothing will be sent."
        return f"{counts}: {counted(self.requests, 'request')} to {self.llm.name}. {self.llm.notice()}"


def plan(table: pd.DataFrame, rows: pd.DataFrame, corpus: str, llm: Server | LocalModel, prompt: Prompt) -> Plan:
    """What asking about `rows` of the whole `table`, whose corpus has this fingerprint, would take. Sends nothing."""
    asked = questions(table, rows, prompt)
    texts = {question.text for question in asked}
    known = cached_replies(llm.identity, texts)
    cached = sum(question.text in known for question in asked)
    return Plan(corpus, llm, prompt, labels_of(table), asked, cached, len(texts) - len(known), seed_of(rows))


def ask(plan: Plan, progress: Progress = silent, cancel: Event | None = None) -> Run:
    """Carry out a plan, calling `progress` on this thread. A cancelled run holds the answers so far.

    Each reply is cached as it arrives, so after a fault or an interruption the same plan resumes.
    """
    llm, task = plan.llm, f"Asking {plan.llm.name}"
    texts = dict.fromkeys(question.text for question in plan.questions)
    replies = cached_replies(llm.identity, texts)
    progress(task, len(replies), len(texts))
    if missing := [text for text in texts if text not in replies]:
        with closing(llm.replies(missing, progress, cancel or Event())) as arriving:
            for text, reply in arriving:
                cache_reply(llm.identity, text, reply, plan.corpus)
                replies[text] = reply
                progress(task, len(replies), len(texts))
    return _run(plan, replies)


def ask_and_save(plan: Plan, progress: Progress, cancel: Event) -> None:
    """Whatever ends the asking, the answers so far are saved as a run."""
    try:
        ask(plan, progress, cancel)
    finally:
        save_run(_run(plan, cached_replies(plan.llm.identity, (question.text for question in plan.questions))))


def pasted_run(
    table: pd.DataFrame,
    replies: Mapping[tuple[str, int], str],
    corpus: str,
    model: str,
    prompt: Prompt,
    seed: int | None = None,
) -> Run:
    """Replies copied from a chat window, by (dialogue, turn). A box left blank was not asked, and is not counted."""
    pasted = {key: Reply(text.strip()) for key, text in replies.items() if text.strip()}
    if not pasted or not model.strip():
        raise CoffeeError("There is nothing to record yet: paste a reply and name the model that gave it.")
    asked = questions(table, choose(table, turns=pasted), prompt)
    answered = ((question, pasted[question.dialogue, question.turn]) for question in asked)
    return Run(corpus, model.strip(), PASTED, prompt, _answers(answered, labels_of(table)), seed=seed)


def _run(plan: Plan, replies: Mapping[str, Reply]) -> Run:
    answered = ((question, replies[question.text]) for question in plan.questions if question.text in replies)
    return Run(
        plan.corpus, plan.llm.name, plan.llm.origin, plan.prompt, _answers(answered, plan.labels), seed=plan.seed
    )


def _answers(answered: Iterable[tuple[Question, Reply]], labels: list[str]) -> tuple[Answer, ...]:
    return tuple(
        Answer(question.dialogue, question.turn, *read_reply(reply, question.text, labels), reply.text)
        for question, reply in answered
    )
