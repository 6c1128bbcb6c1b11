"""What can be measured about one seat's games. Each measure gives an array by deal and seat."""

from collections.abc import Callable
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np

from rummy.game.table import Results
from rummy.play.seats import Lineup, table_class

RUINOUS = (50, 100, 200, 400)


class Hands:
    """The first strategy's results, from a lineup played with it in every seat."""

    def __init__(self, lineup: Lineup, results: Results) -> None:
        self.rules, self._table = lineup.rules, table_class(lineup.rules.game)
        self._columns = dict(zip(self._table.COLUMNS, results.columns, strict=True), score=results.scores)

    def _by_seat(self, name: str) -> np.ndarray:
        return self._columns[name].reshape(-1, self.rules.players, self.rules.players)

    def __getitem__(self, name: str) -> np.ndarray:
        return self._by_seat(name).diagonal(axis1=1, axis2=2)

    def others(self, name: str) -> np.ndarray:
        """The opponents' mean."""
        return (np.einsum("dos->do", self._by_seat(name)) - self[name]) / (self.rules.players - 1)

    def squared_gaps(self) -> np.ndarray:
        """The mean square of the gap between the own score and one opponent's."""
        gaps = (self._by_seat("score") - self["score"][:, :, None]).astype(float)
        return np.einsum("dos,dos->do", gaps, gaps) / (self.rules.players - 1)

    def ended(self, ending: str) -> np.ndarray:
        return self["ending"] == self._table.ENDINGS.index(ending)


@cache
def _penalty_shares(rules: Any) -> np.ndarray:
    """What each penalty adds to the factor, by 7s, jokers and being unregistered.

    Penalties multiply, so each is charged its mean effect over the orders in which they could apply (Shapley's rule).
    """
    from rummy.hula.scoring import penalty
    from rummy.hula.state import RULES
    from rummy.rules.definitions import as_numbers

    record, shares = np.array([as_numbers(rules)], RULES)[0], np.zeros((3, 5, 3, 2))
    for held in np.ndindex(shares.shape[1:]):
        for order in permutations(range(3)):
            applied, before = [0, 0, 0], 1
            for cause in order:
                applied[cause] = held[cause]
                after = penalty(record, applied[0], applied[1], not applied[2])
                shares[cause][held] += (after - before) / 6
                before = after
    return shares


def _penalty(cause: int) -> Callable[[Hands], np.ndarray]:
    def points(hands: Hands) -> np.ndarray:
        held = hands["sevens_left"], hands["jokers_left"], (hands["opened_turn"] == 0).astype(np.intp)
        return hands["hand_sum"] * _penalty_shares(hands.rules)[cause][held]

    return points


def _over(points: int) -> Callable[[Hands], np.ndarray]:
    return lambda hands: hands["score"] >= points


SOURCES = ("hand_sum", "seven_penalty", "joker_penalty", "unregistered_penalty", "by_ending")
MEASURES: dict[str, Callable[[Hands], np.ndarray]] = {
    "score": lambda hands: hands["score"],
    "against_table": lambda hands: hands["score"] - hands.others("score"),
    "others_score": lambda hands: hands.others("score"),
    "won": lambda hands: hands["won"],
    "hula": lambda hands: hands["won"] * hands.ended("hula"),
    "others_laid_off": lambda hands: hands.others("laid_off"),
    "hand_sum": lambda hands: hands["hand_sum"],
    "seven_penalty": _penalty(0),
    "joker_penalty": _penalty(1),
    "unregistered_penalty": _penalty(2),
    # An opponent's hula, a failed stop or a special: whatever makes the score differ from the hand's own.
    "by_ending": lambda hands: hands["score"] - sum(MEASURES[source](hands) for source in SOURCES[:-1]),
    "others_cards": lambda hands: hands.others("cards_left"),
    "gap_squared": lambda hands: hands.squared_gaps(),
    **{f"over_{points}": _over(points) for points in RUINOUS},
}
SHARES = {"won", "hula", *(f"over_{points}" for points in RUINOUS)}

LAST_HULA_TURN = 7
# For each way to split hands: how many groups, and each hand's.
GROUPS: dict[str | None, tuple[int, Callable[[Hands], np.ndarray]]] = {
    None: (1, lambda hands: np.zeros_like(hands["won"])),
    "sevens_dealt": (4, lambda hands: np.minimum(hands["sevens_dealt"], 3)),
    "jokers_dealt": (3, lambda hands: hands["jokers_dealt"]),
    "dealt_a_joker": (2, lambda hands: np.minimum(hands["jokers_dealt"], 1)),
    # This one is an outcome, not part of the deal. It describes a bot's games, and cannot compare two bots.
    "hula_turn": (
        LAST_HULA_TURN + 1,
        lambda hands: MEASURES["hula"](hands) * np.minimum(hands["opened_turn"], LAST_HULA_TURN),
    ),
}
