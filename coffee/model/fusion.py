"""Commonsense fusion (section 5.3) and the fusion gate (section 5.4) of Kumar et al. (2023).

The n turns of any number of dialogues lie in one row; `position` says how far into its dialogue each is.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Fused(NamedTuple):
    vectors: Tensor  # [n, d]
    lambda_k: Tensor  # [n]
    lambda_v: Tensor  # [n]
    gate: Tensor  # [n, d]
    attention: Tensor  # [n, window]: on the turn itself, the one before, and so on back


def _earlier(rows: Tensor, back: int) -> Tensor:
    """Row i holds what row i - back held."""
    return F.pad(rows, (0, 0, back, 0))[: len(rows)]


def _attend(Q: Tensor, K: Tensor, V: Tensor, position: Tensor, window: int) -> tuple[Tensor, Tensor]:
    """Attention reaches `window` turns back and never forward, so its cost is linear in a dialogue's length."""
    scores = torch.stack([(Q * _earlier(K, back)).sum(-1) for back in range(window)], -1) / Q.shape[-1] ** 0.5
    before_start = torch.arange(window, device=position.device) > position[:, None]
    attention = scores.masked_fill(before_start, -torch.inf).softmax(-1)
    values = (attention[:, back, None] * _earlier(V, back) for back in range(window))
    return sum(values, torch.zeros_like(V)), attention


class Fusion(nn.Module):
    def __init__(self, d: int, window: int) -> None:
        super().__init__()
        self.window = window
        self.W_Q, self.W_K, self.W_V, self.U_k, self.U_v = (nn.Linear(d, d, bias=False) for _ in range(5))
        self.W_k1, self.W_k2, self.W_v1, self.W_v2 = (nn.Linear(d, 1, bias=False) for _ in range(4))
        self.W = nn.Linear(2 * d, d)
        for layer in self.W_k1, self.W_k2, self.W_v1, self.W_v2:
            nn.init.zeros_(layer.weight)  # λ starts at one half.

    def forward(self, D_c: Tensor, D_cs: Tensor, known: Tensor, position: Tensor) -> Fused:
        """`known` [n] is false for a turn with no inferences: its λ is zero, so its key and value stay as they were."""
        Q, K, V = self.W_Q(D_c), self.W_K(D_c), self.W_V(D_c)  # Equation 3
        C_k, C_v = self.U_k(D_cs), self.U_v(D_cs)
        lambda_k = torch.sigmoid(self.W_k1(K) + self.W_k2(C_k)) * known[:, None]  # Equation 25
        lambda_v = torch.sigmoid(self.W_v1(V) + self.W_v2(C_v)) * known[:, None]
        K_hat = (1 - lambda_k) * K + lambda_k * C_k  # Equation 14
        V_hat = (1 - lambda_v) * V + lambda_v * C_v

        attended, attention = _attend(Q, K_hat, V_hat, position, self.window)  # Equation 26
        gate = torch.sigmoid(self.W(torch.cat([D_c, attended], -1)))
        return Fused(D_c + gate * attended, lambda_k[:, 0], lambda_v[:, 0], gate, attention)


class DotProductAttention(nn.Module):
    """Table 4's simpler fusion: the dialogue asks and the commonsense answers, with no λ and no gate."""

    def __init__(self, d: int, window: int) -> None:
        super().__init__()
        self.window = window
        self.W_Q, self.W_K, self.W_V = (nn.Linear(d, d, bias=False) for _ in range(3))

    def forward(self, D_c: Tensor, D_cs: Tensor, position: Tensor) -> Tensor:
        return D_c + _attend(self.W_Q(D_c), self.W_K(D_cs), self.W_V(D_cs), position, self.window)[0]
