"""What the model says about one turn."""

from dataclasses import dataclass

from coffee.knowledge.reading import Reading


@dataclass(frozen=True, slots=True)
class Prediction:
    probabilities: dict[str, float]

    @property
    def label(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


@dataclass(frozen=True, slots=True)
class PredictedTurn:
    speaker: str
    reading: Reading
    """The pipeline's five steps."""
    plain: Prediction
    coffee: Prediction
    lambda_k: float
    lambda_v: float
    gate: float
    attention: list[float]
    """On this turn, the one before, and so on back."""
    cut: bool
    """Whether the utterance was too long to be read whole."""

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def commonsense(self) -> dict[str, list[str]]:
        """The inferences that the model used, by relation, best first."""
        return {relation: [i.text for i in found] for relation, found in self.reading.inferences.items()}
