"""A typed Rummikub position, made ready for ``advise``: a master plays on, or a tactician with your limits."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rummy.core.arguments import argument, read_by_seat
from rummy.core.errors import RummyError
from rummy.core.settings import Count, Switch
from rummy.game.analysis import Analysis, Candidate
from rummy.game.player import Player
from rummy.game.strategy import settings_of
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.advice.candidates import options_of, trial_moves
from rummy.rummikub.advice.limits import Limits
from rummy.rummikub.advice.playouts import play_moves, starting_states
from rummy.rummikub.bots.strategies import Master, Steady
from rummy.rummikub.bots.tactician import Tactician
from rummy.rummikub.engine.actions import box_size
from rummy.rummikub.engine.conversions import places_on
from rummy.rummikub.solver.turn import Position
from rummy.rummikub.text.notation import listed, write_hand, write_table
from rummy.rummikub.text.position_checks import check_position, missing_tiles
from rummy.rummikub.text.position_parser import read_position


def _shared(tiles: int, racks: int) -> list[int]:
    return [(tiles + seat) // racks for seat in range(racks)]


def _guess_sizes(
    rules: RummikubRules, position: Position, opened: list[bool], unseen: int, pool: int | None
) -> list[int]:
    """Return rack sizes like the mover's, or that leave this pool. Whoever has not ``opened`` gets a whole rack."""
    others, usual = rules.players - 1, position.rack.total()
    if position.opening and position.table:
        usual = min(usual, rules.rack_size)
    sizes = _shared(min(usual * others, unseen) if pool is None else unseen - pool, others)
    grown = [size if answer else max(size, rules.rack_size) for size, answer in zip(sizes, opened, strict=True)]
    if grown == sizes or (pool is None and sum(grown) <= unseen):
        return grown
    left = (unseen - (pool or 0)) - rules.rack_size * opened.count(False)
    if not 0 < sum(opened) <= left:
        return sizes  # which the checks refuse
    shares = iter(_shared(left, sum(opened)))
    return [next(shares) if answer else rules.rack_size for answer in opened]


def _opponents(
    rules: RummikubRules, position: Position, opponents: Any, opened: Any, pool: Any, assumed: list[str]
) -> tuple[list[int], list[bool], int]:
    """Their rack sizes, whether each has opened, and the tiles in the pool."""
    others, sets = rules.players - 1, len(position.table)
    unseen = box_size(rules) - position.rack.total() - places_on(position.table).total()
    if unseen < others:
        raise RummyError("The rack and the table leave too few tiles for the opponents. Check them, and the rules.")
    if pool is not None:  # it never grows
        pool = Count(0, min(unseen - others, box_size(rules) - rules.players * rules.rack_size)).read(
            argument("stock"), pool
        )
    if opened is not None:
        opened = read_by_seat("opened", opened, Switch(), others, "answers, yes or no")
    if opponents is not None:
        sizes = read_by_seat("opponents", opponents, Count(1, unseen), others, "rack sizes")
        if sum(sizes) > unseen or pool not in (None, unseen - sum(sizes)):
            raise RummyError(
                f"The opponents' racks and the pool share the {unseen} tiles that you do not see. "
                f"Check {argument('opponents')}, {argument('stock')} and {argument('table')}."
            )
    else:
        sizes = _guess_sizes(rules, position, opened or [True] * others, unseen, pool)
        assumed.append(f"the opponents hold {', '.join(map(str, sizes))} tiles")
    if opened is not None:
        return sizes, opened, unseen - sum(sizes)
    # Only playing shortens a rack, and a table's sets are somebody's.
    laying = min(max(sets // 2, min(sets, 1)) - (not position.opening), others)
    shortest = sorted(range(others), key=sizes.__getitem__)[: max(laying, 0)]
    answers = [size < rules.rack_size or seat in shortest for seat, size in enumerate(sizes)]
    assumed.append(f"whether they have opened: {', '.join('yes' if each else 'no' for each in answers)}")
    return sizes, answers, unseen - sum(sizes)


def _read_limits(typed: Mapping[str, Any]) -> dict[str, int]:
    given = [key for key in Limits._fields if typed.get(key) is not None]
    return {key: int(settings_of(Tactician)[key].kind.read(argument(key), typed[key])) for key in given}


def _players(rules: RummikubRules, limits: dict[str, int]) -> tuple[Player, Player]:
    """Return who plays on for the mover, and who for the others unless a field is given."""
    if not limits:
        master = Player(Master()).seated(rules)
        return master, master
    # With no limit on their tiles they lay all that they find, which tells the sampler what they cannot be holding.
    rival = Tactician(sets=limits["sets"]) if "sets" in limits else Steady()
    return Player(Tactician(**limits)), Player(rival)


def analyse(rules: RummikubRules, typed: Mapping[str, Any]) -> Analysis:
    """Read the position. Unless ``opening`` is given, a whole rack with no table has not opened."""
    position = read_position(rules, typed["rack"], "" if typed["table"] is None else typed["table"], False)
    opening = not position.table and position.rack.total() >= rules.rack_size
    if typed["opening"] is not None:
        opening = Switch().read("opening", typed["opening"])
    position = position._replace(opening=opening)
    assumed = [
        f"your rack is {listed(position.rack.elements())}",
        "you have not opened" if opening else "you have opened",
    ]
    sizes, opened, pool = _opponents(rules, position, typed["opponents"], typed["opened"], typed["stock"], assumed)
    check_position(rules, position, sizes, opened, typed)
    if missing := missing_tiles(rules, position, sizes):
        assumed.append(
            f"the table has only what you gave, though by the racks' sizes it lacks {missing} or more, "
            "which are counted in the pool"
        )
    limits = _read_limits(typed)
    if "sets" in limits:
        assumed.append(f"you take at most {limits['sets']} of the table's sets apart in a turn")
    if "tiles" in limits:
        assumed.append(f"you lay at most {limits['tiles']} of your tiles in a turn")
    mover, rival = _players(rules, limits)
    field = typed["field"] or [rival] * (rules.players - 1)
    if any(each.decisions for each in field):
        raise RummyError(
            f"Advice plays thousands of games out, so {argument('field')} must be built-in bots. Try a tactician."
        )
    labels = dict.fromkeys(each.label for each in field)
    assumed += [f"the pool has {pool} tiles", f"you go on as {mover.label}, and the others play as {', '.join(labels)}"]
    assumed.append("each player has drawn an equal share of what has left the pool")
    if pool == 0 and rules.empty_pool == "last_turn":
        assumed.append("the pool was emptied in the turn before yours, so everyone has one more")
    start = starting_states(rules, position, sizes, opened, [mover, *field])
    options = options_of(rules, position, pool, Limits(**limits))
    trials = trial_moves(options)

    def play_out(moves: list[int], samples: range, seed: int) -> np.ndarray:
        return play_moves(start, trials[moves], samples, seed)

    candidates = [
        Candidate(each.move, "", write_hand(each.laid), None, each.move, write_table(each.table)) for each in options
    ]
    return Analysis(candidates, assumed, mover, play_out, {})
