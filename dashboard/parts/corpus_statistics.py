"""The paper's Table 1 and Figure 2, for the chosen corpus and for E-MaSaC."""

from pathlib import Path

import streamlit as st

from analysis import corpus_statistics as counting
from analysis import stored
from analysis.escaping import as_markdown
from analysis.figures.results import distribution_figure
from analysis.results import paper
from coffee.corpus import emasac
from dashboard.choice import chosen
from dashboard.corpora import corpus_names, scores_only
from dashboard.parts.figure import Point, figure
from dashboard.parts.messages import need_rows
from dashboard.parts.table import table
from dashboard.parts.utterance_list import utterance_list
from dashboard.settings import SETTINGS
from dashboard.view import current_view

_WORDS = "A word is what stands between spaces, punctuation included: on E-MaSaC that gives the paper's vocabulary."
_COLUMNS = {
    name: st.column_config.NumberColumn(format="localized")
    for name in (*counting.HEADINGS, "English words", "Hindi words")
} | {name: st.column_config.NumberColumn(format="%.2f") for name in ("Speakers a dialogue", "Mean words")}
_ALT = "The share of each gold label"


def chosen_corpus_statistics() -> None:
    if scores_only(chosen().corpus):
        counts = stored.read().per_emotion()["support"]
        st.caption("The stored results come without the utterances, so they give only the test set's emotions.")
        figure(distribution_figure({"test": dict(counts)}), key="emotions", alt=_ALT)
        return
    view = current_view()
    need_rows(view.rows)
    found = view.of_rows(counting.statistics)
    name = corpus_names()[view.corpus_id] + (", filtered" if view.filter else "")
    languages = {f"{language} words": n for language, n in view.of_rows(counting.vocabulary_by_language).items()}
    st.caption(f"{_WORDS} English and Hindi words are distinct ones, without punctuation or names.")
    shown = counting.statistics_table({name: found}).assign(**languages)
    table(shown, key="statistics", alt="The size of the corpus", columns=_COLUMNS)
    if not found.emotions:
        st.info("These utterances have no gold labels, so there are no emotions to count.", icon=":material/info:")
        return
    labels = list(found.emotions)

    def pick(points: list[Point]) -> None:
        st.session_state["emotion"] = labels[points[-1]["customdata"][0]]

    figure(distribution_figure({name: found.emotions}), key="emotions", alt=_ALT, select="click", on_select=pick)
    emotion = st.selectbox("Utterances of", labels, key="emotion", bind="query-params", width=200)
    indices = view.rows.index[view.rows["gold"] == emotion]
    utterance_list(view, indices, key="of-emotion", about=f"whose gold label is {as_markdown(emotion)}")


def emasac_statistics() -> None:
    found = _emasac(emasac.folder()) if not SETTINGS.public and emasac.available() else {}
    split = " and ".join(f"{n:,} {language}" for language, n in paper.VOCABULARY.items())
    st.caption(
        f"{_WORDS} The paper's vocabulary is {split} words. "
        "Its count of training dialogues is the same as its count of training utterances."
    )
    table(counting.beside_the_paper(found), key="table-1", alt="E-MaSaC beside the paper's Table 1", columns=_COLUMNS)
    if found:
        counts = {name: found[name].emotions for name in emasac.FILES}
        figure(distribution_figure(counts), key="figure-2", alt=f"{_ALT} in each split")
    elif not SETTINGS.public:
        st.info("For our own counts and Figure 2, get E-MaSaC with the button in the sidebar.", icon=":material/info:")


@st.cache_resource(max_entries=1, show_spinner="Counting E-MaSaC")
def _emasac(folder: Path) -> dict[str, counting.Statistics]:
    return counting.emasac_statistics()
