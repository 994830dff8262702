"""A made-up test corpus, and records of systems that are right on a chosen share of it."""

from zlib import crc32

import numpy as np

from coffee.corpus import Corpus, Dialogue, Turn, fingerprint
from coffee.emotions import EMOTIONS
from coffee.reproduction.experiments import select
from coffee.reproduction.record import Record

LABELS = list(EMOTIONS)


def labelled_corpus(dialogues=20, turns=15, seed=0):
    gold = np.random.default_rng(seed).choice(LABELS, (dialogues, turns)).tolist()
    made = (
        Dialogue(str(d), tuple(Turn(("Anu", "Dev")[t % 2], f"baat {d} nahi {t}", label) for t, label in enumerate(row)))
        for d, row in enumerate(gold)
    )
    return Corpus("emasac:test", tuple(made))


def write_records(folder, test, right, seeds=(0, 1, 2)):
    """`right` is by system. The other systems of the same experiments are right half the time."""
    gold = np.array([LABELS.index(turn.gold) for turn in test.turns()])

    def digits(system, seed):
        rng = np.random.default_rng([crc32(system.encode()), seed])
        said = np.where(rng.random(len(gold)) < right.get(system, 0.5), gold, rng.integers(len(LABELS), size=len(gold)))
        return "".join(map(str, said))

    for experiment in select(list(right)):
        for seed in seeds:
            Record(
                experiment=experiment.name,
                seed=seed,
                recipe={"epochs": 3},
                hardware="two cores",
                seconds=1.0,
                epoch=seed + 1,
                validation=dict.fromkeys(experiment.systems, 0.5),
                test=fingerprint(test),
                labels=LABELS,
                predictions={system: digits(system, seed) for system in experiment.systems},
            ).write(folder)
