"""What makes a set, what may be added to one, and boards of sets."""

from rummy.kernel.bits import (
    EVERY_LANE,
    NATURALS,
    count,
    highest,
    lowest,
    ranks_thrice,
    ranks_twice,
    same_lane,
    same_rank,
)
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import tiles


@compiled
def beside(naturals: int) -> int:
    return (naturals << 1 | naturals >> 1) & NATURALS


@compiled
def in_runs(naturals: int) -> int:
    centres = naturals & naturals << 1 & naturals >> 1
    return centres | beside(centres)


@compiled
def in_sets(naturals: int, jokers: int) -> int:
    """The tiles that could be part of some set."""
    if jokers >= 2:
        return naturals
    if jokers == 1:
        return naturals & (beside(naturals) | naturals << 2 | naturals >> 2 | ranks_twice(naturals) * EVERY_LANE)
    return in_runs(naturals) | naturals & ranks_thrice(naturals) * EVERY_LANE


@compiled
def shown(meld: Record) -> int:
    return meld.naturals | meld.wilds


@compiled
def is_group(meld: Record) -> bool:
    return shown(meld) & ~same_lane(lowest(meld.naturals)) != 0


def is_meld(naturals: int, wilds: int) -> bool:
    every = naturals | wilds
    if not naturals or naturals & wilds or count(every) < 3:
        return False
    is_run = highest(every) - lowest(every) + 1 == count(every)  # spare bits lie between the colours
    return is_run or not every & ~same_rank(lowest(every))


@compiled
def wants(meld: Record) -> int:
    """The natural tiles that could be added without moving any other."""
    if is_group(meld):
        return same_rank(lowest(meld.naturals)) & ~meld.naturals if count(shown(meld)) < 4 else 0
    return beside(shown(meld)) & ~shown(meld)


@compiled
def add_naturals(meld: Record, naturals: int) -> None:
    meld.naturals |= naturals
    if meld.wilds & naturals:  # the group's joker stands for the last colour now
        meld.wilds ^= naturals | same_rank(lowest(naturals)) & ~shown(meld)


@compiled
def add_joker(meld: Record) -> bool:
    """At the top of a run if there is room there. False if the set is full."""
    room = wants(meld) & ~meld.wilds
    if room:
        meld.wilds |= 1 << highest(room)
    return room != 0


@compiled
def append(board: Record, naturals: int, wilds: int) -> None:
    meld = board.melds[board.length]
    meld.naturals, meld.wilds = naturals, wilds
    board.length += 1


@compiled
def extend(board: Record, more: Record) -> None:
    for index in range(more.length):
        append(board, more.melds[index].naturals, more.melds[index].wilds)


@compiled
def copy(board: Record, source: Record) -> None:
    board.length = 0
    extend(board, source)


@compiled
def add_what_fits(board: Record, rack: Record) -> None:
    """Move tiles from the rack to the ends of runs and into groups."""
    for index in range(board.length):
        meld = board.melds[index]
        while wants(meld) & rack.once:
            tile = 1 << lowest(wants(meld) & rack.once)
            tiles.remove(rack, tile)
            add_naturals(meld, tile)
    for index in range(board.length):
        while rack.jokers and add_joker(board.melds[index]):
            rack.jokers -= 1


@compiled
def survives(meld: Record, board: Record) -> bool:
    """Whether the set stands on the board, perhaps with tiles added."""
    for index in range(board.length):
        other = board.melds[index]
        if not meld.naturals & ~other.naturals and count(other.wilds) >= count(meld.wilds):
            if not shown(meld) & ~shown(other) or (is_group(meld) and is_group(other)):
                return True
    return False
