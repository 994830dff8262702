"""Navigation. `coffee dashboard` runs this file."""

from pathlib import Path

import streamlit as st

from analysis.card import CARD_STYLE
from dashboard.choice import chosen_model_folder, show_in_url
from dashboard.models import model_job
from dashboard.parts.messages import plain_errors
from dashboard.parts.sidebar import sidebar
from dashboard.parts.utterance_dialog import show_opened_utterance
from dashboard.parts.warm_up import warm_up
from dashboard.settings import SETTINGS

PARTS = Path(__file__).parent / "parts"
PAGES = {
    "": [
        ("live", "Live", "forum"),
        ("confusions", "Confusions", "grid_on"),
        ("commonsense", "Commonsense", "lightbulb"),
        ("embeddings", "Embeddings", "scatter_plot"),
        ("llm", "LLM", "smart_toy"),
        ("results", "Results", "leaderboard"),
    ],
    "Workbench": [
        ("slices", "Slices", "pie_chart"),
        ("language", "Language", "translate"),
        ("trust", "Trust", "verified"),
        ("notes", "Notes", "edit_note"),
        ("data", "Your data", "upload_file"),
    ],
}
PRIVATE = {"llm", "trust", "notes", "data"}

sections = {
    section: [
        st.Page(f"app_pages/{name}.py", title=title, icon=f":material/{icon}:")
        for name, title, icon in pages
        if not (SETTINGS.public and name in PRIVATE)
    ]
    for section, pages in PAGES.items()
}
# First, or the browser would fetch the page's icon from Google for its tab.
st.set_page_config(page_icon=str(PARTS / "cup.svg"), layout="wide", initial_sidebar_state=280)
page = st.navigation(sections, position="top")
st.set_page_config(f"{page.title} · COFFEE")
st.logo(str(PARTS / "logo.svg"), size="large", icon_image=str(PARTS / "cup.svg"))
st.html(PARTS / "style.css")
st.html(CARD_STYLE)

with plain_errors():
    model_folder = chosen_model_folder()
    try:
        show_in_url()
        sidebar(with_corpus=page.title != "Live")
        show_opened_utterance(page.title)
        page.run()
        warm_up()
    finally:
        # Last, because importing torch would slow the drawing of the first page.
        model_job(model_folder)
