"""Bring your own dialogues: read, check, predict, keep and delete them."""

import streamlit as st

from coffee.corpus import MAX_BYTES, MAX_TURNS, SUFFIXES
from dashboard.parts.heading import heading
from dashboard.parts.saved_corpora import saved_corpora
from dashboard.parts.upload import Upload, upload_preview

EXAMPLE = "Anu: Result aa gaya! [joy]\nDev: Mujhe darr lag raha hai [fear]"

heading("Your data", "Put your own dialogues on every page. They stay on this computer unless you send them to an LLM.")
adding, saved = st.columns([3, 2], border=True)
with saved:
    saved_corpora()

# Keeping a corpus gives the fields new keys, which empties them.
kept = st.session_state.setdefault("data-kept", 0)
with adding:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Add a corpus", anchor=False, width="stretch")
        way = st.segmented_control(
            "From", ["Upload", "Paste"], default="Upload", required=True, label_visibility="collapsed"
        )
    if way == "Upload":
        # Any file is let through, so that the reader can say why a Word file or a PDF is not read.
        file = st.file_uploader("File", key=f"data-file-{kept}", label_visibility="collapsed")
        upload = Upload(file.file_id, file.name, file.getvalue()) if file else None
    else:
        text = st.text_area("Text", placeholder=EXAMPLE, key=f"data-text-{kept}", label_visibility="collapsed")
        st.button("Read it", size="medium")  # Leaving the box is what sends its text.
        upload = Upload.pasted(text) if text.strip() else None
    st.caption(
        "Typed text, a table, SemEval JSON, a WhatsApp export, CHAT or ELAN "
        f"({' '.join(SUFFIXES)}). Gold labels are optional. Up to {MAX_BYTES // 2**20} MB, unpacked too, "
        f"and {MAX_TURNS:,} turns."
    )
if upload and upload_preview(upload):
    st.session_state["data-kept"] += 1
    st.rerun()
