import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

from analysis import embeddings, embeddings_pca
from analysis.embeddings import OTHERS, fit_umap, map_points, stored_umap
from analysis.embeddings_pca import Projection, pca
from analysis.embeddings_triples import (
    FORMS,
    TRIPLES,
    distance_sentence,
    relative_distances,
    stored_vectors,
    triple_points,
    triple_vectors,
    triples_of,
)
from coffee.cache import Results
from coffee.corpus import read_text
from coffee.errors import CoffeeError
from tests.tables import table_of


def cloud(n, seed=0):
    return (np.random.default_rng(seed).normal(size=(n, 6)) * [1, 9, 2, 5, 1, 3] + 4).astype(np.float16)


def results_of(turns, model=None):
    return Results(read_text("\n".join(f"Anu: line {n}" for n in range(turns))), lambda: model)


@pytest.mark.parametrize("seed", range(3))
def test_pca_agrees_with_scikit_learn(seed):
    vectors, oracle = cloud(80, seed), PCA(3)
    found = pca(vectors, 3)
    np.testing.assert_allclose(found.coordinates, oracle.fit_transform(vectors.astype(float)), atol=1e-3)
    assert found.axes[1] == f"PC 2 ({oracle.explained_variance_ratio_[1]:.0%} of variance)"


def test_pca_fitted_on_a_sample_places_every_row(monkeypatch):
    vectors = cloud(1000)
    whole = pca(vectors, 2).coordinates
    monkeypatch.setattr(embeddings_pca, "SAMPLE", 300)
    assert np.corrcoef(pca(vectors, 2).coordinates[:, 0], whole[:, 0])[0, 1] > 0.99


def test_identical_vectors_lie_at_the_origin():
    assert not pca(np.ones((5, 6)), 3).coordinates.any()


def test_the_analyses_load_no_heavy_library():
    code = "import sys, analysis.embeddings, analysis.commonsense; print({'sklearn', 'umap', 'torch'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_tiny_corpora_get_a_plain_message():
    with pytest.raises(CoffeeError, match="this corpus has 1"):
        pca(cloud(1), 2)
    with pytest.raises(CoffeeError, match="UMAP needs at least 30"):
        fit_umap(results_of(10), "fused", 2)


def test_umap_is_fitted_once_on_a_sample_and_keeps_clusters_apart(monkeypatch):
    monkeypatch.setattr(embeddings, "SAMPLE", 50)
    results, side = results_of(60), np.arange(60) % 2
    results.put("fused", np.random.default_rng(0).normal(size=(60, 6)) + 20 * np.eye(6)[side])
    assert stored_umap(results, "fused", 2) is None
    tasks = []
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: fit_umap(results, "fused", 2, lambda task, *_: tasks.append(task)), range(2)))
    assert tasks.count("Fitting UMAP") == 1
    places = stored_umap(results, "fused", 2).coordinates
    placed = ~np.isnan(places[:, 0])
    assert placed.sum() == 50
    assert silhouette_score(places[placed], side[placed]) > 0.5


def test_a_far_island_is_drawn_nearer_and_the_rest_keeps_its_shape():
    results, mainland = results_of(60), np.c_[np.arange(58) / 4, np.arange(58) % 2 / 2]
    results.put("umap-fused-2d", np.r_[[[np.nan, np.nan], [100, -50]], mainland])
    unplaced, island, *rest = stored_umap(results, "fused", 2).coordinates
    assert np.isnan(unplaced).all()
    np.testing.assert_allclose(rest - rest[0], mainland)
    np.testing.assert_allclose(island - rest[0], [57 / 4 + 1, -1])


def test_filtering_leaves_points_where_they_were():
    table = table_of(["a"] * 5, gold=["joy", "neutral", None, "joy", "joy"])
    projection = Projection(np.array([[0, 1], [2, 3], [4, 5], [np.nan] * 2, [8, 9]]), ("a", "b"))
    points = map_points(table.iloc[1:], projection, "error", "coffee")
    assert points[["x", "group"]].to_numpy().tolist() == [[2, "right"], [4, "no gold label"], [8, "wrong"]]
    assert map_points(table.iloc[:0], projection, "gold", "coffee").empty


def test_rare_speakers_share_a_group():
    table = table_of(["a"] * 16, speaker=list("abcdefg" * 2 + "yz"))
    groups = map_points(table, pca(cloud(16), 3), "speaker", "coffee")["group"]
    assert groups.tolist() == [*"abcdefg" * 2, OTHERS, OTHERS]


def test_distances_are_relative_to_other_sentences():
    # Two sentences 4 apart, whose Hindi lies 3 from their English: 3 against 5. Then wider, with no such gap.
    before = np.array([[[0, 0], [0, 3], [0, 0]], [[4, 0], [4, 3], [4, 0]]])
    vectors = np.stack([before, before * [10, 0]])
    distances = relative_distances(vectors)
    assert distances.to_numpy().tolist() == [[0.6, 0], [0, 0], [0.6, 0]]
    assert "lie 40% as far apart" in distance_sentence(distances, 2)
    assert "drew them closer" in distance_sentence(distances, 2)
    assert "moved them apart" in distance_sentence(relative_distances(vectors[::-1]), 2)
    assert "changed little" in distance_sentence(relative_distances(np.stack([before, 7 * before])), 2)


def test_only_the_example_triples_are_stored():
    model = SimpleNamespace(vectors=lambda turns, before: np.array([[len(turn.text), before] for turn in turns]))
    results, own = results_of(1, model), (("a", "bb", "ccc"), ("dddd", "eeeee", "ffffff"))
    vectors = triple_vectors(results, own)
    assert vectors[0, 1, 0].tolist() == [4, True]
    assert triple_points(own, vectors).iloc[10, :4].tolist() == ["After fine-tuning", 2, "Hindi", "eeeee"]
    assert not results.folder.exists()
    np.testing.assert_array_equal(triple_vectors(results, TRIPLES), stored_vectors(results, TRIPLES))
    assert stored_vectors(results, own) is None


def test_unfinished_triples_are_left_out():
    typed = pd.DataFrame([("a", "b ", "c"), ("d", None, "f"), ("g", "h", " "), ("j", "k", "l")], columns=FORMS)
    assert triples_of(typed) == (("a", "b", "c"), ("j", "k", "l"))
    with pytest.raises(CoffeeError, match="all three forms"):
        triples_of(typed.iloc[:3])
