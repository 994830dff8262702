"""A menu of files, each built only when it is asked for."""

from collections.abc import Callable, Mapping

import streamlit as st

_FORMATS = {"csv": "CSV", "xlsx": "Excel (XLSX)", "jsonl": "JSON Lines", "conllu": "CoNLL-U", "tex": "LaTeX"}


def downloads(files: Mapping[str, Callable[[], bytes]], *, key: str) -> None:
    """`files` is by suffix, and `key` also names them."""
    with st.popover("Download", icon=":material/download:", size="medium", key=f"{key}-download"):
        for suffix, build in files.items():
            name = f"{key}.{suffix}"
            st.download_button(_FORMATS[suffix], build, name, key=name, on_click="ignore", width="stretch")
