"""What a Python strategy is shown."""

from functools import cached_property

from rummy.game.view import BaseView
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.engine.conversions import melds_on
from rummy.rummikub.text.notation import Tile, write_hand, write_table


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
        return write_hand(self._seen.hand)

    @property
    def opened(self) -> bool:
        return self.opened_seats[self.seat]

    @property
    def opened_seats(self) -> list[bool]:
        return [turn > 0 for turn in self._seen.by_seat("opened_turn")]

    @property
    def rack_sizes(self) -> list[int]:
        """By seat."""
        return self._seen.by_seat("rack_sizes")

    @property
    def table(self) -> list[list[Tile]]:
        return write_table(melds_on(self._seen.public["table"]))

    @property
    def pool_size(self) -> int:
        return self._seen.field("pool_size")

    def __repr__(self) -> str:
        return (
            f"Seat {self.seat}, own turn {self.turn}, {'opened' if self.opened else 'not opened'}\n"
            f"Rack: {' '.join(self.rack)}\nTable: {' | '.join(map(' '.join, self.table)) or 'empty'}\n"
            f"Rack sizes: {self.rack_sizes}; pool: {self.pool_size}"
        )
