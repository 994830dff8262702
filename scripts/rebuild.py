"""Rebuilds shipped assets from public data, in place: `python -m scripts.rebuild DATA ASSET...`

docs/training.md says what DATA holds. Later assets depend on earlier ones, and `all` rebuilds them in order.
"""

import argparse
import os
import shutil
from itertools import islice
from pathlib import Path

import coffee
from analysis import commonsense, embeddings, stored
from analysis.llm import stored as llm_stored
from analysis.llm.asking import ask, plan
from analysis.llm.local import DEFAULT_LOCAL_MODEL, LocalModel
from analysis.llm.prompt import Prompt
from analysis.llm.runs import ship_run
from analysis.llm.selection import choose
from coffee import cache
from coffee.knowledge import generator
from coffee.language import identify, transliterator
from coffee.model.card import CARD, WEIGHTS
from coffee.paths import SHIPPED_MODEL
from coffee.progress import Progress
from coffee.training.knowledge import read_atomic, train_knowledge
from coffee.training.supervised import save_half
from coffee.training.transliteration import train_transliterator
from coffee.training.word_language import read_hinglid, tag_by_word_lists, train_identifier
from coffee_cli.console import progress_bars
from coffee_cli.main import app

RUN = Path("runs/shipped")


def word_language(data: Path, progress: Progress) -> None:
    english = islice(coffee.read(data / "meld/train_sent_emo.csv.gz").turns(), 4000)
    turns = [*coffee.read("emasac:train").turns(), *coffee.read("written").turns(), *english]
    sentences = read_hinglid(data / "hinglid/validation.txt.gz") + [tag_by_word_lists(turn.text) for turn in turns]
    save_half(train_identifier(sentences, progress), identify.WEIGHTS)


def transliteration(data: Path, progress: Progress) -> None:
    save_half(train_transliterator(data / "dakshina", progress), transliterator.WEIGHTS)


def knowledge(data: Path, progress: Progress) -> None:
    save_half(train_knowledge(read_atomic(data / "atomic/train.csv.gz"), progress).generator, generator.WEIGHTS)


def model(data: Path, progress: Progress) -> None:
    """The controls stay in the run's folder, for `benchmarks.accuracy`."""
    if not RUN.exists():
        command = ["train", "emasac:train", "written", "--val", "emasac:val", "--controls", "--out", str(RUN)]
        app(command, standalone_mode=False)
    SHIPPED_MODEL.mkdir(exist_ok=True)
    for file in CARD, WEIGHTS:
        shutil.copyfile(RUN / file, SHIPPED_MODEL / file)


def results(data: Path, progress: Progress) -> None:
    """What the pages show before the model is loaded. Of E-MaSaC, only figures and coordinates are kept."""
    shutil.rmtree(cache.SHIPPED, ignore_errors=True)
    loaded = coffee.load(progress=progress)
    demo, test = (cache.Results(coffee.read(name), lambda: loaded) for name in ("demo", "emasac:test"))
    for found in demo, test:
        shutil.rmtree(found.folder, ignore_errors=True)
    commonsense.precompute(demo, progress)
    stored.write(test.table(progress))
    llm_stored.write(test.table(progress), test.corpus_fingerprint)
    for found, pattern in (demo, "*"), (test, "umap-*"):
        embeddings.precompute(found, progress)
        (cache.SHIPPED / found.key).mkdir(parents=True)
        for file in found.folder.glob(pattern):
            shutil.copyfile(file, cache.SHIPPED / found.key / file.name)


def llm(data: Path, progress: Progress) -> None:
    """A stopped run resumes from the reply cache."""
    for name, sample in ("emasac:test", 200), ("demo", 48):
        found = cache.Results(coffee.read(name), coffee.load)
        table = found.table(progress)
        rows = choose(table, sample=sample)
        ship_run(
            ask(
                plan(table, rows, found.corpus_fingerprint, LocalModel(DEFAULT_LOCAL_MODEL), Prompt(context=5)),
                progress,
            )
        )
        if name != "demo":
            llm_stored.write(table, found.corpus_fingerprint)


STEPS = {s.__name__.replace("_", "-"): s for s in (word_language, transliteration, knowledge, model, results, llm)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("assets", nargs="+", choices=[*STEPS, "all"])
    arguments = parser.parse_args()
    os.environ["COFFEE_DATA"] = str(arguments.data)
    for name, step in STEPS.items():
        if {name, "all"} & set(arguments.assets):
            with progress_bars() as report:
                step(arguments.data, report)
