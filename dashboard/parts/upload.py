"""What was understood of an upload, with the choice of its sheet and columns."""

import hashlib
from dataclasses import dataclass, field, replace
from itertools import islice

import pandas as pd
import streamlit as st

from analysis.escaping import as_markdown
from analysis.export import read_rows
from analysis.readable import counted
from analysis.scores import FEWEST_DIALOGUES
from coffee.corpus import AmbiguousTable, Corpus, Layout, layout, library, read_bytes
from coffee.corpus.dialogue import speaker_key
from coffee.errors import CoffeeError
from coffee.model.card import Card
from coffee.table import USER_PREFIX
from dashboard.choice import choose_corpus, chosen_model_folder
from dashboard.parts.own_labels import MOST_OWN_LABELS, own_labels, relabelled

_ROLES = {
    "text": "Text",
    "speaker": "Speaker",
    "gold": "Gold emotion",
    "dialogue": "Dialogue id",
    "turn": "Turn number",
}
_PREVIEW = 200


@dataclass(frozen=True, slots=True)
class Upload:
    id: str
    name: str
    data: bytes = field(repr=False)

    @classmethod
    def pasted(cls, text: str) -> "Upload":
        data = text.encode()
        return cls(hashlib.sha256(data).hexdigest()[:16], "Pasted text", data)


_once = st.cache_resource(max_entries=3, ttl="10m", show_spinner="Reading…", hash_funcs={Upload: lambda u: u.id})


def upload_preview(upload: Upload) -> bool:
    """Whether the user kept it, in which case it is saved and chosen."""
    sheet, columns = _sheet_and_columns(upload)
    labels = tuple(Card.read(chosen_model_folder()).gold_labels)
    try:
        corpus = _read(upload, sheet, columns, labels)
    except AmbiguousTable as doubt:
        other = " If it is not on this sheet, choose another." if sheet else ""
        st.info(
            f"Which column is the **{_ROLES[doubt.role].lower()}**? Choose it above.{other}", icon=":material/help:"
        )
        return False
    if corpus is None:
        return False
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(_counts(corpus), width="stretch")
        name = st.text_input("Name", upload.name, 80, key=f"data-name-{upload.id}", width=200)
        keep = st.button("Keep and predict", type="primary", icon=":material/play_arrow:")
    st.caption(as_markdown(_remarks(corpus)))
    _first_turns(corpus)
    if keep:
        choose_corpus(library.save(replace(corpus, name=name.strip() or upload.name)))
    return keep


def _read(upload: Upload, sheet: str | None, columns: dict[str, str], labels: tuple[str, ...]) -> Corpus | None:
    """None while a table's own labels wait to be matched."""
    try:
        return _corpus(upload, sheet, columns, labels)
    except CoffeeError:
        if "gold" not in columns:
            raise
        as_written = _corpus(upload, sheet, columns, None)  # This fails again if the labels were not the cause.
        if len(own_labels(as_written, labels)) > MOST_OWN_LABELS:
            raise
    return relabelled(as_written, labels, f"data-label-{upload.id}")


def _sheet_and_columns(upload: Upload) -> tuple[str | None, dict[str, str]]:
    if (found := _layout(upload, None)) is None:
        return None, {}
    sheet = found.sheet
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if len(found.sheets) > 1:
            label, place = f"Sheet, of {len(found.sheets)}", found.sheets.index(sheet)
            sheet = st.selectbox(label, found.sheets, place, key=f"data-sheet-{upload.id}")
            found = _layout(upload, sheet) or found
        pickers = st.container(horizontal=True, gap="xsmall", width=820)
    key = hashlib.sha256(f"{upload.id} {sheet}".encode()).hexdigest()[:12]
    headless = not found.roles and st.checkbox("The first row is an utterance, not a header", key=f"data-head-{key}")
    names = {str(n) if headless else header: header for n, header in enumerate(found.headers, 1)}
    options = {value: f"{value}: {name}" if headless else name for value, name in names.items()}
    picked = {}
    for role, label in _ROLES.items():
        offered = options if role == "text" else options | {"": "(not used)"}
        picked[role] = pickers.selectbox(
            label,
            offered,
            list(offered).index(found.roles[role]) if role in found.roles else None,
            offered.__getitem__,
            key=f"data-{role}-{key}-{headless}",
            placeholder="Choose" if role == "text" else "Optional",
        )
    return sheet, {role: header for role, header in picked.items() if header is not None}


def _counts(corpus: Corpus) -> str:
    turns = list(corpus.turns())
    speakers = {speaker_key(turn.speaker) for turn in turns} - {""}
    counts = {"dialogue": len(corpus.dialogues), "turn": len(turns), "speaker": len(speakers)}
    found = ", ".join(counted(count, noun) for noun, count in counts.items())
    return f"**{found}**, {sum(turn.gold is not None for turn in turns):,} with a gold label"


def _remarks(corpus: Corpus) -> str:
    reasons = "; ".join(f"{reason} ({count:,})" for reason, count in corpus.left_out.items())
    remarks = f"Read as {corpus.form}. " + (f"Left out: {reasons}." if reasons else "Nothing was left out.")
    if len(corpus.dialogues) < FEWEST_DIALOGUES:
        remarks += f" Intervals need {FEWEST_DIALOGUES} dialogues."
    return remarks


def _first_turns(corpus: Corpus) -> None:
    preview = pd.DataFrame(islice(read_rows(corpus), _PREVIEW))
    preview["turn"] += 1
    names = {column: _ROLES.get(column, column.removeprefix(USER_PREFIX)) for column in preview.columns}
    alt = "The first turns, as they were read"
    st.dataframe(preview, column_config=names, hide_index=True, placeholder="–", key="data-preview", alt=alt)
    if len(preview) == _PREVIEW:
        st.caption(f"The first {_PREVIEW} turns.")


@_once
def _layout(upload: Upload, sheet: str | None) -> Layout | None:
    return layout(upload.data, upload.name, sheet=sheet)


@_once
def _corpus(upload: Upload, sheet: str | None, columns: dict[str, str], labels: tuple[str, ...] | None) -> Corpus:
    return read_bytes(upload.data, upload.name, sheet=sheet, columns=columns, labels=labels)
