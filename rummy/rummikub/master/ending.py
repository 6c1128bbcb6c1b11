"""The ending for two, once the pool is empty and nothing is hidden.

The rival can then go out exactly when all the tiles but mine make up sets, so a rack that prevents this is safe.
Passing costs nothing, and a blocked game goes to the lower sum. So whoever reaches the cheaper safe rack wins.
"""

from rummy.kernel import streams
from rummy.kernel.bits import EVERY_LANE
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import tiles
from rummy.rummikub.engine.scoring import rack_sum
from rummy.rummikub.engine.state import JOKER, MAX_SETS
from rummy.rummikub.solver import choices, solve

_ORDERS = 12  # in which tiles are given up
_LOW_NUMBERS = 0x7F * EVERY_LANE


@compiled
def _rival_goes_out(view: Record, work: Record) -> bool:
    """Return whether the table makes up sets with all of ``choice.shown``: the rival's rack and the tiles given up."""
    return solve.rearrange(view.rules, work, view.table, work.choice.shown, 0, tiles.size(work.choice.shown) - 1) > 0


@compiled
def _give_up_all_that_is_safe(view: Record, work: Record, rack: Record, last: int) -> None:
    """Leave in ``choice.heap`` the tiles that can be spared. Jokers go first, then high numbers, and then ``last``."""
    choice = work.choice
    tiles.copy(choice.shown, choice.unseen)
    tiles.copy(choice.heap, rack)
    for step in range(2 * 53):
        tile = JOKER if step % 53 == 0 else choices.by_number(53 - step % 53)
        while tiles.has(choice.heap, tile) and (last >> tile & 1) == step // 53:
            tiles.add_one(choice.shown, tile)
            if _rival_goes_out(view, work):
                tiles.remove_one(choice.shown, tile)
                break
            tiles.remove_one(choice.heap, tile)
    tiles.copy(choice.heap, choice.shown)
    tiles.remove_all(choice.heap, choice.unseen)


@compiled
def lay_down_safely(view: Record, work: Record, rack: Record, move: Record) -> bool:
    """Find the move that lays most points and leaves a safe rack, among those that a few greedy searches reach."""
    choice, most = work.choice, 0
    for order in range(_ORDERS):
        last = streams.bits_at(view.turns, order) & _LOW_NUMBERS if order else 0
        _give_up_all_that_is_safe(view, work, rack, last)
        if choices.best(view, work, choice.heap, 1, MAX_SETS, move) and rack_sum(view.rules, work.laid) > most:
            tiles.copy(choice.shown, choice.unseen)
            tiles.add_all(choice.shown, work.laid)
            if not _rival_goes_out(view, work):
                most = rack_sum(view.rules, work.laid)
                tiles.copy(choice.safest, work.laid)
    return most > 0 and choices.best(view, work, choice.safest, 0, MAX_SETS, move) > 0
