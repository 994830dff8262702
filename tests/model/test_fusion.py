"""The fusion against the paper's equations, written out in NumPy with whole matrices."""

import numpy as np
import pytest
import torch
from scipy.special import expit, softmax

from coffee.model.context import DialogueContext, Layout
from coffee.model.fusion import Fusion

D = 6


def random_fusion(window):
    torch.manual_seed(0)
    fusion = Fusion(D, window).double()
    for weight in fusion.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return fusion


def paper(fusion, D_c, D_cs, known):
    w = {name: layer.weight.detach().numpy().T for name, layer in fusion.named_children()}
    Q, K, V = D_c @ w["W_Q"], D_c @ w["W_K"], D_c @ w["W_V"]
    lambda_k = expit(K @ w["W_k1"] + D_cs @ w["U_k"] @ w["W_k2"]) * known[:, None]
    lambda_v = expit(V @ w["W_v1"] + D_cs @ w["U_v"] @ w["W_v2"]) * known[:, None]
    K_hat = (1 - lambda_k) * K + lambda_k * (D_cs @ w["U_k"])
    V_hat = (1 - lambda_v) * V + lambda_v * (D_cs @ w["U_v"])
    back = np.subtract.outer(np.arange(len(D_c)), np.arange(len(D_c)))
    attention = softmax(np.where((back >= 0) & (back < fusion.window), Q @ K_hat.T / np.sqrt(D), -np.inf), axis=1)
    attended = attention @ V_hat
    gate = expit(np.hstack([D_c, attended]) @ w["W"] + fusion.W.bias.detach().numpy())
    return D_c + gate * attended, lambda_k[:, 0], lambda_v[:, 0], gate, attention


@pytest.mark.parametrize(("lengths", "window"), [([1], 4), ([5], 8), ([9], 3), ([3, 1, 6], 4)])
def test_matches_the_equations_dialogue_by_dialogue(lengths, window):
    random = np.random.default_rng(1)
    fusion, n = random_fusion(window), sum(lengths)
    D_c, D_cs, known = random.normal(size=(n, D)), random.normal(size=(n, D)), np.arange(n) % 3 != 1
    position = Layout.of([["a"] * length for length in lengths]).position
    with torch.no_grad():
        found = fusion(torch.tensor(D_c), torch.tensor(D_cs), torch.tensor(known), position)

    for rows in np.split(np.arange(n), np.cumsum(lengths)[:-1]):
        *expected, attention = paper(fusion, D_c[rows], D_cs[rows], known[rows])
        for ours, theirs in zip(found[:4], expected, strict=True):
            np.testing.assert_allclose(ours[rows], theirs, atol=1e-10)
        for turn, row in enumerate(rows):
            backwards = attention[turn, : turn + 1][::-1][:window]
            np.testing.assert_allclose(
                found.attention[row], np.pad(backwards, (0, window - len(backwards))), atol=1e-10
            )


def test_context_follows_the_dialogue_and_each_speaker():
    torch.manual_seed(0)
    context = DialogueContext(5, 3, D, dropout=0).eval()
    turns, topics = torch.randn(5, 5), torch.randn(5, 3)
    found = context(turns, topics, Layout.of([["Anu", "Dev", " anu"], ["Anu", "Dev"]]))

    alone = context.turn(turns) + context.topics(4 * topics)
    for row, so_far, own in [(2, [0, 1, 2], [0, 2]), (3, [3], [3]), (4, [3, 4], [4])]:
        history = torch.cat([context.dialogue(alone[so_far])[0][-1], context.speaker(alone[own])[0][-1]])
        torch.testing.assert_close(found[row], context.norm(alone[row] + context.history(history)))
