"""Scores the pipeline's first four steps and the knowledge model on public data.

python -m benchmarks.language DATA
"""

import json
import re
import sys
from pathlib import Path

import pandas as pd

import coffee
from coffee.knowledge.pipeline import KnowledgePipeline
from coffee.language.identify import LanguageIdentifier
from coffee.language.pipeline import LanguagePipeline
from coffee.language.spelling import devanagari_key
from coffee.training.knowledge import read_queries, score_knowledge
from coffee.training.transliteration import read_pairs, split_text
from coffee.training.word_language import read_hinglid


def parallel(data: Path) -> list[list[str]]:
    rows = pd.read_csv(data / "parallel/dog_dev.tsv.gz", sep="\t", header=None, quoting=3, keep_default_na=False)
    return rows.to_numpy().tolist()


def hinglid(pipeline: LanguagePipeline, data: Path) -> dict[str, float]:
    """The classifier on every token, and the whole step on the tokens that it calls Hindi or English."""
    sentences = read_hinglid(data / "hinglid/test.txt.gz")
    verdicts = LanguageIdentifier.load().is_hindi([words for words, _ in sentences])
    alone = [
        a == b for (_, gold), found in zip(sentences, verdicts, strict=True) for a, b in zip(gold, found, strict=True)
    ]
    whole = [
        (token.language == "hi") == hindi
        for (words, gold), tokens in zip(sentences, pipeline.analyse([" ".join(w) for w, _ in sentences]), strict=True)
        if len(tokens) == len(words)
        for token, hindi in zip(tokens, gold, strict=True)
        if token.language in ("hi", "en")
    ]
    return {"classifier": sum(alone) / len(alone), "with word lists": sum(whole) / len(whole), "tokens": len(alone)}


def informal(pipeline: LanguagePipeline, data: Path) -> dict[str, float]:
    """Against `word_languages.tsv`: model-labelled tags for rows of two other corpora. Names (n) are not scored."""
    texts = {
        "dog_dev": [row[1] for row in parallel(data)],
        "emasac_val": [t.text for t in coffee.read("emasac:val").turns()],
    }
    tagged = pd.read_csv(Path(__file__).with_name("word_languages.tsv"), sep="\t", keep_default_na=False)
    scores = {}
    for source, rows in tagged.groupby("source"):
        lines = [" ".join(re.findall(r"[a-z]+(?:'[a-z]+)*", texts[str(source)][row].lower())) for row in rows["row"]]
        pairs = zip(pipeline.analyse(lines), rows["tags"], strict=True)
        right = [
            t.language[0] == tag for tokens, tags in pairs for t, tag in zip(tokens, tags, strict=True) if tag != "n"
        ]
        scores[str(source)] = sum(right) / len(right)
    return scores


def transliteration(pipeline: LanguagePipeline, data: Path) -> dict[str, float]:
    """The whole step: lexicon, then model. Test words that the lexicon holds count as seen, and are left out."""
    from coffee.language.lexicon import lexicon

    words, text = read_pairs(data / "dakshina", "test"), split_text(data / "dakshina")[1]
    scores: dict[str, float] = {}
    for name, pairs in ("unseen words", words[words["devanagari"].map(lexicon().exact).isna()]), ("running text", text):
        entries = pipeline.look_up(pairs["roman"].tolist())
        found = pairs["roman"].map(lambda roman, entries=entries: entries[roman].devanagari)
        scores[name] = (found == pairs["devanagari"]).mean()
        scores[f"{name}, ignoring nukta and nasal spelling"] = (
            found.map(devanagari_key) == pairs["devanagari"].map(devanagari_key)
        ).mean()
        scores[f"{name}, n"] = len(pairs)
    return scores


def translation(pipeline: LanguagePipeline, data: Path) -> dict[str, float]:
    """Speakers' names are not content words. A topic is recalled if one of ours shares its first four letters."""
    validation = coffee.read("emasac:val")
    names = {part for turn in validation.turns() for part in turn.speaker.lower().split()}
    tokens = [token for row in pipeline.analyse([turn.text for turn in validation.turns()]) for token in row]
    content = [token for token in tokens if token.language == "hi" and not token.stop]
    common = [token for token in content if token.text not in names]
    english, hinglish = (pipeline.analyse(list(side)) for side in zip(*parallel(data), strict=True))
    recalled, copied = [], []
    for wanted, found in zip(english, hinglish, strict=True):
        ours = {word[:4] for token in found if token.topic for word in token.topic.split()}
        untranslated = {token.topic[:4] for token in found if token.topic and token.language == "en"}
        stems = {token.topic[:4] for token in wanted if token.topic}
        recalled += [stem in ours for stem in stems]
        copied += [stem in untranslated for stem in stems]
    return {
        "glossed": sum(bool(token.english) for token in common) / len(common),
        "glossed, counting speakers' names": sum(bool(token.english) for token in content) / len(content),
        "topic recall": sum(recalled) / len(recalled),
        "topic recall without translating": sum(copied) / len(copied),
    }


if __name__ == "__main__":
    folder, knowledge = Path(sys.argv[1]), KnowledgePipeline()
    report = {
        step.__name__: step(knowledge.language, folder) for step in (hinglid, informal, transliteration, translation)
    }
    report["knowledge"] = score_knowledge(knowledge.source, read_queries(folder / "atomic/eval.jsonl.gz"))
    print(json.dumps(report, indent=1))
