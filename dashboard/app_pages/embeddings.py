"""Where the model puts utterances, before and after fine-tuning."""

import pandas as pd
import streamlit as st

from analysis import embeddings
from analysis import embeddings_triples as triples
from analysis.caveats import NO_BACKBONE, has_backbone
from analysis.embeddings_pca import FEWEST_FOR_PCA, Projection, pca
from analysis.escaping import as_markdown
from analysis.figures.embeddings import map_figure, triples_figure
from analysis.palette import SYSTEM_NAMES
from dashboard import jobs
from dashboard.parts.figure import figure
from dashboard.parts.heading import heading
from dashboard.parts.messages import need_rows, stop_with
from dashboard.parts.table import table
from dashboard.parts.utterance_list import utterance_list
from dashboard.parts.waiting import outcome_of
from dashboard.view import View, current_view

METHODS = (
    "PCA shows the directions in which the vectors differ most. UMAP keeps near neighbours together: "
    "the sizes of its clusters and the gaps between them mean little, so wide gaps are drawn shorter."
)
DISTANCES = (
    "Measured between the whole vectors, not on the map. 100% would mean that a translation is no nearer than another "
    "sentence. Each panel has its own principal components, as in the paper's Figure 5. A few sentences prove nothing."
)


def pick(label: str, options: list[str], default: str, about: str | None = None) -> str:
    key = label.split()[0].lower()
    return st.segmented_control(
        label, options, default=default, required=True, key=key, bind="query-params", help=about
    )


def projected(view: View, space: str, method: str, dimensions: int) -> Projection | None:
    """PCA stands in while UMAP is fitted."""
    results, key = view.results, (view.results.key, space, dimensions)
    if method == "UMAP":
        found = embeddings.stored_umap(results, space, dimensions) or outcome_of(
            jobs.start("Fitting UMAP", key, lambda job: embeddings.fit_umap(results, space, dimensions, job))
        )
        if found:
            return found
    return outcome_of(
        jobs.start("Projecting the vectors", key, lambda job: pca(results.vectors(space, job), dimensions))
    )


def corpus_map(view: View) -> None:
    need_rows(view.rows)
    if len(view.table) < FEWEST_FOR_PCA:
        stop_with(f"A map needs at least {FEWEST_FOR_PCA} utterances: choose a larger corpus.")
    colourings, spaces = embeddings.colourings(view.table), embeddings.spaces(view.card.config)
    with st.container(horizontal=True, gap="medium"):
        space = pick("Vectors", list(spaces), "fine-tuned", "  \n".join(f"**{s}**: {spaces[s]}" for s in spaces))
        few = len(view.table) < embeddings.FEWEST_FOR_UMAP
        method = "PCA" if few else pick("Method", ["PCA", "UMAP"], "PCA", METHODS)
        dimensions = int(pick("View", ["2D", "3D"], "2D")[0])
        whose = f"Predictions and errors are those {SYSTEM_NAMES[view.system].lower()}."
        colouring = pick("Colour by", colourings, colourings[0], whose)
    projection = projected(view, space, method, dimensions)
    if projection is None:
        return
    points = embeddings.map_points(view.rows, projection, colouring, view.system)
    with st.container(gap=None):
        sample = f", a seeded sample of {len(view.rows):,}" * (len(points) < len(view.rows))
        how = "Draw around points to list them." if dimensions == 2 else "Drag to turn the map; the lasso is in 2D."
        st.caption(f"{spaces[space]} {how} n = {len(points):,}{sample}.")
        drawing, alt = map_figure(points, projection, colouring), f"A map of the utterances by {colouring}"
        chosen = figure(drawing, key="map", alt=alt, select="lasso" if dimensions == 2 else None)
    if indices := points.index.intersection([point["customdata"][0] for point in chosen]).sort_values().tolist():
        utterance_list(view, indices, key="selection", about="chosen on the map. Double-click it to clear.")
    elif group := st.selectbox("Or list a group", sorted(points["group"].unique()), None, key="group", width=220):
        utterance_list(
            view, points.index[points["group"] == group], key="selection", about=f"in “{as_markdown(group)}”"
        )


def edited_triples() -> pd.DataFrame:
    st.caption("Edit these model-written sentences, or add your own in the last row.")
    # The editor forgets its edits while it is off the page, so it starts again from the last that it gave.
    if "triples" not in st.session_state:
        examples = pd.DataFrame(triples.TRIPLES, columns=list(triples.FORMS))
        st.session_state["first-triples"] = st.session_state.get("last-triples", examples)
    edited = st.data_editor(st.session_state["first-triples"], num_rows="dynamic", hide_index=True, key="triples")
    st.session_state["last-triples"] = edited.reset_index(drop=True)
    return edited


def three_forms(view: View) -> None:
    if "pretrained" not in embeddings.spaces(view.card.config):
        stop_with("This model has no pretrained backbone to compare with: choose another model in the sidebar.")
    above, results = st.container(gap="xsmall"), view.results
    edited = edited_triples()
    with above:
        typed = triples.triples_of(edited)
        vectors = triples.stored_vectors(results, typed)
        if vectors is None:
            key = results.key, typed
            job = jobs.start("Encoding the sentences", key, lambda job: triples.triple_vectors(results, typed))
            if (vectors := outcome_of(job)) is None:
                return
        distances = triples.relative_distances(vectors)
        st.markdown(f"**{triples.distance_sentence(distances, len(typed))}**", help=DISTANCES)
        st.caption(triples.input_sentence(view.card.config))
        alt = "Each sentence in English, Hindi and mixed form, before and after fine-tuning"
        figure(triples_figure(triples.triple_points(typed, vectors)), key="three-forms", alt=alt)
    st.caption("How far apart two forms of one sentence lie, where 100% is as far as two different sentences.")
    columns = dict.fromkeys(triples.STAGES, st.column_config.NumberColumn(format="percent", step=0.01))
    table(distances, key="distances", alt="Distances between the forms of a sentence", columns=columns)


heading("Embeddings", "Where the model puts utterances, before and after fine-tuning.")
view = current_view()
if not has_backbone(view.card.config):
    stop_with(f"{NO_BACKBONE} Choose another model in the sidebar.")
whole, forms = st.tabs(["Map of the corpus", "One sentence, three ways"], key="part", bind="query-params")
if whole.open:
    with whole:
        corpus_map(view)
else:
    with forms:
        three_forms(view)
