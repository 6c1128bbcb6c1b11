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
    """Apply the mixing function of SplitMix64."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@compiled
def key(seed: int, game: int, number: int) -> int:
    """Return the key, or starting state, of stream ``number`` in one game of one seed."""
    mixed = _scramble(_scramble(np.uint64(seed) + _STEP) + np.uint64(game) * _STEP)
    return np.int64(_scramble(mixed ^ np.uint64(number + 1) * np.uint64(0xD1342543DE82EF95)))  # type: ignore[return-value]


@compiled
def bits_at(key: int, position: int) -> int:
    """Return the 63 random bits at this position of the stream with this key."""
    return np.int64(_scramble(np.uint64(key) + np.uint64(position) * _STEP) >> np.uint64(1))  # type: ignore[return-value]


@compiled
def start(stream: Record, seed: int, game: int, number: int) -> None:
    """Set ``stream`` to the beginning of stream ``number`` in one game of one seed."""
    stream.key, stream.position = key(seed, game, number), 0


@compiled
def bits(stream: Record) -> int:
    """Advance the stream, and return its next 63 random bits."""
    stream.position += 1
    return bits_at(stream.key, stream.position)


@compiled
def _scaled(random_bits: int, limit: int) -> int:
    """Map random bits to an integer from 0 to ``limit - 1``. For limits under 256, the bias is at most 1 in 2**47."""
    return ((random_bits >> 8) * limit >> 55) & 255


@compiled
def below(stream: Record, limit: int) -> int:
    """Return a random integer from 0 to ``limit - 1``. The limit must be at most 256."""
    return _scaled(bits(stream), limit)


@compiled
def fraction(random_bits: int) -> float:
    """Map 63 random bits to a float that is at least 0 and below 1."""
    return (random_bits >> 10) / 2.0**53


@compiled
def shuffle(stream: Record, items: np.ndarray) -> None:
    """Shuffle up to 256 items in place, by the Fisher-Yates method."""
    origin, position = stream.key, stream.position
    for last in range(len(items) - 1, 0, -1):
        other = _scaled(bits_at(origin, position + last), last + 1)
        items[last], items[other] = items[other], items[last]
    stream.position += len(items)
