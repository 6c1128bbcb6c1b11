"""Losses that the search can foresee: tiles that fit no set without a joker, once too few jokers are left."""

from rummy.kernel.bits import EVERY_LANE, RANKS, count, lowest, rank_sum, same_lane, same_rank
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine.melds import in_sets

_HOPELESS = 1 << 30


@compiled
def foresee_nothing(search: Record) -> None:
    for entry in range(16 * (search.jokers + 1)):
        search.doomed[entry] = 0


@compiled
def _jokers_wanted(needy: int) -> tuple[int, int]:
    """The size of a choice of these tiles of which no joker could help two, and the tiles that their jokers reach."""
    wanted = reached = 0
    while needy & ~reached:
        tile = lowest(needy & ~reached)
        reached |= same_rank(tile) | same_lane(tile) & (511 << (tile & 15) >> 4 & RANKS) * EVERY_LANE
        wanted += 1
    return wanted, reached


@compiled
def foresee_losses(search: Record, table: Record, rack: Record) -> None:
    """The next two numbers are left out, since a joker already spent may still help them."""
    foresee_nothing(search)
    if search.jokers == 0:
        return
    needy = (table.once | rack.once) & ~in_sets(table.once | rack.once, 0)
    for placed in range(11):
        needy &= (RANKS << placed + 2 & RANKS) * EVERY_LANE
        if not needy:
            return
        for_table, reached = _jokers_wanted(needy & table.once)
        for_rack = _jokers_wanted(needy & ~reached)[0]
        for jokers in range(search.jokers + 1):
            if jokers < for_table:
                loss = _HOPELESS
            elif jokers == 0:
                loss = rank_sum(needy) if search.by_points else count(needy)
            else:
                loss = max(for_table + for_rack - jokers, 0) * (placed + 3 if search.by_points else 1)
            search.doomed[jokers << 4 | placed] = loss
