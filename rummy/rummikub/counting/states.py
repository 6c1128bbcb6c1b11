"""What the count remembers of a rack, as it reads one number at a time from 13 down.

An *entry* is one way to have laid sets from the numbers read so far, packed into a word. More is better in each of its
fields. A *state* is the sorted entries that no other entry covers. Racks with the same state have the same future.

A run takes a joker only where it lacks the tile. With three jokers that would be wrong, as every set needs a real tile.
"""

from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from rummy.kernel.compiling import compiled, inlined, kernel

MOST_JOKERS = 2

# The fields of a colour: its unused tiles of the number being read, of the one above and of the one above that; and
# its laid runs that the number being read can extend. The bit above each field stays clear, for ``_covers``.
_FIELD_BITS = 3
_COLOUR_BITS = 4 * _FIELD_BITS
_HELD, _NEAR, _FAR, _RUNS = range(0, _COLOUR_BITS, _FIELD_BITS)
_JOKERS = 4 * _COLOUR_BITS
_POINTS = _JOKERS + _FIELD_BITS
_SPARE_BITS = sum(0b100 << field for field in range(0, _POINTS, _FIELD_BITS))
_ONE_COLOUR = (1 << _COLOUR_BITS) - 1
_GOAL = 100  # an entry starts with this many points, less those that an opening needs
_OPENED = _GOAL << _POINTS  # the only entry of every rack that has opened


class Colour(NamedTuple):
    """A colour's unused tiles of the last number read and of the one above, and its laid runs that can go on."""

    near: int
    far: int
    runs: int


class Entry(NamedTuple):
    """An entry, unpacked."""

    colours: tuple[Colour, ...]
    jokers: int
    points_needed: int


def first_state(points: int, jokers: int) -> bytes:
    """Return the state of a rack that needs these points and has these jokers, before any number is read."""
    return np.int64((_GOAL - points << _POINTS) + (jokers << _JOKERS)).tobytes()


def entries_of(state: bytes) -> list[int]:
    return memoryview(state).cast("q").tolist()


def unpack(entry: int) -> Entry:
    shifts = range(0, _JOKERS, _COLOUR_BITS)
    colours = (Colour(*(_field(entry, shift + field) for field in (_NEAR, _FAR, _RUNS))) for shift in shifts)
    return Entry(tuple(colours), _field(entry, _JOKERS), _GOAL - (entry >> _POINTS))


def holdings(copies: int) -> list[tuple[int, ...]]:
    """Return every way to hold one number: how many copies of it there are in each colour."""
    return list(product(range(copies + 1), repeat=4))


@cache
def group_choices(holding: tuple[int, ...]) -> list[tuple[tuple[int, ...], int]]:
    """Return each way to lay groups from a holding, as the tiles laid of each colour and the jokers laid."""
    return [
        (laid, jokers)
        for laid in product(*(range(held, -1, -1) for held in holding))
        for jokers in range(MOST_JOKERS + 1)
        if any(3 * groups <= sum(laid) + jokers <= 4 * groups for groups in range(max(laid), sum(laid) + 1))
    ]


@cache
def _packed_groups(number: int, copies: int) -> tuple[np.ndarray, np.ndarray]:
    """Return what each holding and choice of groups add to an entry, and where the choices of each holding start."""
    choices = []
    starts = [0]
    for holding in holdings(copies):
        for laid, jokers in group_choices(holding):
            left = sum(holding[colour] - laid[colour] << colour * _COLOUR_BITS + _HELD for colour in range(4))
            choices.append(left + (number * (sum(laid) + jokers) << _POINTS) - (jokers << _JOKERS))
        starts.append(len(choices))
    return np.array(choices, np.int64), np.array(starts, np.int64)


@inlined
def _field(entry: int, place: int) -> int:
    return entry >> place & 0b11


@inlined
def _covers(entry: int, other: int) -> bool:
    """Return whether no field of ``other`` is greater. One that is borrows from a spare bit, or from the sign."""
    difference = entry - other
    return difference >= 0 and difference & _SPARE_BITS == 0


@inlined
def _lay_runs(ways: np.ndarray, count: int, number: int, colour: int) -> int:
    """Append each way to start runs of three or extend runs, in one colour, down to this number. Return the count."""
    shift = colour * _COLOUR_BITS
    for place in range(count):
        way = ways[place]
        tiles = way >> shift & _ONE_COLOUR
        held, near, far, runs = _field(tiles, _HELD), _field(tiles, _NEAR), _field(tiles, _FAR), _field(tiles, _RUNS)
        ways[place] = way - (runs << shift + _RUNS)  # this way lays nothing, so its runs end
        for started in range(3 if number + 2 <= 13 else 1):
            for extended in range(0 if started else 1, runs + 1):
                laid = started + extended
                lacking = max(started - far, 0) + max(started - near, 0) + max(laid - held, 0)
                if lacking > _field(way, _JOKERS):
                    break
                left = (max(held - laid, 0) << _HELD) + (max(near - started, 0) << _NEAR) + (laid << _RUNS)
                points = started * 3 * (number + 1) + extended * number
                ways[count] = way + (left - tiles << shift) + (points << _POINTS) - (lacking << _JOKERS)
                count += 1
    return count


@inlined
def _move_on(way: int, number: int) -> int:
    """Return the entry for the next number down. It forgets what cannot matter, so that more states are equal."""
    needed = _GOAL - (way >> _POINTS)
    # If one more run, or one more tile on a run, would open, then the chance of a second is worth nothing.
    most_near = 1 if needed <= 3 * (number - 1) else 3
    most_far = 1 if needed <= 3 * number else 3
    most_runs = 1 if needed <= number - 1 else 3
    entry = way >> _JOKERS << _JOKERS
    for shift in range(0, _JOKERS, _COLOUR_BITS):
        near = min(_field(way, shift + _HELD), most_near)
        far = min(_field(way, shift + _NEAR), most_far, near + _field(way, _JOKERS))
        runs = min(_field(way, shift + _RUNS), most_runs)
        entry += (near << _NEAR) + (far << _FAR) + (runs << _RUNS) << shift
    return entry


@inlined
def _add(state: np.ndarray, size: int, entry: int) -> int:
    """Add an entry unless one covers it, drop those that it covers, and return the new size."""
    kept = 0
    for other in state[:size]:
        if _covers(other, entry):  # then the entry covers no other, so none has been dropped
            return size
        if not _covers(entry, other):
            state[kept] = other
            kept += 1
    state[kept] = entry
    return kept + 1


@compiled
def _follow(state: np.ndarray, number: int, choices: np.ndarray, ways: np.ndarray, after: np.ndarray) -> int:
    """Write the entries that follow one holding, which is given as its choices of groups. Return how many."""
    size = 0
    for entry in state[::-1]:  # the most points first, as they open soonest
        for choice in choices:
            ways[0] = entry + choice
            if _field(ways[0], _JOKERS) > _field(entry, _JOKERS):  # it has too few jokers, so the field wrapped round
                continue
            count = 1
            for colour in range(4):
                count = _lay_runs(ways, count, number, colour)
            for way in ways[:count]:
                if way >= _OPENED:
                    after[0] = _OPENED
                    return 1
                size = _add(after, size, _move_on(way, number))
    return size


@compiled
def _sort(values: np.ndarray) -> None:
    """Sort in place. NumPy's own sort would allocate, which a kernel cannot."""
    for end in range(1, len(values)):
        place = end
        while place and values[place - 1] > values[place]:
            values[place - 1], values[place] = values[place], values[place - 1]
            place -= 1


@compiled
def _standardise(state: np.ndarray, ranking: np.ndarray) -> None:
    """Sort the colours by a hash of their fields, and then the entries. A tie only leaves two states for one."""
    for colour in range(4):
        hashed = 0
        for entry in state:
            hashed += (entry >> colour * _COLOUR_BITS & _ONE_COLOUR) * (entry >> _JOKERS)
        ranking[colour] = 4 * hashed + colour
    _sort(ranking[:4])
    for place, entry in enumerate(state):
        state[place] = entry >> _JOKERS << _JOKERS
        for colour in range(4):
            state[place] += (entry >> ranking[colour] % 4 * _COLOUR_BITS & _ONE_COLOUR) << colour * _COLOUR_BITS
    _sort(state)


@kernel("the count of Rummikub openings")
def _follow_each(
    state: np.ndarray,
    number: int,
    choices: np.ndarray,
    choice_starts: np.ndarray,
    scratch: np.ndarray,
    entries: np.ndarray,
    starts: np.ndarray,
) -> None:
    for holding in range(len(starts) - 1):
        after = entries[starts[holding] :]
        size = _follow(state, number, choices[choice_starts[holding] : choice_starts[holding + 1]], scratch, after)
        _standardise(after[:size], scratch)
        starts[holding + 1] = starts[holding] + size


def read_number(states: list[bytes], number: int, copies: int) -> tuple[list[bytes], np.ndarray]:
    """Return the distinct states after a number, and which of them each state leads to with each of the holdings."""
    choices, choice_starts = _packed_groups(number, copies)
    scratch, entries = np.empty((2, 1 << 16), np.int64)  # the largest count fills under a tenth of these
    starts = np.zeros_like(choice_starts)
    links = np.empty((len(states), len(starts) - 1), np.int64)
    places: dict[bytes, int] = {}
    for row, state in enumerate(states):
        _follow_each(np.frombuffer(state, np.int64), number, choices, choice_starts, scratch, entries, starts)
        packed = entries[: starts[-1]].tobytes()
        spans = pairwise((starts * entries.itemsize).tolist())
        links[row] = [places.setdefault(packed[start:end], len(places)) for start, end in spans]
    return list(places), links
