"""The varied runs whose average opinion the shipped model learns."""

from dataclasses import replace

from coffee.names import SENTENCE_ENCODER
from coffee.training.recipes import ROBERTA

_BASE = replace(ROBERTA, epochs=5, batch=56, adapter_rate=5e-4, head_rate=7e-4, averaging=0.99).on(
    topics=True, ngrams=True
)
_BERT = "google-bert/bert-base-uncased"
_KINDS = {
    "english": (_BASE.on(text_form="english"), 3),
    "text+gloss": (_BASE.on(text_form="text+gloss"), 2),
    "text": (_BASE.on(text_form="text"), 2),
    "history": (_BASE.on(text_form="english", architecture="history"), 2),
    "bert": (_BASE.on(text_form="english", backbone=_BERT), 2),
    "minilm": (replace(_BASE, adapter_rate=1e-3).on(text_form="english", backbone=SENTENCE_ENCODER), 1),
}
TEACHERS = {
    f"{name}.{seed}": replace(recipe, seed=seed) for name, (recipe, seeds) in _KINDS.items() for seed in range(seeds)
}
