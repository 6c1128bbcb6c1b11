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
    return int(bits).bit_count()


def lowest(bits: int) -> int:
    """The index of the lowest bit, of which there must be one."""
    return int(bits & -bits).bit_length() - 1


def highest(bits: int) -> int:
    """The index of the highest bit, or -1."""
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
    """From 1 to 13."""
    return (index & 15) + 1


@compiled
def same_rank(index: int) -> int:
    return EVERY_LANE << (index & 15)


@compiled
def same_lane(index: int) -> int:
    return RANKS << (index & 48)


@compiled
def ranks_in(bits: int) -> int:
    """All four lanes folded into the first."""
    bits |= bits >> 32
    return (bits | bits >> 16) & RANKS


@compiled
def ranks_twice(bits: int) -> int:
    """The ranks that stand in at least two lanes."""
    either, both = bits | bits >> 32, bits & bits >> 32
    return (both | both >> 16 | either & either >> 16) & RANKS


@compiled
def ranks_thrice(bits: int) -> int:
    """The ranks that stand in at least three lanes."""
    either, both = bits | bits >> 32, bits & bits >> 32
    return (both & either >> 16 | either & both >> 16) & RANKS


@compiled
def rank_sum(bits: int) -> int:
    """The sum of the ranks, added up one binary digit at a time."""
    return (
        count(bits & 0x1555 * EVERY_LANE)
        + 2 * count(bits & 0x0666 * EVERY_LANE)
        + 4 * count(bits & 0x1878 * EVERY_LANE)
        + 8 * count(bits & 0x1F80 * EVERY_LANE)
    )


def indexes(bits: int) -> Iterator[int]:
    bits = int(bits)
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
