"""The few moves that a player weighs in a position, each with its words."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from rummy.core.notation import JOKER
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.advice.playouts import TRIAL_MOVE
from rummy.rummikub.bots.tactician import FOR_GOOD
from rummy.rummikub.engine.conversions import Melds, places_on, set_board
from rummy.rummikub.solver.turn import Position, best_turn
from rummy.rummikub.text.notation import TILES, listed

_KEPT_BACK = 3  # the most tiles that are each tried as the one to keep


class Option(NamedTuple):
    """A move in words, the tiles ``laid``, the ``table`` after it, and whether it ``holds`` jokers in later turns."""

    move: str
    laid: Counter[int]
    table: Melds
    holds: bool


def options_of(rules: RummikubRules, position: Position, pool: int) -> list[Option]:
    rack, jokers = position.rack, position.rack[JOKER]

    def option(kept: Counter[int], why: str, by_points: bool = False, holds: bool = False) -> Option:
        table = best_turn(rules, position._replace(rack=rack - kept), by_points).table
        laid = places_on(table) - places_on(position.table)
        doing = (
            f"{'open with' if position.opening else 'play'} {listed(laid.elements())}"
            if laid
            else "draw"
            if pool
            else "pass"
        )
        reason = "go out" if laid == rack else why if laid or holds else ""
        return Option(f"{doing} ({reason})" if reason else doing, laid, table, holds)

    most = option(Counter(), "the most tiles")
    options = [most, option(Counter(), "the most points", by_points=True)]
    for kept in range(1, jokers + 1):
        options.append(
            option(
                Counter({JOKER: kept}),
                f"keep {'the joker' if jokers == 1 else 'a joker' if kept == 1 else f'{kept} jokers'} for now",
            )
        )
    if jokers and most.laid != rack and pool:
        options.append(
            option(
                Counter({JOKER: jokers}),
                f"keep the {'joker' if jokers == 1 else 'jokers'} until you can go out",
                holds=True,
            )
        )
    spare = [place for place in sorted(most.laid, key=lambda place: place & 15) if place != JOKER]
    keeping = (
        option(Counter({place: rack[place] - most.laid[place] + 1}), f"keep {TILES[place]} back") for place in spare
    )
    fewer = [each for each in keeping if 0 < each.laid.total() < most.laid.total()]
    options += [*sorted(fewer, key=lambda each: -each.laid.total())[:_KEPT_BACK], option(rack, "")]
    firsts: dict[object, Option] = {}
    for each in options:
        firsts.setdefault((frozenset(each.laid.items()), each.holds), each)
    return list(firsts.values())


def trial_moves(options: list[Option]) -> np.ndarray:
    moves = np.zeros(len(options), TRIAL_MOVE)
    for move, each in zip(moves, options, strict=True):
        move["plays"], move["hold_jokers"] = bool(each.laid), FOR_GOOD if each.holds else 0
        set_board(move["table"], each.table)
    return moves
