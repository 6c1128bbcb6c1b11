"""Rank the moves of a typed Rummikub position, for ``advise``."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError, quoted
from rummy.core.machine import cores
from rummy.core.settings import Count, Switch, read_list
from rummy.core.threads import on_threads
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.advice.candidates import options_of, trial_moves
from rummy.rummikub.advice.playouts import play_moves
from rummy.rummikub.engine.actions import box_size
from rummy.rummikub.solver.turn import Position
from rummy.rummikub.text.notation import listed, places_on, write_hand, write_table
from rummy.stats.estimate import Estimate

_BATCH = 50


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
                f"The opponents' racks and the pool hold {unseen} tiles in all. Check opponents and the table."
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


def rank_moves(
    rules: RummikubRules, position: Position, opponents: Any, opened: Any, pool: Any, samples: int, seed: int
) -> tuple[pd.DataFrame, list[str], str]:
    """The moves, best first; what was assumed; and the reason for the best."""
    assumed = [f"your rack is {listed(position.rack.elements())}", f"you have {'not ' * position.opening}opened"]
    sizes, answers, pool = _opponents(rules, position, opponents, opened, pool, assumed)
    options = options_of(rules, position, pool)
    work = partial(play_moves, rules, position, sizes, answers, trial_moves(options), seed)
    batches = (range(start, min(start + _BATCH, samples)) for start in range(0, samples, _BATCH))
    payoffs, scores = np.concatenate(list(on_threads(work, batches, cores())), axis=2)
    order, rows, losses = np.argsort(-payoffs.mean(axis=1), kind="stable").tolist(), [], {}
    for move in order:
        option, losses[move] = options[move], Estimate.of(payoffs[order[0]] - payoffs[move])
        row = {"move": option.move, "then": "", "laid": write_hand(option.laid), "discard": None}
        for name, found in (
            ("payoff", Estimate.of(payoffs[move])),
            ("loss", losses[move]),
            ("score", Estimate.of(scores[move])),
        ):
            prefix = "" if name == "score" else f"{name}_"
            row |= {name: found.value, f"{prefix}low": found.low, f"{prefix}high": found.high}
        rows.append(row | {"n": samples, "table": write_table(option.table)})
    best, rival = options[order[0]], next((move for move in order if losses[move].sign), None)
    if len(order) == 1:
        reason = f'"{best.move}" is the only move.'
    elif rival is None:
        reason = f'No move is clearly worse than "{best.move}". More samples may tell them apart.'
    else:
        reason = f'"{best.move}" beats "{options[rival].move}" by {losses[rival]} {rules.unit}.'
        reason += f' "{options[order[1]].move}" may be as good.' * (rival != order[1])
    reason += f"\nThe table after it: {' | '.join(map(' '.join, write_table(best.table)))}" if best.laid else ""
    assumed += [f"the pool has {pool} tiles", "everyone has played all that they could, and goes on so, as steady does"]
    return pd.DataFrame(rows), assumed, reason
