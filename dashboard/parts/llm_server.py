"""The server to ask. An address that is typed here gets only a key that is typed here."""

import streamlit as st

from analysis.llm.server import DEFAULT_MODEL, OPENAI_ADDRESS, Server, environment_address, environment_has_key
from dashboard.settings import SETTINGS

_ADDRESS, _FIELD, _HELD = "llm-address", "llm-key", "llm-held-key"


def has_own_server() -> bool:
    """Whether the command line or the environment names a server other than OpenAI's."""
    return _own_address() != OPENAI_ADDRESS


def server_form() -> Server | None:
    """None while OpenAI's key is still to be typed."""
    left, right = st.columns(2)
    name = left.text_input("Model", DEFAULT_MODEL, key="llm-model", persist_state="session")
    address = right.text_input(
        "Server address",
        key=_ADDRESS,
        placeholder="The one COFFEE was started with" if has_own_server() else "OpenAI",
        help="For Ollama, vLLM or llama.cpp, an address such as `http://localhost:11434/v1`.",
        persist_state="session",
    ).strip()
    key = st.session_state.get(_HELD, {}).get(address, "")
    from_environment = not address and not key and environment_has_key()
    st.text_input(
        "Key",
        key=_FIELD,
        type="password",
        autocomplete="off",
        on_change=_hold_key,
        placeholder="Your key is held for this address"
        if key
        else "OPENAI_API_KEY is used"
        if from_environment
        else "None",
        help="It is held in memory for this tab, goes only to the address that it was typed for, and is never saved.",
    )
    if key:
        st.button("Forget the key", on_click=lambda: st.session_state.pop(_HELD, None), size="medium")
    if from_environment:
        return Server.from_environment(name, SETTINGS.base_url)
    if not (address or key or has_own_server()):
        st.info("Type your OpenAI key, or the address of another server.", icon=":material/key:")
        return None
    return Server(name, address or _own_address(), key)


def _own_address() -> str:
    return SETTINGS.base_url or environment_address()


def _hold_key() -> None:
    """Out of the field at once, so that the page never holds it and a change of address does not carry it along."""
    if key := st.session_state[_FIELD].strip():
        st.session_state[_HELD] = {st.session_state[_ADDRESS].strip(): key}
    st.session_state[_FIELD] = ""
