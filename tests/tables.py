"""Synthetic prediction tables with every column of `coffee.table`, made without a model."""

import numpy as np
import pandas as pd

from coffee.emotions import EMOTIONS
from coffee.language.tokens import fold, split

LABELS = tuple(EMOTIONS)
SPEAKERS = ("Anu", "Dev", "Maya", "Kabir")
INFERENCES = {
    "xWant": ["to hide", "to celebrate", "to rest", "to leave", "to say sorry"],
    "oReact": ["happy", "worried", "annoyed", "sad", "surprised"],
}
# Spelling: standard form, gloss.
HINDI = {
    **dict.fromkeys(["nahi", "nahin", "nhi", "नहीं"], ("nahi", "not")),
    **dict.fromkeys(["darr", "dar", "डर"], ("darr", "fear")),
    **dict.fromkeys(["bahut", "bohot", "बहुत"], ("bahut", "very")),
    **dict.fromkeys(["hai", "है"], ("hai", "")),
    "mujhe": ("mujhe", ""),
    "kya": ("kya", ""),
    "yaar": ("yaar", "friend"),
    "ghar": ("ghar", "home"),
    "khush": ("khush", "happy"),
    "gussa": ("gussa", "anger"),
}
ENGLISH = ("result", "office", "sorry", "party", "late", "really", "the", "phone")


def prediction_table(dialogues=30, turns=8, seed=0, gold=True):
    """Random dialogues of equal length. Plain is right about half of the time, and COFFEE mostly agrees with it."""
    rng = np.random.default_rng(seed)
    n = dialogues * turns
    vocabulary = np.array([*HINDI, *ENGLISH, "Anu", "!", "?"])
    truth = rng.choice(LABELS, n, p=[0.1, 0.08, 0.04, 0.08, 0.2, 0.35, 0.08, 0.07])
    plain = np.where(rng.random(n) < 0.45, truth, rng.choice(LABELS, n))
    return table_of(
        [" ".join(rng.choice(vocabulary, length)) for length in rng.integers(1, 15, n)],
        seed=seed,
        dialogue=np.repeat(np.arange(dialogues), turns).astype(str),
        speaker=rng.choice(SPEAKERS, n),
        gold=truth if gold else None,
        plain=plain,
        coffee=np.select([rng.random(n) < 0.8, rng.random(n) < 0.55], [plain, truth], rng.choice(LABELS, n)),
        **{"user.setting": np.repeat(rng.choice(["home", "office"], dialogues), turns)},
    )


def table_of(texts, seed=0, **columns):
    """A table of these utterances. Keywords set text columns; by default Anu says all, neutrally, in one dialogue.

    Words in `HINDI` are Hindi, `SPEAKERS` are names, and all other words are English.
    """
    rng = np.random.default_rng(seed)
    n = len(texts)
    given = {"dialogue": "0", "speaker": "Anu", "text": texts, "gold": "neutral", "plain": "neutral"}
    table = pd.DataFrame(given | {"coffee": "neutral"} | columns, index=range(n)).astype("str")
    table.insert(1, "turn", table.groupby("dialogue").cumcount())
    for system in ("plain", "coffee"):
        odds = rng.random((n, len(LABELS)))
        odds += (table[system].to_numpy()[:, None] == np.array(LABELS)) * rng.exponential(6, (n, 1)).clip(1)
        table[[f"{system}.{label}" for label in LABELS]] = odds / odds.sum(axis=1, keepdims=True)

    tokens = [[_token(*token) for token in split(text)] for text in texts]
    lists = {
        name: [[token[field] for token in row] for row in tokens]
        for field, name in enumerate(["words", "starts", "languages", "standards", "glosses"])
    }
    lists["topics"] = [list(dict.fromkeys(filter(None, glosses))) for glosses in lists["glosses"]]
    for relation, answers in INFERENCES.items():
        lists[relation] = [rng.permutation(answers)[:3].tolist() if topics else [] for topics in lists["topics"]]
        lists[f"{relation}.generic"] = [[answer == answers[-1] for answer in row] for row in lists[relation]]
    lists["attention"] = [rng.dirichlet(np.ones(min(turn, 15) + 1)).tolist() for turn in table["turn"]]
    table = table.assign(**{name: pd.Series(values, dtype=object) for name, values in lists.items()})
    return table.assign(lambda_k=rng.random(n), lambda_v=rng.random(n), gate=rng.random(n), cut=False)


def _token(word, start, is_word):
    folded = fold(word)
    if folded in HINDI:
        return word, start, "hi", *HINDI[folded]
    if is_word and word not in SPEAKERS:
        return word, start, "en", folded, folded
    return word, start, "name" if is_word else "other", folded, ""
