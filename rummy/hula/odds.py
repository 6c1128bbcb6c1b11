"""Exact counts of the hands that hold an opening meld.

A hand is thirteen columns, one for each rank, each a choice of suits. A set lies within one column and a run within
three neighbours, so the hands with no meld can be counted by walking round the ranks, remembering only the first
two columns and the last two.
"""

from functools import cache
from math import comb
from typing import Any

import numpy as np

from rummy.hula.melds import completing_runs, in_runs, in_sets, lone_sevens, run_middles
from rummy.hula.state import SEVENS
from rummy.kernel.bits import EVERY_LANE, ranks_twice
from rummy.rules.definitions import HulaRules, codes

KINDS = ("run", "set", "lone_seven")
_COLUMNS: Any = np.array([sum((suits >> suit & 1) << 16 * suit for suit in range(4)) for suits in range(16)])
_SIZES = [suits.bit_count() for suits in range(16)]
_ACES = [0, 1, 3, 7, 15]  # the suits are alike, so one choice of aces stands for all of its size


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
    """For every choice of the three columns round this rank: whether they hold a run."""
    before, middle, after = (_COLUMNS << (centre + step) % 13 for step in (-1, 0, 1))
    cards: Any = before[:, None, None] | middle[None, :, None] | after[None, None, :]
    middles = run_middles(codes(HulaRules, "ace", rules.ace)[0]) & EVERY_LANE << centre
    return np.asarray(completing_runs(cards, middles) & ~SEVENS if jokers else in_runs(cards, middles)) != 0


@cache
def _meldless(ace: str, lone_seven: bool, jokers: int, kinds: frozenset[str]) -> list[int]:
    """By number of natural cards. No count reaches 2**53, so floating point is exact here."""
    rules = HulaRules(ace=ace, lone_seven=lone_seven)
    columns = [~_column_melds(rules, rank, jokers, kinds) for rank in range(13)]
    windows = [~(_window_melds(rules, rank, jokers) & ("run" in kinds)) * 1.0 for rank in range(13)]
    ways = np.zeros((16, 16, 5, 16, 53))  # last column, the one before, number of aces, 2 column, cards
    for held, aces in enumerate(_ACES):
        for twos in np.flatnonzero(columns[1]):
            ways[twos, aces, held, twos, held + _SIZES[twos]] = comb(4, held) * columns[0][aces]
    for rank in range(2, 13):
        stepped = (windows[rank - 1].transpose(1, 2, 0) @ ways.reshape(16, 16, -1)).reshape(ways.shape)
        ways = np.zeros_like(ways)
        for suits in np.flatnonzero(columns[rank]):
            ways[suits, ..., _SIZES[suits] :] = stepped[:, suits, ..., : 53 - _SIZES[suits]]
    closed = np.einsum("qka,kat->kqat", windows[12][:, :, _ACES], windows[0][:, _ACES]).reshape(-1) @ ways.reshape(
        -1, 53
    )
    return [int(total) for total in closed]


def count_openings(rules: HulaRules, cards: int, kinds: tuple[str, ...] = KINDS) -> tuple[int, int]:
    """(hands of this many cards that hold a meld of one of these kinds, all hands)."""
    total, without = comb(52 + rules.jokers, cards), 0
    for jokers in range(min(rules.jokers, cards) + 1):
        if cards - jokers <= 52:
            without += (
                comb(rules.jokers, jokers)
                * _meldless(rules.ace, rules.lone_seven, jokers, frozenset(kinds))[cards - jokers]
            )
    return total - without, total
