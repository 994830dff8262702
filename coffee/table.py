"""The table of predictions, a row an utterance in input order, from which every page, command and report starts.

| column | holds |
|---|---|
| `dialogue`, `turn`, `speaker`, `text` | as read; `turn` counts from 0 |
| `gold` | the file's label, or missing |
| `plain`, `coffee` | the predicted label without and with commonsense |
| `plain.anger`, `coffee.anger`, ... | probabilities, one column a system and label |
| `words`, `starts` | lists with an entry a token: the token as typed, and its offset in `text` |
| `languages`, `standards`, `glosses` | likewise: hi, en, name or other; its one Roman spelling; its English or "" |
| `topics` | list of the English topics sent to the knowledge model |
| `xWant`, `oReact`, ... | for each relation that the model uses, the list of inferences, best first |
| `xWant.generic`, ... | for each of those inferences, whether it is as likely for any utterance |
| `lambda_k`, `lambda_v`, `gate` | the share of commonsense in keys and values, and the mean of the fusion gate |
| `attention` | list of attention weights on this turn, the one before, and so on back |
| `cut` | whether the utterance was too long to be read whole |
| `user.age`, ... | the file's further columns, as text |
"""

from typing import TYPE_CHECKING

from coffee.knowledge.relations import RELATIONS

if TYPE_CHECKING:
    import pandas as pd

SYSTEMS = ("plain", "coffee")
USER_PREFIX = "user."


def labels_of(table: "pd.DataFrame") -> list[str]:
    """The labels that the model knows, in its order. Gold labels may go beyond them."""
    return [column.removeprefix("plain.") for column in table.columns if column.startswith("plain.")]


def probabilities(table: "pd.DataFrame", system: str) -> "pd.DataFrame":
    """One column a label."""
    labels = labels_of(table)
    return table[[f"{system}.{label}" for label in labels]].set_axis(labels, axis="columns")


def relations_of(table: "pd.DataFrame") -> list[str]:
    return [relation for relation in RELATIONS if relation in table]
