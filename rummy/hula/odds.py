"""Exact counts of the hands that hold an opening meld.

A hand is thirteen columns, one for each rank, each a choice of suits. A set lies within one column and a run within
three neighbours, so the hands with no meld can be counted by walking round the ranks, remembering only the first
two columns and the last two.
"""

from functools import cache
from math import comb
from typing import Any

import numpy as np

from rummy.hula.engine.melds import completing_runs, in_runs, in_sets, lone_sevens, run_middles
from rummy.hula.engine.state import JOKERS, SEVENS
from rummy.kernel.bits import EVERY_LANE, ranks_twice
from rummy.rules.definitions import HulaRules, codes

KINDS = ("run", "set", "lone_seven")
_COLUMNS: Any = np.array([sum((suits >> suit & 1) << 16 * suit for suit in range(4)) for suits in range(16)])
_SIZES = [suits.bit_count() for suits in range(16)]
_ACES = [0, 1, 3, 7, 15]  # with no card given the suits are alike, so one choice of aces stands for all of its size


def _column_melds(rules: HulaRules, rank: int, jokers: int, kinds: frozenset[str]) -> np.ndarray:
    cards = _COLUMNS << rank
    found = np.zeros_like(cards)
    if "set" in kinds:
        found |= in_sets(cards) | (0, cards & ranks_twice(cards) * EVERY_LANE, cards)[jokers] & ~SEVENS
    if "lone_seven" in kinds:
        found |= lone_sevens(rules, cards)
    if "run" in kinds and jokers == 2:
        found |= cards
    return found != 0


def _window_melds(rules: HulaRules, centre: int, jokers: int) -> np.ndarray:
    """Return whether each choice of the three columns around this rank holds a run."""
    before, middle, after = (_COLUMNS << (centre + step) % 13 for step in (-1, 0, 1))
    cards: Any = before[:, None, None] | middle[None, :, None] | after[None, None, :]
    middles = run_middles(codes(HulaRules, "ace", rules.ace)[0]) & EVERY_LANE << centre
    return np.asarray(completing_runs(cards, middles) & ~SEVENS if jokers else in_runs(cards, middles)) != 0


@cache
def _meldless(ace: str, lone_seven: bool, jokers: int, kinds: frozenset[str], kept: int) -> list[int]:
    """Count the hands with no meld that include the ``kept`` cards, by their number of natural cards.

    The counts stay below 2**53, so floats are exact.
    """
    rules = HulaRules(ace=ace, lone_seven=lone_seven)
    has_kept = [kept & EVERY_LANE << rank & ~(_COLUMNS << rank) == 0 for rank in range(13)]
    columns = [~_column_melds(rules, rank, jokers, kinds) & has_kept[rank] for rank in range(13)]
    choices = np.flatnonzero(columns[0]).tolist() if kept else _ACES
    if not choices:
        return [0] * 53
    windows = [~(_window_melds(rules, rank, jokers) & ("run" in kinds)) * 1.0 for rank in range(13)]
    ways = np.zeros((16, 16, len(choices), 16, 53))  # last column, the one before, choice of aces, 2 column, cards
    for choice, aces in enumerate(choices):
        for twos in np.flatnonzero(columns[1]):
            alike = 1 if kept else comb(4, _SIZES[aces])
            ways[twos, aces, choice, twos, _SIZES[aces] + _SIZES[twos]] = alike * columns[0][aces]
    for rank in range(2, 13):
        stepped = (windows[rank - 1].transpose(1, 2, 0) @ ways.reshape(16, 16, -1)).reshape(ways.shape)
        ways = np.zeros_like(ways)
        for suits in np.flatnonzero(columns[rank]):
            ways[suits, ..., _SIZES[suits] :] = stepped[:, suits, ..., : 53 - _SIZES[suits]]
    wrapping = np.einsum("qka,kat->kqat", windows[12][:, :, choices], windows[0][:, choices])
    return [int(total) for total in wrapping.reshape(-1) @ ways.reshape(-1, 53)]


def count_openings(rules: HulaRules, cards: int, kinds: tuple[str, ...] = KINDS, hand: int = 0) -> tuple[int, int]:
    """Return how many hands of this size that include ``hand`` hold such a meld, and how many there are in all."""
    total, without = comb(52 + rules.jokers - hand.bit_count(), cards - hand.bit_count()), 0
    held = (hand & JOKERS).bit_count()
    for jokers in range(held, min(rules.jokers, cards) + 1):
        if cards - jokers <= 52:
            meldless = _meldless(rules.ace, rules.lone_seven, jokers, frozenset(kinds), hand & ~JOKERS)
            without += comb(rules.jokers - held, jokers - held) * meldless[cards - jokers]
    return total - without, total
