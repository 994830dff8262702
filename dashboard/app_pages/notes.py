"""What the user has noted and corrected, and a file to carry it in."""

import pandas as pd
import streamlit as st

from analysis import notes
from analysis.escaping import as_html, as_markdown
from analysis.notes.utterances import FIELDS
from analysis.palette import LANGUAGE_NAMES
from dashboard.parts.heading import heading
from dashboard.parts.messages import need_rows, plain_errors
from dashboard.parts.table import table
from dashboard.parts.utterance_dialog import open_utterance
from dashboard.parts.utterance_list import utterance_list
from dashboard.view import View, current_view

SUMMARY_COLUMNS = {
    "tag": "Category",
    "n": st.column_config.NumberColumn("Utterances", format="localized"),
    "share": st.column_config.ProgressColumn("Share of those with a category", format="percent", max_value=1),
    "corrected": st.column_config.NumberColumn("With a corrected label", format="localized"),
}
CORRECTIONS_A_PAGE = 10


def noted_utterances(view: View) -> None:
    need_rows(view.rows)
    noted = view.rows[view.rows[list(FIELDS)].ne("").any(axis="columns")]
    if noted.empty:
        where = "within this filter" if view.filter else "on this corpus yet"
        st.info(f"You have no notes {where}. Open any utterance to give it one.", icon=":material/edit_note:")
        wrong = view.rows[view.rows["gold"].notna() & (view.rows["gold"] != view.rows[view.system])]
        about = "that the model got wrong, to start with" if len(wrong) else "to start with"
        utterance_list(view, (wrong if len(wrong) else view.rows).index, key="unnoted", about=about)
        return
    summary = view.of_rows(notes.summary)
    if len(summary):
        table(
            summary,
            key="categories",
            alt="How many utterances have each category",
            columns=SUMMARY_COLUMNS,
            select=True,
            on_select=lambda place: st.session_state.update(category=summary.index[place]),
        )
    tag = st.selectbox("Category", summary.index, None, key="category", placeholder="All notes", width=280)
    if tag is None:
        utterance_list(view, noted.index, key="noted", about="with a note")
    else:
        utterance_list(view, noted.index[noted["tag"] == tag], key="noted", about=f"marked {as_markdown(tag)}")


def word_corrections(view: View) -> None:
    found = notes.corrections(view.table)
    if found.empty:
        st.info("No word is corrected yet. Open any utterance to correct a word's language or gloss.")
        return
    pages = -(-len(found) // CORRECTIONS_A_PAGE)
    start = (st.pagination(pages, key=f"corrections-{pages}") - 1) * CORRECTIONS_A_PAGE if pages > 1 else 0
    for _, correction in found.iloc[start : start + CORRECTIONS_A_PAGE].iterrows():
        key = "-".join(str(correction[column]) for column in ("word", "key", "token"))
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            st.html(described(correction))
            if not correction["everywhere"] and st.button("Open", key=f"show-{key}", size="medium"):
                open_utterance([int(correction["at"])], 0)
            remove = plain_errors()(notes.remove_correction)
            st.button("Remove", key=f"remove-{key}", on_click=remove, args=(correction,), size="medium")


def described(correction: pd.Series) -> str:
    language, gloss = correction["language"], correction["gloss"]
    changes = [f"language: {LANGUAGE_NAMES[language]}"] if pd.notna(language) else []
    changes += [f"gloss: {gloss or 'none'}"] if pd.notna(gloss) else []
    where = "All occurrences" if correction["everywhere"] else f"In “{correction['text'][:200]}”"
    return (
        f'<div class="utterance"><p><b class="speaker">{as_html(correction["word"])}</b> {as_html(", ".join(changes))}'
        f'</p><p class="aside">{as_html(where)}</p></div>'
    )


def exchange() -> None:
    out, back = st.columns(2, border=True)
    with out:
        st.subheader("Export", anchor=False)
        st.write("All notes, word corrections and saved slices, for every corpus, with each noted utterance's text.")
        name = "coffee-notes.json"
        st.download_button("Export all notes", notes.export_notes, name, on_click="ignore", icon=":material/download:")
        st.caption("For a spreadsheet, use Download above the list of noted utterances.")
    with back, plain_errors():
        st.subheader("Import", anchor=False)
        file = st.file_uploader("An exported file. It adds to your notes, and replaces none.", "json", key="notes-file")
        if file and st.button("Import", type="primary"):
            st.session_state["notes-imported"] = file.file_id, notes.import_notes(file.getvalue())
            st.rerun()
    file_id, imported = st.session_state.get("notes-imported", (None, None))
    if file and file.file_id == file_id:
        st.success(f"Imported: {imported.added:,} added, {imported.unchanged:,} unchanged.", icon=":material/check:")
        if imported.conflicts:
            st.warning("These differ in the file. Yours were kept.", icon=":material/warning:")
            table(pd.DataFrame(imported.conflicts), key="import-conflicts", alt="Notes that differ in the file")


heading("Notes", "Your error categories, comments and corrections. They are kept apart from the gold labels.")
noted, corrected, carried = st.tabs(
    ["Noted utterances", "Word corrections", "Export and import"], key="part", bind="query-params"
)
if noted.open:
    with noted:
        noted_utterances(current_view())
if corrected.open:
    with corrected:
        word_corrections(current_view())
if carried.open:
    with carried:
        exchange()
