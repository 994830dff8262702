"""Rebuilds shipped assets from public data, in place: `python -m scripts.rebuild DATA ASSET...`

docs/training.md says what DATA holds. Later assets depend on earlier ones, and `all` rebuilds them in order.
"""

import argparse
import os
from itertools import islice
from pathlib import Path

import coffee
from coffee.knowledge import generator
from coffee.language import identify, transliterator
from coffee.progress import Progress
from coffee.training.knowledge import read_atomic, train_knowledge
from coffee.training.supervised import save_half
from coffee.training.transliteration import train_transliterator
from coffee.training.word_language import read_hinglid, tag_by_word_lists, train_identifier
from coffee_cli.console import progress_bars


def word_language(data: Path, progress: Progress) -> None:
    english = islice(coffee.read(data / "meld/train_sent_emo.csv.gz").turns(), 4000)
    turns = [*coffee.read("emasac:train").turns(), *coffee.read("written").turns(), *english]
    sentences = read_hinglid(data / "hinglid/validation.txt.gz") + [tag_by_word_lists(turn.text) for turn in turns]
    save_half(train_identifier(sentences, progress), identify.WEIGHTS)


def transliteration(data: Path, progress: Progress) -> None:
    save_half(train_transliterator(data / "dakshina", progress), transliterator.WEIGHTS)


def knowledge(data: Path, progress: Progress) -> None:
    save_half(train_knowledge(read_atomic(data / "atomic/train.csv.gz"), progress).generator, generator.WEIGHTS)


STEPS = {step.__name__.replace("_", "-"): step for step in (word_language, transliteration, knowledge)}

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
