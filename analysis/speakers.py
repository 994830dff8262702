"""Names that differ only in case are one speaker, as they are to the model."""

import pandas as pd

from coffee.corpus.dialogue import speaker_key


def merged_names(speakers: pd.Series) -> pd.Series:
    """Each name in its commonest spelling, or in the first of equally common ones."""
    spellings = speakers.value_counts(sort=False).sort_values(ascending=False, kind="stable").index.tolist()
    usual = {speaker_key(name): name for name in reversed(spellings)}
    return speakers.map({name: usual[speaker_key(name)] for name in spellings}).astype("str")
