"""Heaps of tiles, such as a rack."""

from rummy.kernel import bits
from rummy.kernel.bits import EVERY_LANE, count
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine.state import JOKER


@compiled
def clear(tiles: Record) -> None:
    tiles.once = tiles.twice = tiles.thrice = tiles.jokers = 0


@compiled
def add(tiles: Record, naturals: int) -> None:
    tiles.thrice |= tiles.twice & naturals
    tiles.twice |= tiles.once & naturals
    tiles.once |= naturals


@compiled
def remove(tiles: Record, naturals: int) -> None:
    tiles.once &= ~naturals | tiles.twice
    tiles.twice &= ~naturals | tiles.thrice
    tiles.thrice &= ~naturals


@compiled
def add_one(tiles: Record, tile: int) -> None:
    if tile == JOKER:
        tiles.jokers += 1
    else:
        add(tiles, 1 << tile)


@compiled
def remove_one(tiles: Record, tile: int) -> None:
    if tile == JOKER:
        tiles.jokers -= 1
    else:
        remove(tiles, 1 << tile)


@compiled
def has(tiles: Record, tile: int) -> bool:
    return tiles.jokers > 0 if tile == JOKER else tiles.once >> tile & 1 == 1


@compiled
def add_set(tiles: Record, meld: Record) -> None:
    add(tiles, meld.naturals)
    tiles.jokers += count(meld.wilds)


@compiled
def add_all(tiles: Record, more: Record) -> None:
    add(tiles, more.once)
    add(tiles, more.twice)
    add(tiles, more.thrice)
    tiles.jokers += more.jokers


@compiled
def remove_all(tiles: Record, fewer: Record) -> None:
    remove(tiles, fewer.once)
    remove(tiles, fewer.twice)
    remove(tiles, fewer.thrice)
    tiles.jokers -= fewer.jokers


@compiled
def copy(tiles: Record, source: Record) -> None:
    tiles.once, tiles.twice, tiles.thrice, tiles.jokers = source.once, source.twice, source.thrice, source.jokers


@compiled
def keep_only(tiles: Record, naturals: int) -> None:
    tiles.once &= naturals
    tiles.twice &= naturals
    tiles.thrice &= naturals


@compiled
def gather(tiles: Record, board: Record) -> None:
    """Make this the heap of all the tiles in the board's sets."""
    clear(tiles)
    for index in range(board.length):
        add_set(tiles, board.melds[index])


@compiled
def size(tiles: Record) -> int:
    return count(tiles.once) + count(tiles.twice) + count(tiles.thrice) + tiles.jokers


@compiled
def points(tiles: Record, joker_points: int) -> int:
    naturals = bits.rank_sum(tiles.once) + bits.rank_sum(tiles.twice) + bits.rank_sum(tiles.thrice)
    return naturals + tiles.jokers * joker_points


@compiled
def copies_by_colour(tiles: Record, place: int) -> int:
    """How many tiles of the number ``place + 1`` there are, one count in each lane."""
    return (
        (tiles.once >> place & EVERY_LANE) + (tiles.twice >> place & EVERY_LANE) + (tiles.thrice >> place & EVERY_LANE)
    )


@compiled
def pop(tiles: Record) -> int:
    """Take out one tile."""
    tile = JOKER if tiles.jokers else bits.lowest(tiles.once)
    remove_one(tiles, tile)
    return tile


@compiled
def take_played(work: Record, rack: Record, table: Record, move: Record) -> None:
    """Remove from the rack the tiles that the move adds to the table."""
    gather(work.before, table)
    gather(work.after, move)
    remove_all(work.after, work.before)
    remove_all(rack, work.after)
