"""What a Python strategy is shown."""

from collections import Counter
from functools import cached_property

from rummy.core.errors import RummyError
from rummy.core.notation import Typed
from rummy.game.view import BaseView
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.engine.conversions import melds_on, places_on
from rummy.rummikub.solver import choices
from rummy.rummikub.solver.turn import Position, best_move
from rummy.rummikub.text.notation import Tile, listed, read_places, write_hand, write_table


class Move(list[list[Tile]]):
    """The whole table after a move, as a list of sets, with the tiles ``laid`` from the rack. ``play`` may return it.

    >>> class Ambush(rummy.rummikub.Steady):
    ...     def play(self, view):
    ...         if not view.opened:
    ...             return view.fewest_tiles()
    ...         return view.going_out() if view.pool_size else view.most_tiles()
    >>> rummy.compare({"extends": "rummikub", "players": 2}, Ambush, "steady", games=20).gain_low > 0
    True
    """

    laid: list[Tile]


class View(BaseView):
    """All that your seat can see of a Rummikub game. ``print(view)`` shows it.

    >>> class Waits(rummy.rummikub.Steady):
    ...     def should_open(self, view): return view.turn > 3
    >>> int(rummy.simulate("rummikub", Waits, games=5).opened_turn.min())
    4
    """

    rules: RummikubRules

    @cached_property
    def rack(self) -> list[Tile]:
        """Your tiles, in order."""
        return write_hand(self._seen.hand)

    @property
    def opened(self) -> bool:
        """Whether you have opened."""
        return self.opened_seats[self.seat]

    @property
    def opened_seats(self) -> list[bool]:
        """Whether each seat has opened."""
        return [turn > 0 for turn in self._seen.by_seat("opened_turn")]

    @property
    def rack_sizes(self) -> list[int]:
        """By seat."""
        return self._seen.by_seat("rack_sizes")

    @property
    def table(self) -> list[list[Tile]]:
        """The sets on the table. A joker names the tile that it stands for, like ``J=R3``."""
        return write_table(melds_on(self._seen.public["table"]))

    @property
    def pool_size(self) -> int:
        """The number of tiles left to draw."""
        return self._seen.field("pool_size")

    def going_out(self) -> Move | None:
        """Return a move that empties your rack, or None. This is much quicker than finding the best move."""
        return self._move(choices.OUT, False, ())

    def most_tiles(self, without: Typed = ()) -> Move | None:
        """Return the move that lays the most tiles, using none of those named ``without``, or None if there is none."""
        return self._move(choices.BEST, False, without)

    def most_points(self, without: Typed = ()) -> Move | None:
        """As ``most_tiles``, for the move that lowers your rack's sum most, or the opening that is worth most."""
        return self._move(choices.BEST, True, without)

    def fewest_tiles(self, without: Typed = ()) -> Move | None:
        """As ``most_tiles``, for a small move: one numbered tile if any can be laid alone, or else one with no tile to
        spare. A different move may yet be smaller than that.
        """
        return self._move(choices.FEWEST, False, without)

    def _move(self, goal: int, by_points: bool, without: Typed) -> Move | None:
        kept = held_back("without", without, self._seen.hand)
        table = melds_on(self._seen.public["table"])
        after = best_move(self.rules, Position(self._seen.hand - kept, table, not self.opened), by_points, goal)
        if after is table:
            return None
        move = Move(write_table(after))
        move.laid = write_hand(places_on(after) - places_on(table))
        return move

    def __repr__(self) -> str:
        return (
            f"Seat {self.seat}, own turn {self.turn}, {'opened' if self.opened else 'not opened'}\n"
            f"Rack: {' '.join(self.rack)}\nTable: {' | '.join(map(' '.join, self.table)) or 'empty'}\n"
            f"Rack sizes: {self.rack_sizes}; pool: {self.pool_size}"
        )


def held_back(name: str, tiles: Typed, rack: Counter[int]) -> Counter[int]:
    """Read the tiles that a strategy keeps back, which must be on its rack."""
    held = Counter(read_places(tiles if isinstance(tiles, str) else list(tiles)))
    if held - rack:
        raise RummyError(f"{name} names {listed((held - rack).elements())}, which is not on the rack.")
    return held
