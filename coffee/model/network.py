"""Everything above the backbone: the dialogue context, and the heads that share it."""

import copy
from typing import NamedTuple

from torch import Tensor, nn

from coffee.model.config import ModelConfig
from coffee.model.context import DialogueContext, Layout
from coffee.model.fusion import Fused, Fusion
from coffee.table import SYSTEMS


class Answer(NamedTuple):
    logits: Tensor
    fused: Fused


class Head(nn.Module):
    """Fusion, gate and classifier. A turn whose commonsense vector is all zeros has no inferences."""

    def __init__(self, commonsense_width: int, config: ModelConfig) -> None:
        super().__init__()
        d = config.width
        norm = nn.LayerNorm(d)
        self.commonsense = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(commonsense_width, d), norm)
        # Commonsense starts faint. As loud noise it teaches λ to shut before there is anything to hear.
        nn.init.constant_(norm.weight, 0.3)
        self.fusion = Fusion(d, config.window)
        self.classify = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(d, len(config.labels)))

    def forward(self, D_c: Tensor, commonsense: Tensor, position: Tensor) -> Answer:
        fused = self.fusion(D_c, self.commonsense(commonsense), commonsense.any(-1), position)
        return Answer(self.classify(fused.vectors), fused)


class Network(nn.Module):
    def __init__(self, config: ModelConfig, turn_width: int, sentence_width: int) -> None:
        super().__init__()
        self.context = DialogueContext(turn_width, sentence_width, config.width, config.dropout)
        head = Head(sentence_width * len(config.relations), config)
        # Heads start alike, so that what differs between them comes from their inputs.
        self.heads = nn.ModuleDict({name: copy.deepcopy(head) for name in config.heads})

    def forward(
        self, turns: Tensor, topics: Tensor, commonsense: dict[str, Tensor], layout: Layout
    ) -> dict[str, Answer]:
        device = self.context.norm.weight.device
        D_c = self.context(turns.to(device), topics.to(device), layout)
        # Only the two main heads shape the backbone. Controls learn from it as it is.
        return {
            name: head(
                D_c if name in SYSTEMS else D_c.detach(), commonsense[name].to(device), layout.position.to(device)
            )
            for name, head in self.heads.items()
        }
