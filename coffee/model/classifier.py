"""The whole trained model apart from the backbone's pretrained weights, and its one way of answering."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from coffee.model.blend import Blend
from coffee.model.config import ModelConfig
from coffee.model.context import Layout
from coffee.model.fusion import Fused
from coffee.model.inputs import Inputs
from coffee.model.network import Network
from coffee.model.ngrams import NgramBranch


class Opinions(NamedTuple):
    network: Tensor
    ngrams: Tensor
    """The network's again, in a model with no n-gram branch."""
    fused: Fused | None


class Classifier(nn.Module):
    """From turn vectors to emotions. The n-gram branches always stay on the CPU."""

    def __init__(self, config: ModelConfig, turn_width: int, sentence_width: int) -> None:
        super().__init__()
        dense_width = sentence_width * (1 + len(config.relations)) + len(config.cast)
        self.network = Network(config, turn_width, sentence_width)
        branched = config.heads if config.ngrams else ()
        self.ngrams = nn.ModuleDict({head: NgramBranch(dense_width, len(config.labels)) for head in branched})
        self.blends: dict[str, Blend] = {}

    @torch.no_grad()
    def opinions(self, turns: Tensor, inputs: Inputs, layout: Layout) -> dict[str, Opinions]:
        opinions = {}
        for head, (logits, fused) in self.network(turns, inputs.aside, inputs.commonsense, layout).items():
            network = logits.cpu()
            ngrams = self.ngrams[head](inputs.counts, inputs.dense(head)) if self.ngrams else network
            opinions[head] = Opinions(network, ngrams, fused)
        return opinions

    def probabilities(self, opinions: dict[str, Opinions]) -> dict[str, Tensor]:
        return {head: self.blends[head](opinion.network, opinion.ngrams) for head, opinion in opinions.items()}
