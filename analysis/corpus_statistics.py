"""The paper's Table 1 and Figure 2 for any corpus, from its `dialogue`, `speaker`, `text` and `gold` columns."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

import pandas as pd

from analysis.export import read_rows
from analysis.results import paper
from analysis.speakers import merged_names
from coffee.corpus import Corpus, emasac, read
from coffee.language.tokens import fold

HEADINGS = ("Dialogues", "Utterances", "Speakers a dialogue", "Mean words", "Most words", "Vocabulary")


@dataclass(frozen=True)
class Statistics:
    """A word is what stands between spaces, punctuation included: that gives the paper's lengths and vocabulary."""

    dialogues: int
    utterances: int
    speakers_per_dialogue: float
    """Named ones."""
    mean_words: float
    most_words: int
    vocabulary: int
    emotions: dict[str, int]
    """How many utterances have each gold label."""


def statistics(rows: pd.DataFrame) -> Statistics:
    lengths, vocabulary = [], set()
    for text in rows["text"].tolist():
        words = text.lower().split()
        lengths.append(len(words))
        vocabulary.update(words)
    dialogues = rows["dialogue"].nunique()
    named = rows.loc[rows["speaker"] != "", ["dialogue", "speaker"]]
    speakers = len(named.assign(speaker=merged_names(named["speaker"])).drop_duplicates())
    emotions = {str(label): int(n) for label, n in sorted(rows["gold"].value_counts().items()) if n}
    return Statistics(
        dialogues, len(rows), speakers / dialogues, sum(lengths) / len(rows), max(lengths), len(vocabulary), emotions
    )


def corpus_statistics(corpus: Corpus) -> Statistics:
    return statistics(pd.DataFrame(read_rows(corpus)))


def emasac_statistics() -> dict[str, Statistics]:
    """Of each split, and of `all` three."""
    splits = {split: pd.DataFrame(read_rows(read(f"emasac:{split}"))) for split in emasac.FILES}
    whole = pd.concat(rows.assign(dialogue=f"{split} " + rows["dialogue"]) for split, rows in splits.items())
    return {name: statistics(rows) for name, rows in (splits | {"all": whole}).items()}


def vocabulary_by_language(rows: pd.DataFrame) -> dict[str, int]:
    """Distinct words without punctuation or names. It needs the prediction table's `words` and `languages`."""
    tokens = rows[["words", "languages"]].explode(["words", "languages"]).drop_duplicates()
    return {
        name: len({fold(word) for word in tokens.loc[tokens["languages"] == language, "words"]})
        for language, name in (("en", "English"), ("hi", "Hindi"))
    }


def statistics_table(found: Mapping[str, Statistics]) -> pd.DataFrame:
    rows = [astuple(one)[: len(HEADINGS)] for one in found.values()]
    return pd.DataFrame(rows, pd.Index(found, name="Corpus"), HEADINGS)


def beside_the_paper(found: Mapping[str, Statistics]) -> pd.DataFrame:
    """Table 1 as printed, each row under ours from `emasac_statistics` if there is one."""
    published = pd.DataFrame.from_dict(paper.SPLITS, orient="index", columns=list(HEADINGS[:-1]))
    published.loc["all", ["Utterances", "Vocabulary"]] = [published["Utterances"].sum(), sum(paper.VOCABULARY.values())]
    sides = ({"ours": statistics_table(found)} if found else {}) | {"paper": published}
    both = pd.concat(sides, names=["From", "Split"]).swaplevel().loc[published.index]
    return both.astype(dict.fromkeys(("Dialogues", "Utterances", "Most words", "Vocabulary"), "Int64")).reset_index()
