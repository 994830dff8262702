"""Every condition of `analysis.filter.Filter` as a control, and the named slices."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from analysis import notes
from analysis.bins import Range
from analysis.escaping import as_markdown
from analysis.features import NONE, commonest_values, own_columns, title
from analysis.filter import EVERYTHING, Filter
from analysis.palette import SYSTEM_NAMES
from coffee.table import USER_PREFIX
from dashboard.choice import choose_filter, chosen
from dashboard.parts.messages import plain_errors
from dashboard.parts.mirror import mirror
from dashboard.settings import SETTINGS
from dashboard.view import View

_IN_SIGHT = ("speaker", "gold", "prediction", "outcome")
_SLIDERS: dict[str, tuple[Any, Any]] = {
    "confidence": (0.0, 1.0),
    "length": (0, 40),
    "position": (1, 40),
    "cmi": (0, 50),
}
_OPEN_ENDED = ("length", "position")
_MOST_OPTIONS = 500
_HINTS = {
    "gold": "The label that came with the corpus, against which the model is scored.",
    "outcome": "What commonsense did to the model's answer: fixed it, broke it, or left it right or wrong.",
    "flip": "Whether the emotion differs from that of the same speaker's previous turn.",
}


def filter_controls(view: View) -> None:
    where = view.filter
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{len(view.rows):,}** of {len(view.table):,} utterances", width="stretch")
        st.button("Clear", on_click=choose_filter, args=(EVERYTHING,), disabled=where == EVERYTHING, size="small")
    # Near the top, since these open downwards.
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("More", icon=":material/tune:", width="stretch", size="medium"):
            _further_conditions(view)
        if not SETTINGS.public:
            with st.popover("Saved", icon=":material/bookmark:", width="stretch", size="medium"):
                _named_slices(where)
    st.container(key="filter-words").text_input(
        "Words",
        where.words,
        placeholder="Words, in any spelling",
        max_chars=200,
        icon=":material/search:",
        label_visibility="collapsed",
        **_mirror("words", where.words),
    )
    for attribute in _IN_SIGHT:
        _choices(view, attribute)
    if where:
        st.caption(as_markdown(where.describe()))


def _further_conditions(view: View) -> None:
    left, right = st.container(width=560).columns(2, gap="medium")
    with left:
        for attribute, (lowest, highest) in _SLIDERS.items():
            low, high = getattr(view.filter, attribute) or (lowest, None)
            shown = tuple(
                type(lowest)(min(max(end, lowest), highest)) for end in (low, highest if high is None else high)
            )
            hint = f"{highest} stands for {highest} or more." if attribute in _OPEN_ENDED else None
            options = _mirror(attribute, shown, partial(_span, attribute))
            slot = st.container(key=f"filter-{attribute}")
            slot.slider(title(attribute).capitalize(), lowest, highest, shown, help=hint, **options)
        st.container(key="filter-system").selectbox(
            "Whose prediction and confidence",
            SYSTEM_NAMES,
            list(SYSTEM_NAMES).index(view.system),
            format_func=SYSTEM_NAMES.__getitem__,
            **_mirror("system", view.system),
        )
    with right:
        for attribute in (*own_columns(view.table), "dominant", "flip", *["tag"] * (not SETTINGS.public)):
            _choices(view, attribute)


def _choices(view: View, attribute: str) -> None:
    picked = view.filter.to_dict().get(attribute, [])
    commonest = view.of_table(commonest_values, attribute, view.system, _MOST_OPTIONS)
    if commonest == [NONE] and not picked:  # Such as gold in an unlabelled corpus.
        return
    name = title(attribute) if attribute.startswith(USER_PREFIX) else title(attribute).capitalize()
    if attribute == "prediction":
        name += f" {SYSTEM_NAMES[view.system].lower()}"
    st.container(key=f"filter-{attribute}").multiselect(
        as_markdown(name) if attribute.startswith(USER_PREFIX) else name,
        sorted({*commonest, *picked}),
        picked,
        help=_HINTS.get(attribute),
        placeholder="Any",
        select_all=False,
        accept_new_options=len(commonest) == _MOST_OPTIONS,
        **_mirror(attribute, picked),
    )


def _span(attribute: str, ends: tuple[float, float]) -> Range | None:
    if tuple(ends) == _SLIDERS[attribute]:
        return None
    return ends[0], None if attribute in _OPEN_ENDED and ends[1] == _SLIDERS[attribute][1] else ends[1]


def _mirror(name: str, shown: object, convert: Callable[[Any], object] = lambda value: value) -> dict[str, Any]:
    """A widget's options that make it show this part of the filter, and change it."""

    @plain_errors()
    def change(value: object) -> None:
        choose_filter(Filter.from_dict(chosen().filter.to_dict() | {name: convert(value)}))

    return mirror(f"filter-{name}", shown, change)


def _named_slices(where: Filter) -> None:
    listed = st.container(width=340)
    with st.form("save-slice", clear_on_submit=True, border=False, width=340):
        name = st.text_input("Save this filter as a slice", placeholder="Name", max_chars=80, disabled=not where)
        if st.form_submit_button("Save slice", disabled=not where):
            with plain_errors():
                notes.save_slice(name, where)
    for name, saved in notes.saved_slices().items():
        with listed.container(horizontal=True, wrap=False):
            st.button(
                as_markdown(name),
                key=f"open-slice-{name}",
                help=as_markdown(saved.describe()),
                on_click=choose_filter,
                args=(saved,),
                width="stretch",
            )
            st.button("Delete", key=f"delete-slice-{name}", on_click=plain_errors()(notes.delete_slice), args=(name,))
