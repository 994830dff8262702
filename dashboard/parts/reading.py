"""What the five steps and the fusion make of one utterance. `commonsense.css` styles it."""

from collections.abc import Collection, Mapping
from pathlib import Path

import pandas as pd
import streamlit as st

from analysis import commonsense_steps as steps
from analysis.escaping import as_html
from coffee.knowledge.reading import Reading
from coffee.knowledge.relations import RELATIONS, Inference

STYLE = Path(__file__).with_name("commonsense.css")

_WORDS_A_LINE = 11
_INFERENCES = 3
_LONGEST_TURN = 110
_LAMBDA = "λ weighs commonsense against the dialogue in each turn's key and value (the paper's Equations 14 and 25)."
_GATE = "The fusion gate is a number from 0 to 1 for each dimension of the turn's vector. This is their mean."
_ATTENTION = "Attention shows where the fusion looked. It is no proof of why the model answered as it did."


def word_steps(reading: Reading) -> None:
    """A column a word, tinted if it becomes a topic."""
    words = steps.word_steps(reading)
    lines = (words.iloc[start : start + _WORDS_A_LINE] for start in range(0, len(words), _WORDS_A_LINE))
    if len(words):
        st.html("".join(map(_steps_table, lines)))


def relation_grid(readings: Mapping[str, Reading], used: Collection[str]) -> None:
    """A card a relation, with the readings side by side under their names. `used` are the model's own relations."""
    cards = []
    for relation in sorted(RELATIONS, key=lambda name: name not in used):
        lists = [_scores(reading.inferences[relation]) for reading in readings.values()]
        if len(lists) > 1:
            lists = [f"<div><small>{name}</small>{found}</div>" for name, found in zip(readings, lists, strict=True)]
        badge = '<span class="badge" title="The model uses this relation">used</span>' * (relation in used)
        cards.append(
            f'<section class="{"used" * (relation in used)}"><header><b>{RELATIONS[relation]}</b>'
            f'<small>{relation}</small>{badge}</header><div class="sources">{"".join(lists)}</div></section>'
        )
    st.html(f'<div class="relations">{"".join(cards)}</div>')


def fusion(table: pd.DataFrame, at: int) -> None:
    row = table.iloc[at]
    st.caption("Weights inside the model are no proof of an effect. Confusions tests whether commonsense helps.")
    mixing, looking = st.columns([2, 3], border=True, gap="xsmall")
    mixing.markdown(f"**λ: key {row['lambda_k']:.2f}, value {row['lambda_v']:.2f}**", help=_LAMBDA)
    mixing.caption(steps.lambda_sentence(row["lambda_k"], row["lambda_v"], len(row["topics"]) > 0))
    mixing.markdown(f"**Gate: {row['gate']:.2f}**", help=_GATE)
    mixing.caption(steps.gate_sentence(row["gate"]))
    looking.markdown(f"**{steps.attention_sentence(row['attention'])}**", help=_ATTENTION)
    turns = steps.attended_turns(table, at)
    lines = (
        _scored(f"<b>{as_html(speaker)}</b> {as_html(text[:_LONGEST_TURN])}{'…' * (len(text) > _LONGEST_TURN)}", weight)
        for speaker, text, weight in zip(turns["speaker"], turns["text"], turns["weight"], strict=True)
    )
    looking.html(f'<div class="attention">{"".join(lines)}</div>')


def _steps_table(words: pd.DataFrame) -> str:
    kinds = ["kept" if topic else "" for topic in words[steps.STEPS[-1]]]
    rows = []
    for step, cells in words.items():
        name, opening, tag = ("Word", 'th scope="col"', "th") if step == "word" else (step, "td", "td")
        row = (f'<{opening} class="{kind}">{as_html(cell)}</{tag}>' for kind, cell in zip(kinds, cells, strict=True))
        rows.append(f'<tr><th scope="row">{name}</th>{"".join(row)}</tr>')
    return f'<table class="steps">{"".join(rows)}</table>'


def _scores(inferences: list[Inference]) -> str:
    lines = []
    for inference in inferences[:_INFERENCES]:
        text = f'<i class="generic">{as_html(inference.text)}</i>' if inference.generic else as_html(inference.text)
        hint = f"{inference.lift:.1f} times as likely here as for no utterance in particular"
        lines.append(_scored(text, inference.probability, hint))
    return f"<div>{''.join(lines) or '<small>No inference</small>'}</div>"


def _scored(html: str, share: float, hint: str = "") -> str:
    return (
        f'<div class="scored" style="--share: {share:.1%}" title="{hint}">'
        f"<span>{html}</span><small>{share:.1%}</small></div>"
    )
