from dataclasses import replace

from analysis.llm.prompt import Prompt
from analysis.llm.runs import Answer, Run, list_runs, save_run
from coffee.corpus import fingerprint, library, read_text
from dashboard import jobs
from dashboard.corpora import delete_upload

CORPUS = read_text("Anu: Result aa gaya!")
CONTENT = fingerprint(CORPUS)
RUN = Run(CONTENT, "Chat", "pasted", Prompt(), (Answer("0", 0, "joy", "label", "Joy"),))


def test_a_job_that_saves_as_it_stops_leaves_nothing_behind():
    def work(job):
        job.cancelled.wait()
        save_run(RUN)

    library.save(CORPUS)
    job = jobs.start("Saving late", CONTENT, work)
    delete_upload(*library.entries())
    assert job.finished.is_set()
    assert (library.entries(), list_runs(CONTENT), jobs.find("Saving late", CONTENT)) == ([], [], None)


def test_runs_stay_until_the_last_corpus_with_that_content_goes():
    for name in ("one", "two"):
        library.save(replace(CORPUS, name=name))
    save_run(RUN)
    for entry, left in zip(library.entries(), ([RUN], []), strict=True):
        delete_upload(entry)
        assert list_runs(CONTENT) == left


def test_a_damaged_corpus_can_be_deleted(coffee_home):
    (coffee_home / "corpora" / f"{library.save(CORPUS)}.jsonl").write_text("{")
    delete_upload(*library.entries())
    assert library.entries() == []
