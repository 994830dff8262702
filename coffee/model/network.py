"""Everything above the backbone: the dialogue context, and the heads that share it."""

import copy
from typing import NamedTuple

import torch
from torch import Tensor, nn

from coffee.model.compm import SpeakerMemory
from coffee.model.config import ModelConfig
from coffee.model.context import DialogueContext, Direct, Layout
from coffee.model.cosmic import Cosmic
from coffee.model.fusion import DotProductAttention, Fused, Fusion


class Answer(NamedTuple):
    logits: Tensor
    fused: Fused | None = None


def _commonsense_layer(width: int, config: ModelConfig) -> nn.Module:
    norm = nn.LayerNorm(config.width)
    # Commonsense starts faint. As loud noise it teaches λ to shut before there is anything to hear.
    nn.init.constant_(norm.weight, 0.3)
    return nn.Sequential(nn.Dropout(config.dropout), nn.Linear(width, config.width), norm)


def _classifier(width: int, config: ModelConfig) -> nn.Module:
    return nn.Sequential(nn.Dropout(config.dropout), nn.Linear(width, len(config.labels)))


class Head(nn.Module):
    """Fusion, gate and classifier. A turn whose commonsense vector is all zeros has no inferences."""

    def __init__(self, commonsense_width: int, config: ModelConfig) -> None:
        super().__init__()
        self.commonsense = _commonsense_layer(commonsense_width, config)
        self.fusion = Fusion(config.width, config.window)
        self.classify = _classifier(config.width, config)

    def forward(self, D_c: Tensor, commonsense: Tensor, position: Tensor) -> Answer:
        fused = self.fusion(D_c, self.commonsense(commonsense), commonsense.any(-1), position)
        return Answer(self.classify(fused.vectors), fused)

    def unaided(self, D_c: Tensor, position: Tensor) -> Tensor:
        """The fused vectors when no turn has inferences."""
        return self.fusion(D_c, torch.zeros_like(D_c), torch.zeros_like(position), position).vectors


class ConcatenationHead(Head):
    """Table 4's simpler fusions keep the plain head's layers, so that only the way commonsense enters differs."""

    def __init__(self, commonsense_width: int, config: ModelConfig) -> None:
        super().__init__(commonsense_width, config)
        self.classify = _classifier(2 * config.width, config)

    def forward(self, D_c: Tensor, commonsense: Tensor, position: Tensor) -> Answer:
        return Answer(self.classify(torch.cat([self.unaided(D_c, position), self.commonsense(commonsense)], -1)))


class AttentionHead(Head):
    def __init__(self, commonsense_width: int, config: ModelConfig) -> None:
        super().__init__(commonsense_width, config)
        self.attention = DotProductAttention(config.width, config.window)

    def forward(self, D_c: Tensor, commonsense: Tensor, position: Tensor) -> Answer:
        return Answer(
            self.classify(self.attention(self.unaided(D_c, position), self.commonsense(commonsense), position))
        )


class LinearHead(nn.Module):
    """The plain head of a published system, which ends in one linear layer."""

    def __init__(self, commonsense_width: int, config: ModelConfig) -> None:
        super().__init__()
        self.classify = _classifier(config.width, config)

    def forward(self, D_c: Tensor, commonsense: Tensor, position: Tensor) -> Answer:
        return Answer(self.classify(D_c))


def _context(config: ModelConfig, turn_width: int, sentence_width: int) -> nn.Module:
    sizes = config.width, config.dropout
    match config.architecture:
        case "recurrent":
            return DialogueContext(turn_width, sentence_width, *sizes)
        case "compm":
            return SpeakerMemory(turn_width, *sizes)
        case "cosmic":
            return Cosmic(turn_width, sentence_width, *sizes)
    return Direct(turn_width, *sizes, hidden=config.architecture == "dialogxl")


class Network(nn.Module):
    def __init__(self, config: ModelConfig, turn_width: int, sentence_width: int) -> None:
        super().__init__()
        self.leading = config.leading
        self.context = _context(config, turn_width, sentence_width)
        width = sentence_width * len(config.relations)
        others: dict[str, type[nn.Module]] = {"concat": ConcatenationHead, "dpa": AttentionHead}
        if config.architecture != "recurrent":
            others["plain"] = LinearHead
        # Heads start alike, so that what differs between them comes from their inputs.
        head = Head(width, config)
        self.heads = nn.ModuleDict(
            {name: others[name](width, config) if name in others else copy.deepcopy(head) for name in config.heads}
        )

    def forward(
        self, turns: Tensor, aside: Tensor, commonsense: dict[str, Tensor], layout: Layout
    ) -> dict[str, Answer]:
        device = next(self.parameters()).device
        D_c, position = self.context(turns.to(device), aside.to(device), layout), layout.position.to(device)
        return {
            name: head(D_c if name in self.leading else D_c.detach(), commonsense[name].to(device), position)
            for name, head in self.heads.items()
        }
