"""The best opening of every rack of a small Rummikub box, by trying every set on every rack."""

from math import comb

import numpy as np

from tests.naive.rummikub import COLOURS, every_set


def best_openings(copies, highest):
    """An array with an axis for the jokers held, and one for the copies held of each tile up to ``highest``."""
    names = ["J", *(f"{colour}{number}" for colour in COLOURS for number in range(1, highest + 1))]
    best = np.zeros([3] + [copies + 1] * (len(names) - 1), np.uint8)
    for tiles, worth in every_set(2, False).items():
        if set(tiles) <= set(names):
            with_set = tuple(slice(tiles.count(name), None) for name in names)
            without = tuple(slice(size - tiles.count(name)) for name, size in zip(names, best.shape, strict=True))
            for _ in range(copies):
                best[with_set] = np.maximum(best[with_set], best[without] + worth)
    return best


def count_below(best, points):
    """The racks worth less than ``points``, by their jokers and then by the number of their other tiles."""
    copies = best.shape[1] - 1
    sizes, ways = np.zeros(1, int), np.ones(1)
    for _ in range(best.ndim - 1):
        sizes = np.add.outer(sizes, range(copies + 1)).ravel()
        ways = np.outer(ways, [comb(copies, held) for held in range(copies + 1)]).ravel()
    return [np.bincount(sizes, ways * (each.ravel() < points)).tolist() for each in best]
