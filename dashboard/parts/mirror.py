"""A widget that shows a value kept elsewhere, and changes it."""

from collections.abc import Callable
from secrets import token_hex
from typing import Any

import streamlit as st


def mirror(name: str, shown: object, change: Callable[[Any], None]) -> dict[str, Any]:
    """The options for a widget whose default is `shown`, which is sorted if it is a list.

    When something else changes the value, the widget gets a new key. Setting its state would not do: in a closed
    popover it never hears of that, and the browser sends the old value back as though the user had chosen it.
    """
    keys: dict[str, str] = st.session_state.setdefault("mirror-keys", {})
    held = st.session_state.get(keys[name]) if name in keys else None
    if (sorted(held) if isinstance(held, list) else held) != shown:
        keys[name] = f"{name}-{token_hex(4)}"
    key = keys[name]

    def changed() -> None:
        if keys[name] == key:
            change(st.session_state[key])

    return {"key": key, "on_change": changed}
