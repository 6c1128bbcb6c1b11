"""Randomness as a function of (seed, game number, stream): SplitMix64, started from a hash of the three.

Unsigned arithmetic is confined to this file. These functions run in compiled code only.
"""

import numpy as np

from rummy.kernel.compiling import Record, compiled, record

STREAM = record("key", "position")
DEAL, CHANCE, FIRST_SEAT = 0, 1, 2  # stream numbers; CHANCE serves reshuffles and time-outs

_STEP = np.uint64(0x9E3779B97F4A7C15)


@compiled
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@compiled
def key(seed: int, game: int, number: int) -> int:
    """Where a stream starts."""
    mixed = _scramble(_scramble(np.uint64(seed) + _STEP) + np.uint64(game) * _STEP)
    return np.int64(_scramble(mixed ^ np.uint64(number + 1) * np.uint64(0xD1342543DE82EF95)))  # type: ignore[return-value]


@compiled
def bits_at(key: int, position: int) -> int:
    """63 random bits."""
    return np.int64(_scramble(np.uint64(key) + np.uint64(position) * _STEP) >> np.uint64(1))  # type: ignore[return-value]


@compiled
def start(stream: Record, seed: int, game: int, number: int) -> None:
    stream.key, stream.position = key(seed, game, number), 0


@compiled
def bits(stream: Record) -> int:
    stream.position += 1
    return bits_at(stream.key, stream.position)


@compiled
def _scaled(random_bits: int, limit: int) -> int:
    """From 0 to limit - 1. For limits under 256 no value is off its share by more than 1 part in 2**47."""
    return ((random_bits >> 8) * limit >> 55) & 255


@compiled
def below(stream: Record, limit: int) -> int:
    return _scaled(bits(stream), limit)


@compiled
def fraction(random_bits: int) -> float:
    """From 0 up to 1."""
    return (random_bits >> 10) / 2.0**53


@compiled
def shuffle(stream: Record, items: np.ndarray) -> None:
    origin, position = stream.key, stream.position
    for last in range(len(items) - 1, 0, -1):
        other = _scaled(bits_at(origin, position + last), last + 1)
        items[last], items[other] = items[other], items[last]
    stream.position += len(items)
