"""The n-gram branch: a logistic regression beside the backbone, which catches Hindi words that the backbone misses."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn

from coffee.hashing import bucket, character_ngrams
from coffee.knowledge.reading import Reading

BUCKETS = 2**16


@lru_cache(maxsize=2**16)
def _word_buckets(word: str) -> list[int]:
    return [bucket(gram, BUCKETS) for gram in character_ngrams(word[:30], (2, 3, 4, 5))]


@lru_cache(maxsize=2**10)  # A live dialogue's earlier turns come again with every new one.
def _buckets(words: tuple[str, ...], topics: tuple[str, ...]) -> NDArray[np.int32]:
    whole = [f"word {word}" for word in words] + [f"topic {topic}" for topic in topics]
    whole += [f"pair {first} {second}" for first, second in pairwise(["<", *words, ">"])]
    return np.sort(np.fromiter(chain(*map(_word_buckets, words), (bucket(w, BUCKETS) for w in whole)), np.int32))


def ngram_counts(readings: Sequence[Reading]) -> sparse.csr_array:
    """[readings, BUCKETS]: character n-grams, words, word pairs and topics."""
    rows = [_buckets(tuple(t.standard for t in r.tokens if t.standard != "."), r.topics) for r in readings]
    columns = np.concatenate(rows)
    ends = np.cumsum([0, *map(len, rows)])
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(rows), BUCKETS))
    counts.sum_duplicates()
    return counts


class NgramBranch(nn.Module):
    """Linear in an utterance's TF-IDF n-grams and in some dense vectors. `training.regression` fits it."""

    idf: Tensor
    sparse_weight: Tensor
    dense_weight: Tensor
    bias: Tensor

    def __init__(self, dense_width: int, labels: int) -> None:
        super().__init__()
        self.register_buffer("idf", torch.ones(BUCKETS))
        self.register_buffer("sparse_weight", torch.zeros(BUCKETS, labels))
        self.register_buffer("dense_weight", torch.zeros(dense_width, labels))
        self.register_buffer("bias", torch.zeros(labels))

    def tf_idf(self, counts: sparse.csr_array) -> sparse.csr_array:
        weighted = counts.copy()
        weighted.data = (1 + np.log(counts.data)) * self.idf.numpy()[counts.indices]
        weighted.data /= np.repeat(np.sqrt(weighted.power(2).sum(1)), np.diff(counts.indptr))
        return weighted

    def forward(self, counts: sparse.csr_array, dense: Tensor) -> Tensor:
        return (
            torch.from_numpy(self.tf_idf(counts) @ self.sparse_weight.numpy()) + dense @ self.dense_weight + self.bias
        )
