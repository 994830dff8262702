"""The words that set one slice apart from another."""

import streamlit as st

from analysis import notes
from analysis.escaping import as_markdown
from analysis.features import NONE, commonest_values, own_columns, title
from analysis.figures.slices import key_words_figure
from analysis.filter import EVERYTHING
from analysis.keyness import Group, contrast
from analysis.palette import SYSTEM_NAMES
from analysis.readable import counted
from analysis.slices import MOST_GROUPS
from analysis.words import rows_with
from coffee.errors import CoffeeError
from dashboard.parts.groups import chart_or_table, group_picker
from dashboard.parts.messages import stop_with
from dashboard.parts.utterance_list import utterance_list
from dashboard.settings import SETTINGS
from dashboard.view import View

_REST, _CURRENT, _SAVED = "All other utterances", "The current filter", "Saved: "
_LEAST_G2 = {"p < 0.05": 3.84, "p < 0.01": 6.63, "p < 0.001": 10.83}
_METHOD = (
    "Spellings of one word are counted together. A word is kept if its log-likelihood G² passes the threshold, and "
    "ranked by log ratio: each step of 1 doubles how much commoner it is. Both groups lie within the current "
    "filter, unless the first is that filter or a saved slice. An utterance in both groups counts only for the first."
)
_HINT = (
    "Click a word for its utterances. Among many words, some pass by chance: trust those that occur in many "
    "dialogues, which the table shows."
)
_HEADINGS = {
    "count": "In first",
    "dialogues": "Dialogues, first",
    "reference_count": "In second",
    "reference_dialogues": "Dialogues, second",
    "per_thousand": "Per 1,000, first",
    "reference_per_thousand": "Per 1,000, second",
    "log_ratio": "Log ratio",
    "g2": "G²",
}


def key_words(view: View) -> None:
    groups = _groups(view)
    with st.container(horizontal=True):
        first = st.selectbox("Words typical of", groups, key="key-words-of", width=320)
        # The filter itself, and a saved slice, can only stand against what lies outside it.
        rest = EVERYTHING if first == _CURRENT or first.startswith(_SAVED) else view.filter
        others = {name: group for name, group in groups.items() if name != first} | {_REST: Group(rest)}
        # Errors and correct answers stand against each other, and anything else against the rest.
        start = len(others) - 1 if groups[first].correct is None else 0
        second = st.selectbox("Against", others, start, key=f"key-words-against-{groups[first].correct}", width=320)
        strictness = st.selectbox("Threshold", _LEAST_G2, key="threshold", bind="query-params", width=140)
        fewest = st.number_input("Fewest dialogues", 1, value=3, key="dialogues", bind="query-params", width=140)
    try:
        words, *indices = view.of_table(contrast, groups[first], others[second], _LEAST_G2[strictness], fewest)
    except CoffeeError as empty:  # Not the user's mistake: the page opens on errors, and there may be none.
        stop_with(as_markdown(empty))
    typical = int((words["log_ratio"] > 0).sum())
    st.markdown(
        f"**{counted(typical, 'word')} typical of the first group** (n = {len(indices[0]):,}), "
        f"and {len(words) - typical:,} of the second (n = {len(indices[1]):,}).",
        help=_METHOD,
    )
    if words.empty:
        st.caption("Loosen the threshold, ask for fewer dialogues, or choose larger groups.")
        return
    labels, names = words.index.tolist(), (first, second)
    drawing, frame = key_words_figure(words, names), words.rename(columns=_HEADINGS)
    chart_or_table(drawing, frame, labels, key="key-words", alt="The words typical of each group", hint=_HINT)
    with st.container(horizontal=True):
        word = group_picker(labels, key="key-words", label="Utterances with")
        side = st.selectbox("In", (0, 1), int(labels.index(word) >= typical), lambda place: names[place], width=320)
    found = rows_with(view.table.loc[indices[side], ["standards"]], word).index
    utterance_list(view, found, key="key-word-utterances", about=f"with “{as_markdown(word)}”")


def _groups(view: View) -> dict[str, Group]:
    """The first is the default."""
    where, system, scored = view.filter, SYSTEM_NAMES[view.system].lower(), view.rows["gold"].notna().any()
    groups: dict[str, Group] = {}
    if scored:
        groups |= {f"Errors {system}": Group(where, False), f"Correct answers {system}": Group(where, True)}
    if where:
        groups[_CURRENT] = Group(where)
    if not SETTINGS.public:
        groups |= {_SAVED + name: Group(saved) for name, saved in notes.saved_slices().items()}
    for attribute in ("gold", "prediction", "speaker", *own_columns(view.table)):
        name = title(attribute)
        for label in view.of_rows(commonest_values, attribute, view.system, MOST_GROUPS):
            if label != NONE:
                groups.setdefault(f"{name[:1].upper()}{name[1:]}: {label}", Group(where.narrowed(attribute, label)))
    return groups
