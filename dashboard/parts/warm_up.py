"""Has the browser fetch its widgets' code ahead of need."""

import streamlit as st

_DONE = "warmed-up"


def warm_up() -> None:
    """Streamlit loads each kind of widget at its first use, which holds that page up for 0.3 s or more.

    So a visit's first run ends with one of each common kind, unseen. The next run removes them.
    """
    if st.session_state.get(_DONE):
        return
    st.session_state[_DONE] = True
    with st.container(key="warm-up"):
        st.dataframe({"": [0]})
        st.selectbox("unseen", [])
        st.multiselect("unseen", [])
        st.number_input("unseen")
        st.text_input("unseen")
        st.checkbox("unseen")
        st.segmented_control("unseen", ["unseen"])
        st.download_button("unseen", lambda: "")  # Ready data would be a file that the browser finds gone.
        st.pagination(1)
