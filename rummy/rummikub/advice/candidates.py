"""The few moves that a player weighs in a position, each with its words."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from rummy.core.notation import JOKER
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.advice.limits import Limits, best_within, smallest_within
from rummy.rummikub.advice.playouts import TRIAL_MOVE
from rummy.rummikub.bots.tactician import FOR_GOOD
from rummy.rummikub.engine.conversions import Melds, places_on, set_board
from rummy.rummikub.engine.state import BOX
from rummy.rummikub.solver.turn import Position
from rummy.rummikub.text.notation import TILES, listed

_KEPT_BACK = 3  # the most tiles that are each tried as the one to keep


class Option(NamedTuple):
    """A move in words, the tiles ``laid``, and the ``table`` after it.

    In later turns the mover may have a plan: it ``holds`` its jokers, or it ``waits`` until it can go out in one move.
    """

    move: str
    laid: Counter[int]
    table: Melds
    holds: bool
    waits: bool


def options_of(rules: RummikubRules, position: Position, pool: int, limits: Limits) -> list[Option]:
    """Return the options within the limits. Of those with the same tiles and the same plan, only the first is kept."""
    rack, jokers = position.rack, position.rack[JOKER]

    def option(table: Melds, why: str, holds: bool = False, waits: bool = False) -> Option:
        laid = places_on(table) - places_on(position.table)
        if laid:
            doing = f"{'open with' if position.opening else 'play'} {listed(laid.elements())}"
        else:
            doing = "draw" if pool else "pass"
        reason = "go out" if laid == rack else why if laid or holds or waits else ""
        return Option(f"{doing} ({reason})" if reason else doing, laid, table, holds, waits)

    def best_without(place: int, copies: int) -> Melds:
        return best_within(rules, position._replace(rack=rack - Counter({place: copies})), limits, False)

    most = option(best_within(rules, position, limits, False), "the most tiles")
    options = [most, option(best_within(rules, position, limits, True), "the most points")]
    for kept in range(1, jokers + 1):
        which = "the joker" if jokers == 1 else "a joker" if kept == 1 else f"{kept} jokers"
        options.append(option(best_without(JOKER, kept), f"keep {which} for now"))
    smallest = smallest_within(rules, position, limits)
    options.append(option(smallest, "the smallest move"))
    if most.laid != rack and pool:
        if jokers:
            why = f"keep the {'joker' if jokers == 1 else 'jokers'} until you can go out"
            options.append(option(best_without(JOKER, jokers), why, holds=True))
        if most.laid or not position.opening:
            first = smallest if position.opening else position.table
            until = "you can go out in one move"
            if limits.tiles < BOX:
                until += f", or hold more than {limits.tiles} tiles"
            waiting = option(first, f"then wait: draw until {until}", waits=True)
            left = (rack - waiting.laid).total() if waiting.laid else rack.total() + 1
            if left <= limits.tiles:
                options.append(waiting)
    spare = [place for place in sorted(most.laid, key=lambda place: place & 15) if place != JOKER]
    keeping = (
        option(best_without(place, rack[place] - most.laid[place] + 1), f"keep {TILES[place]} back") for place in spare
    )
    fewer = [each for each in keeping if 0 < each.laid.total() < most.laid.total()]
    options += [*sorted(fewer, key=lambda each: -each.laid.total())[:_KEPT_BACK], option(position.table, "")]
    firsts: dict[object, Option] = {}
    for each in options:
        firsts.setdefault((frozenset(each.laid.items()), each.holds, each.waits), each)
    return list(firsts.values())


def trial_moves(options: list[Option]) -> np.ndarray:
    """Return the options as the records that ``play_moves`` takes."""
    moves = np.zeros(len(options), TRIAL_MOVE)
    for move, each in zip(moves, options, strict=True):
        move["plays"], move["hold_jokers"], move["waits"] = bool(each.laid), FOR_GOOD if each.holds else 0, each.waits
        set_board(move["table"], each.table)
    return moves
