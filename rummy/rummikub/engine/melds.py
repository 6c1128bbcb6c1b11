"""What makes a set, what may be added to one, and boards of sets."""

from rummy.kernel.bits import (
    EVERY_LANE,
    NATURALS,
    count,
    highest,
    lowest,
    ranks_in,
    ranks_thrice,
    ranks_twice,
    same_lane,
    same_rank,
)
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import tiles

ONES, THIRTEENS = EVERY_LANE, EVERY_LANE << 12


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
def completing(some: int, every: int) -> int:
    """Return the tiles that would make a set with one of ``some`` and one more of ``every``, which includes them."""
    runs = some << 1 & (every << 2 | every >> 1) | some >> 1 & (every >> 2 | every << 1)
    runs |= some << 2 & every << 1 | some >> 2 & every >> 1
    groups = ranks_in(some) * EVERY_LANE & (ranks_twice(every) * EVERY_LANE & ~every | ranks_thrice(every) * EVERY_LANE)
    return (runs | groups) & NATURALS


@compiled
def shown(meld: Record) -> int:
    return meld.naturals | meld.wilds


@compiled
def is_group(meld: Record) -> bool:
    return shown(meld) & ~same_lane(lowest(meld.naturals)) != 0


@compiled
def wraps_round(run: int) -> bool:
    """Return whether a run ends 13, 1. One with all thirteen numbers is taken to begin with its 1."""
    return run & ONES != 0 and run & THIRTEENS != 0 and count(run) < 13


@compiled
def fold_fourteens(tiles: int) -> int:
    """The solver counts a 1 that follows a 13 as a 14. Return the tiles with each such 14 as a 1 again."""
    return tiles & NATURALS | tiles >> 13 & ONES


def is_meld(naturals: int, wilds: int, wraps: bool) -> bool:
    """Return whether these tiles are a legal set. ``wraps`` is the rule ``one_after_thirteen``."""
    every = naturals | wilds
    if not naturals or naturals & wilds or count(every) < 3:
        return False
    if not every & ~same_rank(lowest(every)):
        return True
    if every & ~same_lane(lowest(every)):
        return False
    if wraps and wraps_round(every):
        every &= ~ONES
    return highest(every) - lowest(every) + 1 == count(every)


@compiled
def wants(meld: Record, wraps: int) -> int:
    """Return the natural tiles that could be added without moving any other."""
    every = shown(meld)
    if is_group(meld):
        return same_rank(lowest(meld.naturals)) & ~meld.naturals if count(every) < 4 else 0
    if wraps_round(every):
        return beside(every & ~ONES) & ~every
    return (beside(every) | (every & THIRTEENS) >> 12 if wraps else beside(every)) & ~every


@compiled
def add_naturals(meld: Record, naturals: int) -> None:
    meld.naturals |= naturals
    if meld.wilds & naturals:  # the group's joker stands for the last colour now
        meld.wilds ^= naturals | same_rank(lowest(naturals)) & ~shown(meld)


@compiled
def add_joker(meld: Record) -> bool:
    """Add a joker, at the top of a run if there is room there. Return False if the set is full."""
    room = wants(meld, 0) & ~meld.wilds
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
def add_what_fits(board: Record, rack: Record, wraps: int) -> None:
    """Move tiles from the rack to the ends of runs and into groups."""
    for index in range(board.length):
        meld = board.melds[index]
        while wants(meld, wraps) & rack.once:
            tile = 1 << lowest(wants(meld, wraps) & rack.once)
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
