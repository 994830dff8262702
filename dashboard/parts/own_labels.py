"""A table's own emotion labels, each matched to one that the model knows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from analysis.escaping import as_markdown
from coffee.corpus import Corpus

MOST_OWN_LABELS = 24
"""With more, the column hardly holds emotions."""
_UNLABELLED = "(no label)"


def own_labels(corpus: Corpus, known: Sequence[str]) -> Counter[str]:
    return Counter(turn.gold for turn in corpus.turns() if turn.gold is not None and turn.gold not in known)


def relabelled(corpus: Corpus, known: Sequence[str], key: str) -> Corpus | None:
    """None until the user has said what each of their own labels stands for."""
    if not (own := own_labels(corpus, known)):
        return corpus
    st.markdown("**The model does not know these labels.** Choose what each counts as. Your file is not changed.")
    with st.container(horizontal=True, gap="xsmall"):
        meant = {
            label: st.selectbox(
                f"{as_markdown(label[:30])} ({count:,})",
                [*known, _UNLABELLED],
                None,
                key=f"{key}-{label}",
                placeholder="Choose",
                width=155,
            )
            for label, count in own.most_common()
        }
    if None in meant.values():
        return None
    golds: dict[str | None, str | None] = {label: None if to == _UNLABELLED else to for label, to in meant.items()}
    dialogues = (
        replace(dialogue, turns=tuple(replace(turn, gold=golds.get(turn.gold, turn.gold)) for turn in dialogue.turns))
        for dialogue in corpus.dialogues
    )
    return replace(corpus, dialogues=tuple(dialogues))
