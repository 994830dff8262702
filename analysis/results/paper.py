"""The figures that Kumar et al. (EMNLP 2023) published, as printed, under our names for their systems."""

import pandas as pd

from coffee.emotions import EMOTIONS

# Tables 3 and 4: F1 for each of `EMOTIONS`, then weighted F1.
_F1 = {
    "bert": (0.23, 0.18, 0.11, 0.20, 0.45, 0.54, 0.16, 0.32, 0.40),
    "roberta": (0.26, 0.21, 0.16, 0.06, 0.47, 0.57, 0.12, 0.34, 0.41),
    "mbert": (0.10, 0.11, 0.00, 0.11, 0.23, 0.50, 0.13, 0.08, 0.30),
    "muril": (0.24, 0.22, 0.07, 0.00, 0.42, 0.51, 0.06, 0.23, 0.35),
    "compm": (0.10, 0.12, 0.00, 0.00, 0.44, 0.57, 0.02, 0.00, 0.35),
    "dialogxl": (0.25, 0.09, 0.07, 0.17, 0.43, 0.59, 0.17, 0.28, 0.41),
    "bert+coffee": (0.24, 0.20, 0.12, 0.19, 0.46, 0.56, 0.18, 0.35, 0.41),
    "roberta+coffee": (0.29, 0.24, 0.18, 0.10, 0.49, 0.61, 0.18, 0.34, 0.44),
    "mbert+coffee": (0.11, 0.13, 0.04, 0.12, 0.24, 0.51, 0.12, 0.10, 0.31),
    "muril+coffee": (0.26, 0.21, 0.10, 0.01, 0.46, 0.52, 0.08, 0.22, 0.37),
    "compm+coffee": (0.11, 0.14, 0.02, 0.02, 0.45, 0.56, 0.03, 0.10, 0.36),
    "dialogxl+coffee": (0.26, 0.11, 0.10, 0.19, 0.44, 0.59, 0.20, 0.31, 0.42),
    "ket": (0.14, 0.11, 0.09, 0.00, 0.34, 0.41, 0.08, 0.19, 0.28),
    "cosmic": (0.21, 0.18, 0.15, 0.03, 0.39, 0.49, 0.13, 0.27, 0.34),
    "roberta+concat": (0.22, 0.19, 0.15, 0.04, 0.44, 0.52, 0.09, 0.31, 0.37),
    "roberta+dpa": (0.27, 0.21, 0.16, 0.08, 0.48, 0.59, 0.11, 0.33, 0.42),
    "roberta+coffee+english-only": (0.11, 0.09, 0.01, 0.00, 0.16, 0.24, 0.02, 0.11, 0.16),
    "roberta+coffee+hindi-only": (0.20, 0.15, 0.12, 0.02, 0.36, 0.53, 0.12, 0.29, 0.35),
    "roberta+coffee+xWant": (0.26, 0.22, 0.15, 0.04, 0.47, 0.59, 0.16, 0.33, 0.42),
    "roberta+coffee+oReact": (0.27, 0.24, 0.17, 0.07, 0.43, 0.59, 0.18, 0.33, 0.41),
}
_TABLE_5 = {
    "oEffect": 0.32,
    "oReact": 0.41,
    "oWant": 0.39,
    "xAttr": 0.34,
    "xEffect": 0.37,
    "xIntent": 0.37,
    "xNeed": 0.32,
    "xReact": 0.36,
    "xWant": 0.42,
}
_F1 |= {f"{system}+paper-recipe": _F1[system] for system in ("roberta", "roberta+coffee")}

PER_EMOTION = {system: dict(zip(EMOTIONS, row[:-1], strict=True)) for system, row in _F1.items()}
WEIGHTED_F1 = {system: row[-1] for system, row in _F1.items()} | {
    f"roberta+coffee+{relation}": f1 for relation, f1 in _TABLE_5.items()
}
T_TEST_P = 0.0321
"""For RoBERTa with COFFEE against RoBERTa (section 6.3)."""

_MATRICES = {
    "roberta": [
        [26, 5, 8, 2, 13, 86, 1, 1],
        [6, 9, 6, 1, 7, 50, 2, 1],
        [2, 1, 5, 0, 1, 7, 0, 1],
        [9, 2, 3, 1, 17, 76, 12, 2],
        [3, 3, 2, 1, 159, 162, 15, 4],
        [21, 14, 2, 2, 76, 496, 21, 24],
        [5, 7, 5, 0, 19, 90, 28, 1],
        [1, 0, 0, 0, 8, 22, 0, 26],
    ],
    "roberta+coffee": [
        [33, 5, 4, 9, 20, 62, 4, 5],
        [4, 16, 6, 2, 8, 42, 2, 2],
        [6, 3, 2, 0, 1, 4, 0, 1],
        [13, 5, 4, 3, 19, 55, 17, 6],
        [8, 4, 2, 9, 171, 139, 8, 8],
        [32, 18, 7, 9, 81, 450, 27, 32],
        [11, 6, 3, 1, 26, 71, 35, 2],
        [1, 0, 0, 0, 6, 18, 1, 31],
    ],
}
"""Table 6: gold down and predictions across, in the order of `EMOTIONS`."""

SPLITS = {
    "train": (8506, 8506, 3.60, 10.82, 113),
    "val": (45, 1354, 4.13, 10.12, 218),
    "test": (56, 1580, 4.32, 10.61, 84),
}
"""Table 1: dialogues, utterances, speakers a dialogue, and an utterance's mean and greatest length."""
VOCABULARY = {"English": 3157, "Hindi": 14803}
"""Table 1, over the three splits."""


def matrix(system: str) -> pd.DataFrame | None:
    counts = _MATRICES.get(system.removesuffix("+paper-recipe"))
    return pd.DataFrame(counts, list(EMOTIONS), list(EMOTIONS)) if counts else None
