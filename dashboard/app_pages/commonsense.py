"""How an utterance becomes inferences, and what inferences say about emotions."""

import streamlit as st

from analysis import commonsense
from analysis.commonsense_steps import Source
from analysis.escaping import as_markdown
from analysis.figures.commonsense import association_figure, information_figure
from coffee.errors import CoffeeError
from coffee.knowledge.relations import RELATIONS
from dashboard import jobs
from dashboard.parts.figure import Point, figure
from dashboard.parts.heading import heading
from dashboard.parts.messages import need_rows, stop_with
from dashboard.parts.one_reading import one_reading
from dashboard.parts.reading import STYLE
from dashboard.parts.table import table
from dashboard.parts.utterance_list import utterance_list
from dashboard.parts.waiting import outcome_of
from dashboard.view import View, current_view

INFORMATION = (
    "The paper's Figure 4 correlates inferences with numbered labels, which depends on the labels' order. This is "
    "adjusted mutual information between each utterance's best inference and its label: no order matters, and what "
    f"{commonsense.SHUFFLES} shuffles of the labels score is taken off, so many distinct answers earn nothing. "
    "Shuffling takes utterances as independent, so the mark for luck is on the low side."
)
PAIRS = (
    "Utterances by their best inference. Orange is more than chance would give, and blue fewer. ▲ marks at least "
    f"{commonsense.LEAST_COUNT} utterances and two standard deviations above chance. "
    "Among so many pairs, some are luck."
)
PERCENT = st.column_config.NumberColumn(format="percent")
DECIMAL = st.column_config.NumberColumn(format="%.1f")


def across_the_corpus(view: View) -> None:
    need_rows(view.rows)
    results = view.results
    inferences = commonsense.stored_inferences(results)
    if inferences is None:
        job = jobs.start("Inferring all nine relations", results.key, lambda job: commonsense.infer_all(results, job))
        if (inferences := outcome_of(job)) is None:
            return
    column = commonsense.label_column(view.table)
    try:
        labelled = commonsense.with_labels(inferences, view.rows[column])
    except CoffeeError as too_few:
        stop_with(as_markdown(too_few))
    information = commonsense.relation_information(labelled)
    st.markdown(f"**{commonsense.information_sentence(information)}**")
    labels = "gold labels" if column == "gold" else "those predicted without commonsense, for want of gold labels"
    sample = f"Utterances are from a seeded sample of {len(inferences):,}. " * (len(inferences) == commonsense.SAMPLE)
    st.caption(
        "What inferences tell, the words may have told already: Confusions tests whether they help the model. "
        f"Emotions are {labels}. {sample}"
        f"Inferences are from {as_markdown(Source(view.card.config.knowledge, view.card.config.translator))}."
    )
    left, right = st.columns([4, 5], gap="medium")

    with st.container(horizontal=True):
        relation = st.selectbox("Relation", RELATIONS, key="relation", bind="query-params", width=150)
        pairs = commonsense.associations(labelled, relation)
        shown, best = commonsense.leading_inferences(pairs), commonsense.closest_pair(pairs)
        keys = {name: f"{name}-{relation}" for name in best}
        inference, emotion = (
            st.selectbox(name.title(), options, options.index(best[name]), key=keys[name], width=260)
            for name, options in ((name, pairs[name].unique().tolist()) for name in best)
        )

    def pick_relation(points: list[Point]) -> None:
        st.session_state["relation"] = points[-1]["customdata"][0]

    def pick_pair(points: list[Point]) -> None:
        st.session_state.update(zip(keys.values(), points[-1]["customdata"], strict=True))

    with left.container(gap=None):
        st.markdown("How much each relation tells: click a bar", help=INFORMATION)
        alt = "How much each relation tells about the emotion, beyond chance"
        figure(
            information_figure(information, relation), key="relations", alt=alt, select="click", on_select=pick_relation
        )
    with right.container(gap=None):
        st.markdown(f"Which {relation} goes with which emotion: click a cell", help=PAIRS)
        drawing = association_figure(pairs, shown, (inference, emotion))
        figure(drawing, key="pairs", alt="Utterances by inference and emotion", select="click", on_select=pick_pair)

    with st.expander("The numbers"):
        columns = {"information": PERCENT, "chance": PERCENT, "expected": DECIMAL, "residual": DECIMAL}
        table(information, key="relation-information", alt="What each relation tells", columns=columns)
        met = pairs[pairs["count"] > 0].sort_values("residual", ascending=False)
        table(met, key="inferences-by-emotion", alt="Each inference with each emotion", columns=columns)
    rows = commonsense.pair_rows(view.rows, labelled, relation, inference, emotion)
    about = f"of {as_markdown(emotion)} whose best {relation} is “{as_markdown(inference)}”"
    utterance_list(view, rows.index, key="pair", about=about)


heading("Commonsense", "How an utterance becomes inferences, and what they say about emotions.")
st.html(STYLE)
view = current_view()
one, corpus = st.tabs(["One utterance", "Across the corpus"], key="part", bind="query-params")
if one.open:
    with one:
        one_reading(view)
else:
    with corpus:
        across_the_corpus(view)
