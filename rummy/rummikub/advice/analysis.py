"""A typed Rummikub position, made ready for ``advise``: a master plays its moves out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import Count, Switch, read_list
from rummy.game.analysis import Analysis, Candidate
from rummy.game.player import Player
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.advice.candidates import options_of, trial_moves
from rummy.rummikub.advice.playouts import play_moves, starting_states
from rummy.rummikub.bots.strategies import Master
from rummy.rummikub.engine.actions import box_size
from rummy.rummikub.engine.conversions import places_on
from rummy.rummikub.solver.turn import Position
from rummy.rummikub.text.notation import listed, write_hand, write_table
from rummy.rummikub.text.position_parser import read_position


def _opponents(
    rules: RummikubRules, position: Position, opponents: Any, opened: Any, pool: Any, assumed: list[str]
) -> tuple[list[int], list[bool], int]:
    """Their rack sizes, whether each has opened, and the tiles in the pool."""
    others, sets = rules.players - 1, len(position.table)
    unseen = box_size(rules) - position.rack.total() - places_on(position.table).total()
    if unseen < others:
        raise RummyError("The rack and the table leave too few tiles for the opponents. Check them, or set players.")

    def each(name: str, typed: Any, kind: Count | Switch, what: str) -> list[Any]:
        if len(values := read_list(name, typed, kind)) != others:
            raise RummyError(f"{name} needs {others} {what}, in turn order, not {quoted(typed)}. Or set players.")
        return values

    pool = None if pool is None else Count(0, unseen - others).read("stock", pool)
    if opponents is not None:
        sizes = each("opponents", opponents, Count(1, unseen), "rack sizes")
        if sum(sizes) > unseen or pool not in (None, unseen - sum(sizes)):
            raise RummyError(
                f"Only {unseen} tiles are left for the opponents' racks and the pool. Check opponents, stock and table."
            )
    else:
        usual = min(position.rack.total(), rules.rack_size) if position.opening and sets else position.rack.total()
        held = min(usual * others, unseen) if pool is None else unseen - pool
        sizes = [(held + seat) // others for seat in range(others)]
        if opened is not None and pool is None:
            answers = each("opened", opened, Switch(), "answers, yes or no")
            grown = [
                size if answer else max(size, rules.rack_size) for size, answer in zip(sizes, answers, strict=True)
            ]
            sizes = grown if sum(grown) <= unseen else sizes
        assumed.append(f"the opponents hold {', '.join(map(str, sizes))} tiles")
    if opened is not None:
        answers = each("opened", opened, Switch(), "answers, yes or no")
        if any(size < rules.rack_size and not answer for size, answer in zip(sizes, answers, strict=True)):
            raise RummyError(
                f"A player who has not opened holds at least {rules.rack_size} tiles, and the opponents hold "
                f"{', '.join(map(str, sizes))}. Check opened, and give opponents."
            )
        return sizes, answers, unseen - sum(sizes)
    # Only playing shortens a rack, and a table's sets are somebody's.
    laying = min(max(sets // 2, min(sets, 1)) - (not position.opening), others)
    shortest = sorted(range(others), key=sizes.__getitem__)[: max(laying, 0)]
    answers = [size < rules.rack_size or seat in shortest for seat, size in enumerate(sizes)]
    assumed.append(f"whether they have opened: {', '.join('yes' if each else 'no' for each in answers)}")
    return sizes, answers, unseen - sum(sizes)


def analyse(rules: RummikubRules, typed: Mapping[str, Any]) -> Analysis:
    """Read the position. Unless ``opening`` is given, an empty table means that the mover has not opened."""
    position = read_position(rules, typed["rack"], "" if typed["table"] is None else typed["table"], False)
    opening = not position.table if typed["opening"] is None else Switch().read("opening", typed["opening"])
    position = position._replace(opening=opening)
    assumed = [
        f"your rack is {listed(position.rack.elements())}",
        "you have not opened" if opening else "you have opened",
    ]
    sizes, opened, pool = _opponents(rules, position, typed["opponents"], typed["opened"], typed["stock"], assumed)
    master = Player(Master()).seated(rules)
    field = typed["field"] or [master] * (rules.players - 1)
    if any(each.decisions for each in field):
        raise RummyError("Advice plays thousands of games out, so its field must be built-in bots. Try a tactician.")
    labels = dict.fromkeys(each.label for each in field)
    assumed += [f"the pool has {pool} tiles", f"you go on as master, and the others play as {', '.join(labels)}"]
    assumed.append("each player has drawn an equal share of what has left the pool")
    if pool == 0 and rules.empty_pool == "last_turn":
        assumed.append("the pool was emptied in the turn before yours, so everyone has one more")
    start = starting_states(rules, position, sizes, opened, [master, *field])
    options = options_of(rules, position, pool)
    trials = trial_moves(options)

    def play_out(moves: list[int], samples: range, seed: int) -> np.ndarray:
        return play_moves(start, trials[moves], samples, seed)

    candidates = [
        Candidate(each.move, "", write_hand(each.laid), None, each.move, write_table(each.table)) for each in options
    ]
    return Analysis(candidates, assumed, master, play_out, {})
