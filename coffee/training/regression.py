"""Fits the n-gram branch: an L2-penalised multinomial logistic regression.

scikit-learn would need the dense vectors inside the sparse matrix, which is far slower. A test holds the two equal.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from torch import Tensor

from coffee.model.ngrams import BUCKETS, NgramBranch


def fit_branch(branch: NgramBranch, counts: sparse.csr_array, dense: Tensor, targets: Tensor, weights: Tensor) -> None:
    """`weights` has one entry a label."""
    documents = np.bincount(counts.indices, minlength=BUCKETS)
    branch.idf.copy_(torch.from_numpy(np.log((1 + len(targets)) / (1 + documents)) + 1))
    seen = np.flatnonzero(documents)
    ngrams = branch.tf_idf(counts)[:, seen]
    centre = dense.mean(0)  # Centred columns converge in far fewer steps.
    varying = (dense != centre).any(0)
    vectors = (dense - centre)[:, varying].numpy()
    labels = len(weights)
    gold, weight = np.eye(labels, dtype=np.float32)[targets.numpy()], weights[targets].numpy()[:, None]

    def parts(flat: NDArray[np.float64]) -> list[NDArray[np.float32]]:
        return np.split(flat.astype(np.float32).reshape(-1, labels), [len(seen), -1])

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        of_ngrams, of_vectors, bias = parts(flat)
        log_p = special.log_softmax(ngrams @ of_ngrams + vectors @ of_vectors + bias, axis=1)
        error = (np.exp(log_p) - gold) * weight
        gradient = np.vstack([ngrams.T @ error + of_ngrams, vectors.T @ error + of_vectors, error.sum(0)])
        penalty = flat[:-labels] @ flat[:-labels] / 2
        return penalty - (log_p * gold * weight).sum(dtype=np.float64), gradient.ravel().astype(np.float64)

    start = np.zeros((len(seen) + vectors.shape[1] + 1) * labels)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200, "maxcor": 5})
    of_ngrams, of_vectors, bias = map(torch.from_numpy, parts(found.x))
    branch.sparse_weight.zero_()[seen] = of_ngrams
    branch.dense_weight.zero_()[varying] = of_vectors
    branch.bias.copy_(bias[0] - centre @ branch.dense_weight)
