"""Fit the network with scikit-learn, and convert its weights to fixed point and back."""

from itertools import pairwise

import numpy as np
from sklearn import config_context
from sklearn.neural_network import MLPRegressor

from rummy.game.networks import Network
from rummy.hula.master.buffers import LAYERS, WIDTHS
from rummy.hula.master.inputs import UNITS
from rummy.hula.master.networks import corner
from rummy.hula.master.training.batches import TrainingBatch
from rummy.kernel.vectors import FRACTION_BITS

_ONE = 2**FRACTION_BITS


def _quantised(family: str, weights: list[np.ndarray]) -> Network:
    """Convert scikit-learn's four matrices and then its biases to a network. The last bias changes no choice."""
    first, second, third, last, *biases = weights
    layers = {"rows": first * UNITS[:, None], "biases_1": biases[0], "weights_4": last[:, 0]}
    for number, matrix in (2, second), (3, third):
        layers[f"weights_{number}"] = matrix.reshape(-1, 2, matrix.shape[1]).transpose(0, 2, 1)
        layers[f"biases_{number}"] = biases[number - 1] * _ONE
    return Network(
        family, {name: np.rint(layers[name] * _ONE).astype(kind.base, order="C") for name, kind in LAYERS.items()}
    )


def _dequantised(network: Network) -> list[np.ndarray]:
    layers = {name: numbers / _ONE for name, numbers in network.layers.items()}
    inner = [layers[f"weights_{n}"].transpose(0, 2, 1).reshape(-1, len(layers[f"biases_{n}"])) for n in (2, 3)]
    biases = [layers["biases_1"], layers["biases_2"] / _ONE, layers["biases_3"] / _ONE, np.zeros(1)]
    return [layers["rows"] / UNITS[: len(layers["rows"]), None], *inner, layers["weights_4"][:, None], *biases]


class Fit:
    """A network in training. What plays is the running mean of its weights, which is steadier than the last of them."""

    def __init__(self, family: str, start: Network | None, rate: float, seed: int) -> None:
        self.family = family
        self._model = MLPRegressor(
            hidden_layer_sizes=WIDTHS, learning_rate_init=rate, alpha=0.05, shuffle=False, random_state=seed % 2**32
        )
        self._model.partial_fit(np.zeros((200, len(UNITS)), np.float32), np.zeros(200, np.float32))  # makes the arrays
        for weights, known in zip(self._weights, _dequantised(start) if start else [], strict=False):
            # Inputs and units that the start lacks begin with no effect. New units keep their random inputs.
            weights[len(known) :] = 0
            weights[corner(known)] = known
        self._mean = [each.copy() for each in self._weights]

    @property
    def _weights(self) -> list[np.ndarray]:
        return [*self._model.coefs_, *self._model.intercepts_]

    @property
    def network(self) -> Network:
        return _quantised(self.family, self._mean)

    def learn(self, data: TrainingBatch, batch: int, memory: float) -> None:
        """Take a step for each ``batch`` choices of the data. The running mean spans ``memory`` calls."""
        starts = np.r_[0, np.cumsum(data.sizes)]
        parts = np.linspace(0, len(data.sizes), max(len(data.sizes) // batch, 1) + 1).astype(int)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for first, end in pairwise(parts):
                rows = slice(starts[first], starts[end])
                self._step(TrainingBatch(data.inputs[rows], data.payoffs[rows], data.sizes[first:end]))
                for mean, weights in zip(self._mean, self._weights, strict=True):
                    mean += (weights - mean) / max(memory * (len(parts) - 1), 1)

    def _step(self, part: TrainingBatch) -> None:
        """Only differences within a choice count, so its payoffs are shifted to the level that the network gives it.

        That level must be fresh for every step: a stale one makes the network waste its capacity on fitting the levels.
        """
        errors = part.payoffs - self._model.predict(part.inputs)
        levels = np.add.reduceat(errors, np.cumsum(part.sizes) - part.sizes) / part.sizes
        targets = part.payoffs - levels.repeat(part.sizes).astype(np.float32)
        self._model.set_params(batch_size=len(targets)).partial_fit(part.inputs, targets)
