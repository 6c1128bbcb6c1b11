"""Train the network that Rummikub's ``master`` ships with, from nothing, and write it to data/master.

pip install torch
python -m benchmarks.rummikub_training

Fitting is in floating point, so another processor or release of PyTorch gives other weights of the same strength.
"""

import random
from collections.abc import Iterator

import torch
from tqdm import tqdm

from benchmarks.rummikub_training.league import League, as_player
from benchmarks.rummikub_training.learner import Learner
from benchmarks.shipping import ship

# Each era's rounds, learning rate and reward for trying other moves. A challenger joins the league between eras.
ERAS = [
    (120, 1e-3, 0.02),
    (120, 8e-4, 0.02),
    (120, 6e-4, 0.015),
    (120, 4e-4, 0.01),
    (120, 3e-4, 0.007),
    (100, 1.5e-4, 0.004),
]
_CHALLENGER_ROUNDS, _SNAPSHOT_EVERY = 25, 60


def train(seed: int = 0) -> Iterator[Learner]:
    """Yield the learner after each era."""
    learner, league = Learner(seed), League(random.Random(seed))
    for era, (rounds, rate, entropy) in enumerate(ERAS):
        if era:
            league.rivals.append(league.challenger(learner, league.rivals[-1], _CHALLENGER_ROUNDS))
        for done in tqdm(range(1, rounds + 1), f"era {era + 1} of {len(ERAS)}", mininterval=30):
            league.train(learner, league.seating, rate, entropy)
            if done % _SNAPSHOT_EVERY == 0:
                league.rivals.append(as_player(learner.network(averaged=True)))
        yield learner


if __name__ == "__main__":
    torch.set_num_threads(1)
    *_, last = train()
    ship(last.network(averaged=True))
