"""Bitboards: four lanes of 16 bits, one for each suit or colour, with ranks 1 to 13 in bits 0 to 12."""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.extending import intrinsic, overload

from rummy.kernel.compiling import compiled

LANE = 16
RANKS = 0x1FFF
EVERY_LANE = 0x0001_0001_0001_0001
NATURALS = RANKS * EVERY_LANE


def count(bits: int) -> int:
    """Return the number of set bits."""
    return int(bits).bit_count()


def lowest(bits: int) -> int:
    """Return the index of the lowest set bit. At least one bit must be set."""
    return int(bits & -bits).bit_length() - 1


def highest(bits: int) -> int:
    """Return the index of the highest set bit, or -1 if none is set."""
    return int(bits).bit_length() - 1


@intrinsic
def _ctpop(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _cttz(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@intrinsic
def _ctlz(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctlz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


# Masking changes no valid answer, but tells the compiler that indexes made from it are not negative.
overload(count)(lambda bits: lambda bits: _ctpop(bits))  # type: ignore[call-arg]
overload(lowest)(lambda bits: lambda bits: _cttz(bits) & 63)  # type: ignore[call-arg]
overload(highest)(lambda bits: lambda bits: 63 - _ctlz(bits))  # type: ignore[call-arg]


@compiled
def rank_of(index: int) -> int:
    """Return the rank, from 1 to 13, of the card or tile at this bit index."""
    return (index & 15) + 1


@compiled
def same_rank(index: int) -> int:
    """Return the mask of this index's rank in all four lanes."""
    return EVERY_LANE << (index & 15)


@compiled
def same_lane(index: int) -> int:
    """Return the mask of all thirteen ranks in this index's lane."""
    return RANKS << (index & 48)


@compiled
def ranks_in(bits: int) -> int:
    """Return the ranks that are present in any lane, as a mask in the first lane."""
    bits |= bits >> 32
    return (bits | bits >> 16) & RANKS


@compiled
def ranks_twice(bits: int) -> int:
    """Return the ranks that are present in at least two lanes, as a mask in the first lane."""
    either, both = bits | bits >> 32, bits & bits >> 32
    return (both | both >> 16 | either & either >> 16) & RANKS


@compiled
def ranks_thrice(bits: int) -> int:
    """Return the ranks that are present in at least three lanes, as a mask in the first lane."""
    either, both = bits | bits >> 32, bits & bits >> 32
    return (both & either >> 16 | either & both >> 16) & RANKS


@compiled
def rank_sum(bits: int) -> int:
    """Return the sum of the ranks of all set bits. Each mask selects the ranks that have one binary digit set."""
    return (
        count(bits & 0x1555 * EVERY_LANE)
        + 2 * count(bits & 0x0666 * EVERY_LANE)
        + 4 * count(bits & 0x1878 * EVERY_LANE)
        + 8 * count(bits & 0x1F80 * EVERY_LANE)
    )


def indexes(bits: int) -> Iterator[int]:
    """Yield the index of each set bit, lowest first. Compiled code cannot call this."""
    bits = int(bits)
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
