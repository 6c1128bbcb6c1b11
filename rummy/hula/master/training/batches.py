"""One table's worth of labelled moves, as the arrays that a fit takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rummy.game.networks import Network
from rummy.game.player import Player
from rummy.hula.bots.strategies import Steady
from rummy.hula.bots.table import Table
from rummy.hula.engine.state import STATE
from rummy.hula.master.inputs import UNITS
from rummy.hula.master.networks import SPREAD
from rummy.hula.master.strategy import Master
from rummy.hula.master.training.labelling import LABELLING, label
from rummy.kernel.vectors import FRACTION_BITS
from rummy.rules.definitions import HulaRules

_DOUBT, _EXPLORATION = 0.2, 0.1
_OUTLIER = 12 * SPREAD  # under huge multipliers, one rare payoff would undo many steps


class TrainingBatch(NamedTuple):
    """``inputs`` and ``payoffs`` have a row for each move. Each choice is so many rows as ``sizes`` says."""

    inputs: sparse.csr_array
    payoffs: np.ndarray
    sizes: np.ndarray


def play_batch(
    rules: HulaRules, network: Network, others: Sequence[Player], samples: int, rows: int, seed: int
) -> TrainingBatch:
    """Play at a table with these others, and return the labelled choices of all who use the network."""
    seated = [Player(Master(), network), *others]
    table = Table(rules, seated, seed)
    table.link()
    states, jobs = np.zeros(3, STATE), np.zeros(1, LABELLING)
    states[:] = table.states
    states[2]["in_step"] = True
    states[0]["bots"]["pauses"][: len(seated)] = [-1 if each.network == network else 0 for each in seated]
    jobs["samples"], jobs["doubt"], jobs["explore"] = samples, _DOUBT * 2**FRACTION_BITS, _EXPLORATION * 256
    jobs["chance"]["key"] = seed
    picks, ends = np.empty((rows * 100 + 2000, 2), np.int16), np.zeros(rows + 1, np.int32)
    payoffs, sizes = np.empty(rows, np.float32), np.empty(rows, np.int32)
    label(states, table.buffers[network], jobs, picks, ends[1:], payoffs, sizes)

    done = jobs[0]
    numbers, amounts = picks[: done["picks"]].T
    inputs = sparse.csr_array(
        (amounts * UNITS[numbers], numbers.astype(np.int32), ends[: done["rows"] + 1]), (done["rows"], len(UNITS))
    )
    steady = Table(rules, [Player(Steady()) if each.network else each for each in seated], seed)
    usual = steady.play(np.arange(-1000, 0), np.zeros(1000, np.int64))["payoff"]
    scaled = payoffs[: done["rows"]] * np.float32(SPREAD / (usual.std() or 1))
    return TrainingBatch(inputs, scaled.clip(-_OUTLIER, _OUTLIER), sizes[: done["choices"]])


def joined(batches: Sequence[TrainingBatch], rng: np.random.Generator) -> TrainingBatch:
    """Join the batches, shuffling the choices but keeping the moves of each together."""
    inputs, payoffs, sizes = zip(*batches, strict=True)
    counts = np.concatenate(sizes)
    order = rng.permutation(len(counts))
    starts, new_starts = (np.cumsum(each) - each for each in (counts, counts[order]))
    rows = np.repeat(starts[order] - new_starts, counts[order]) + np.arange(counts.sum())
    return TrainingBatch(sparse.vstack(inputs, format="csr")[rows], np.concatenate(payoffs)[rows], counts[order])
