"""The paper's eight emotions. A trained model may know others: its label set comes from its data."""

EMOTIONS = {
    "anger": "Annoyed or furious at being blocked or wronged.",
    "contempt": "Looking down on someone: sneers, scorn and put-downs.",
    "disgust": "Revulsion at something foul or offensive.",
    "fear": "Worry or alarm about harm that may come.",
    "joy": "Pleasure, warmth, amusement or relief.",
    "neutral": "No particular emotion: plain information, questions and requests.",
    "sadness": "Hurt, regret or disappointment over a loss.",
    "surprise": "Being startled by something unexpected, good or bad.",
}
