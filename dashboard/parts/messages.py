"""Plain words for what went wrong or is missing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import pandas as pd
import streamlit as st

from analysis.escaping import as_markdown
from analysis.filter import EVERYTHING
from coffee.errors import CoffeeError
from dashboard.choice import choose_filter

_PLACE = re.compile(r"((?:https?://|/|[A-Z]:\\)[^`]+?|[\w.-]+[/\\][\w./\\-]+?)([.,:;]?)")


def show_error(problem: CoffeeError | str) -> None:
    """Addresses and paths are set as code, since escaped text holds invisible joiners that a copy would carry."""
    words = (
        f"`{place[1]}`{place[2]}" if (place := _PLACE.fullmatch(word)) else as_markdown(word)
        for word in str(problem).split()
    )
    st.error(" ".join(words), icon=":material/error:")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show a `CoffeeError` as its sentence, and go on after the block. It also works as a decorator.

    Every page runs inside this. Callbacks, fragments and dialogs run apart from their page, and need their own.
    """
    try:
        yield
    except CoffeeError as error:
        show_error(error)


def stop_with(message: str) -> NoReturn:
    """Say what the page needs, in Markdown, and end its run."""
    st.info(message, icon=":material/info:")
    st.stop()


def need_rows(rows: pd.DataFrame) -> None:
    """End the page's run if the filter leaves nothing."""
    if rows.empty:
        st.info("No utterance passes the filter: loosen it in the sidebar, or clear it.", icon=":material/filter_alt:")
        st.button("Clear the filter", on_click=choose_filter, args=(EVERYTHING,), icon=":material/filter_alt_off:")
        st.stop()


def need_gold(rows: pd.DataFrame) -> None:
    """End the page's run unless some of these utterances have a gold label."""
    need_rows(rows)
    if rows["gold"].isna().all():
        stop_with(
            "This needs gold labels to compare with, and these utterances have none: "
            "choose a labelled corpus, or add an emotion column to your file."
        )
