"""The answers of all of a trained model's heads, the controls and ablations included."""

from pathlib import Path

from torch import Tensor

from coffee.corpus import Corpus
from coffee.devices import best_device, best_dtype
from coffee.model.backbones import turn_vectors
from coffee.model.card import CONTROLS, Card
from coffee.model.inputs import pipeline_for
from coffee.model.storage import load_model
from coffee.progress import Progress, silent
from coffee.training.examples import Examples


def every_head(folder: Path, corpus: Corpus, progress: Progress = silent) -> dict[str, Tensor]:
    """Probabilities [turns, labels], by head."""
    device, pipeline = best_device(), pipeline_for(Card.read(folder).config)
    config, backbone, classifier = load_model(
        folder, pipeline.encoder.width, device, best_dtype(device), controls=(folder / CONTROLS).exists()
    )
    examples = Examples.of(corpus.dialogues, pipeline, config, progress)
    layout = examples.layout(examples.dialogues)
    turns = turn_vectors(backbone, examples.texts, layout)
    return classifier.probabilities(classifier.opinions(turns, examples.inputs, layout))
