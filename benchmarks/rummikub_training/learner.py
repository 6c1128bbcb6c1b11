"""Proximal policy optimisation (Schulman et al., arXiv:1707.06347), with a critic that sees the hidden racks."""

from collections.abc import Sequence
from copy import deepcopy

import numba
import numpy as np
import torch
from torch import nn

from benchmarks.rummikub_training.rollouts import HIDDEN, Rollouts
from rummy.game.networks import Network
from rummy.kernel.vectors import FRACTION_BITS
from rummy.rummikub.engine.state import INPUTS, LAYERS, MOST_CANDIDATES, WIDTHS

_ONE = 2**FRACTION_BITS
_LAMBDA, _CLIP, _STEP, _EPOCHS = 0.85, 0.2, 1024, 3
_OPENED, _DRAWS = 22, 62  # the inputs that say that the seat has opened, and that a candidate draws a tile


def _perceptron(inputs: int, first: int, second: int) -> nn.Sequential:
    top = 15.9  # where the fixed-point layers clip
    return nn.Sequential(
        nn.Linear(inputs, first),
        nn.Hardtanh(0, top),
        nn.Linear(first, second),
        nn.Hardtanh(0, top),
        nn.Linear(second, 1),
    )


@numba.njit
def _returns(episodes: np.ndarray, values: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
    """Return each decision's lambda-return."""
    ahead, returns = payoffs.copy(), np.empty_like(values)
    for index in range(len(values) - 1, -1, -1):
        returns[index] = ahead[episodes[index]]
        ahead[episodes[index]] = _LAMBDA * returns[index] + (1 - _LAMBDA) * values[index]
    return returns


class Learner:
    """A policy and its critic. What is shipped is the running mean of the policy's weights, which is steadier."""

    def __init__(self, seed: int, start: Network | None = None) -> None:
        torch.manual_seed(seed)
        self.policy, self.critic = _perceptron(INPUTS, *WIDTHS), _perceptron(INPUTS + HIDDEN, 128, 64)
        # Once opened, it starts out drawing in most turns. Waiting pays only after many turns, so chance would miss it.
        with torch.no_grad():
            for layer, sources, bias in (0, [_OPENED, _DRAWS], -1.4), (2, [0], 0), (4, [0], 0):
                weights, biases = self.policy[layer].parameters()
                weights[0], biases[0] = 0, bias
                weights[0, sources] = 1.4
        if start:
            self._load(start)
        self.mean = deepcopy(self.policy)
        self._optimiser = torch.optim.Adam([*self.policy.parameters(), *self.critic.parameters()], fused=True)

    def _load(self, network: Network) -> None:
        first, bias_1, second, bias_2, last = (layer / _ONE for layer in network.layers.values())
        first, second = (pairs.transpose(1, 0, 2).reshape(pairs.shape[1], -1) for pairs in (first, second))
        for weights, known in zip(
            self.policy.parameters(), (first, bias_1 / _ONE, second, bias_2 / _ONE, last), strict=False
        ):
            weights.data.copy_(torch.from_numpy(known))

    def network(self, averaged: bool = False) -> Network:
        first, bias_1, second, bias_2, last, _ = (
            each.detach().numpy() for each in (self.mean if averaged else self.policy).parameters()
        )
        paired = [matrix.T.reshape(-1, 2, len(matrix)).transpose(0, 2, 1) for matrix in (first, second)]
        layers = zip(LAYERS.items(), (paired[0], bias_1 * _ONE, paired[1], bias_2 * _ONE, last[0]), strict=True)
        return Network(
            "rummikub", {name: np.rint(each * _ONE).astype(kind.base, order="C") for (name, kind), each in layers}
        )

    def learn(self, played: Sequence[Rollouts], rate: float, entropy: float) -> None:
        """Take a few passes over the games. Their payoffs should be of about unit size."""
        offsets = np.cumsum([0, *(len(each.payoffs) for each in played)])
        episodes = np.concatenate(
            [each.decisions["episode"] + offset for each, offset in zip(played, offsets, strict=False)]
        )
        decisions = np.concatenate([each.decisions for each in played])
        lengths, taken, chance, hidden = (
            torch.from_numpy(decisions[key].copy()) for key in ("length", "taken", "chance", "hidden")
        )
        inputs = torch.from_numpy(np.concatenate([each.inputs for each in played])) / _ONE
        starts, places = lengths.cumsum(0) - lengths, torch.arange(MOST_CANDIDATES)
        positions = torch.cat([inputs[starts + 1], hidden], 1)  # candidate 1 is the largest move
        with torch.no_grad():
            values = self.critic(positions)[:, 0]
        payoffs = np.concatenate([each.payoffs for each in played]).astype(np.float32)
        returns = torch.from_numpy(_returns(episodes, values.numpy(), payoffs))
        advantages = (returns - values) / (returns - values).std()

        self._optimiser.param_groups[0]["lr"] = rate
        order = torch.cat([torch.randperm(len(lengths)) for _ in range(_EPOCHS)])
        for step in order.tensor_split(max(len(order) // _STEP, 1)):
            real = places < lengths[step, None]
            logits = torch.full(real.shape, -1e4).masked_scatter(
                real, self.policy(inputs[(starts[step, None] + places)[real]])
            )
            logs = logits.log_softmax(1)
            ratio = logs.gather(1, taken[step, None])[:, 0].exp() / chance[step]
            gain = torch.minimum(ratio * advantages[step], ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantages[step])
            error = (self.critic(positions[step])[:, 0] - returns[step]).square()
            self._optimiser.zero_grad()
            (error - gain + entropy * (logs.exp() * logs).sum(1)).mean().backward()
            self._optimiser.step()
        with torch.no_grad():
            for mean, weights in zip(self.mean.parameters(), self.policy.parameters(), strict=True):
                mean.add_((weights - mean) / 20)
