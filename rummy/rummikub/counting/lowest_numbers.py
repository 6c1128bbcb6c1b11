"""The end of the count: the 2s and 1s, which would have by far the most states if they were read like the others.

Instead, each entry gets a bit mask of the ways to hold 2s and 1s that leave it stuck, and a state is stuck where all
its entries are. The arrays here have axes for the jokers, and then for the 2s and the 1s of each colour in turn.
"""

from functools import cache, lru_cache, reduce
from math import ceil, comb
from operator import and_

import numpy as np

from rummy.rummikub.counting.states import MOST_JOKERS, Colour, Entry, entries_of, group_choices, holdings, unpack


def _points_of_groups(copies: int) -> np.ndarray:
    """Return the most that groups of 2s and of 1s are worth."""
    tiles = np.zeros((MOST_JOKERS + 1, *[copies + 1] * 4), np.int8)
    for holding in holdings(copies):
        for held in range(MOST_JOKERS + 1):
            tiles[held][holding] = max(sum(laid) + jokers for laid, jokers in group_choices(holding) if jokers <= held)
    twos = tiles[:, :, None, :, None, :, None, :, None]
    ones = tiles[:, None, :, None, :, None, :, None, :]
    return np.array([(2 * twos[: jokers + 1] + ones[jokers::-1]).max(axis=0) for jokers in range(MOST_JOKERS + 1)])


@cache
def _run_choices(colour: Colour, copies: int) -> tuple[np.ndarray, np.ndarray]:
    """Return what is left of each (jokers, 2s, 1s) and the points laid, for each way to lay one colour's runs."""
    shape = (MOST_JOKERS + 1, copies + 1, copies + 1)
    held = np.indices(shape).reshape(3, -1)
    jokers, held_twos, held_ones = held
    left = []
    points = []
    for from_four, from_three, extended in np.ndindex(3, 3, colour.runs + 1):
        for down_to_one in range(from_four + extended + 1):
            threes = from_four + from_three
            twos = threes + extended
            ones = from_three + down_to_one
            lacking = max(from_four - colour.far, 0) + max(threes - colour.near, 0)
            lacking += np.maximum(twos - held_twos, 0) + np.maximum(ones - held_ones, 0)
            if (is_possible := lacking <= jokers).any():
                rest = np.maximum([jokers - lacking, held_twos - twos, held_ones - ones], 0)
                left.append(np.ravel_multi_index(np.where(is_possible, rest, held), shape))
                points.append(np.where(is_possible, 4 * from_four + 3 * threes + 2 * twos + ones, 0))
    return np.array(left), np.array(points, np.int8)


@lru_cache(maxsize=64)
def _most_points(colours: tuple[Colour, ...], copies: int) -> np.ndarray:
    """Return the most that groups, and runs in these first colours, are worth.

    Each colour's axes move to the end, so that the next colour's come first, and all are back in place after four.
    """
    if not colours:
        return _points_of_groups(copies)
    left, points = _run_choices(colours[-1], copies)
    without = _most_points(colours[:-1], copies).reshape(left.shape[1], -1)
    most = (without[left] + points[:, :, None]).max(axis=0)
    return most.reshape(MOST_JOKERS + 1, (copies + 1) ** 2, -1).swapaxes(1, 2).copy()


def _stuck_mask(entry: Entry, copies: int) -> int:
    is_stuck = _most_points(entry.colours, copies)[entry.jokers] < entry.points_needed
    return int.from_bytes(np.packbits(is_stuck).tobytes())


def count_twos_and_ones(states: list[bytes], copies: int) -> np.ndarray:
    """Return for each state, after the 3s are read, how many picks of 2s and 1s leave it stuck, by their size."""
    held = np.indices([copies + 1] * 8).reshape(8, -1)
    sizes = held.sum(axis=0)
    picks = np.array([comb(copies, each) for each in range(copies + 1)])[held].prod(axis=0)

    @cache
    def count(mask: int) -> np.ndarray:
        packed = np.frombuffer(mask.to_bytes(ceil(len(picks) / 8)), np.uint8)
        return np.bincount(sizes, picks * np.unpackbits(packed, count=len(picks))).astype(np.int64)

    # In sorted order, neighbours share the work for their first colours.
    entries = sorted((unpack(entry), entry) for entry in set(entries_of(b"".join(states))))
    masks = {entry: _stuck_mask(unpacked, copies) for unpacked, entry in entries}
    return np.array([count(reduce(and_, (masks[entry] for entry in entries_of(state)))) for state in states])
