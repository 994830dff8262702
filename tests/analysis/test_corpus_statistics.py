import json

import pandas as pd

from analysis import corpus_statistics as counting
from coffee.corpus import emasac


def test_counts_worked_out_on_paper():
    rows = pd.DataFrame(
        [
            ("a", "Anu", "Kya hua?", "fear"),
            ("a", "Dev", "kya  hua hi nahi", "joy"),
            ("a", "Anu", "डर", "fear"),
            ("b", "", "ok", None),
        ],
        columns=["dialogue", "speaker", "text", "gold"],
    )
    assert counting.statistics(rows) == counting.Statistics(2, 4, 1.0, 2.0, 4, 7, {"fear": 2, "joy": 1})


def test_vocabulary_by_language_leaves_out_names_and_capitals():
    words, languages = (
        [["Main", "main", "Anu", "!"], [], ["main", "road"]],
        [["hi", "hi", "name", "other"], [], ["en", "en"]],
    )
    found = counting.vocabulary_by_language(pd.DataFrame({"words": words, "languages": languages}))
    assert found == {"English": 2, "Hindi": 1}


def test_the_splits_stand_beside_the_papers_and_add_up():
    emasac.folder().mkdir(parents=True)
    for split, name in emasac.FILES.items():
        episode = {"episode": "1", "speakers": ["anu"], "utterances": [f"arre {split}"], "emotions": ["joy"]}
        (emasac.folder() / name).write_text(json.dumps([episode]))
    table = counting.beside_the_paper(counting.emasac_statistics()).set_index(["Split", "From"])
    assert table.loc["all", "ours"].tolist() == [3, 3, 1, 2, 2, 4]
    assert table["Utterances"].tolist() == [1, 8506, 1, 1354, 1, 1580, 3, 11440]
    assert counting.beside_the_paper({})["From"].tolist() == ["paper"] * 4
