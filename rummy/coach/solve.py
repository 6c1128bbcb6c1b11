"""``solve``: the best Rummikub move, and its picture."""

from collections import Counter
from dataclasses import dataclass, field

from rummy.core.arguments import argument
from rummy.core.errors import RummyError
from rummy.core.language import singular
from rummy.core.notation import Typed, TypedTable
from rummy.core.settings import Choice, is_on
from rummy.plots.drawing import html_pieces, html_rows, text_pieces
from rummy.rules.definitions import RummikubRules
from rummy.rules.loading import RulesLike, load_rules
from rummy.rummikub.engine.conversions import places_on
from rummy.rummikub.solver.turn import best_turn, rack_sum, worth
from rummy.rummikub.text.notation import write_hand, write_table
from rummy.rummikub.text.position_parser import read_position


@dataclass(frozen=True, repr=False)
class Solution:
    """A best move. ``points`` is an opening's worth, or else what the rack's sum falls by.

    Under ``play_after_opening``, ``opening`` has those of the tiles ``played`` that make the opening.
    """

    played: list[str]
    table: list[list[str]]
    points: int
    rack: list[str]
    rack_before: list[str]
    table_before: list[list[str]]
    opening: list[str] = field(default_factory=list)

    def _title(self) -> str:
        if not self.played:
            return "Nothing can be played: draw a tile."
        if later := " ".join((Counter(self.played) - Counter(self.opening or self.played)).elements()):
            return f"Open with {' '.join(self.opening)} for {self.points} points, and then play {later}."
        if self.opening:
            return f"Play {' '.join(self.played)} for {self.points} points."
        return singular(f"Play {' '.join(self.played)}: your rack's penalty falls by {self.points} points.")

    def _rows(self) -> list[tuple[str, list[list[str]], list[list[str]] | None]]:
        """Each has what it is marked against."""
        before = [("Table before", self.table_before, None), ("Rack before", [self.rack_before], [self.rack])]
        after = [("Table after", self.table, self.table_before), ("Rack after", [self.rack], None)]
        return [*before, *after] if self.played else before

    def _text(self, colour: bool) -> str:
        rows = (f"{label + ':':14}{text_pieces('rummikub', sets, colour, old)}" for label, sets, old in self._rows())
        return "\n".join([self._title(), *rows])

    def __format__(self, spec: str) -> str:
        """``format(it, "colour")`` is for a terminal that shows colours."""
        return self._text(True) if spec == "colour" else format(repr(self), spec)

    def __repr__(self) -> str:
        return self._text(False)

    def _repr_html_(self) -> str:
        return html_rows(
            self._title(), ((label, html_pieces("rummikub", sets, old)) for label, sets, old in self._rows())
        )


def solve(
    rules: RulesLike = "rummikub",
    *,
    rack: Typed,
    table: TypedTable = "",
    opening: bool = False,
    maximise: str = "tiles",
) -> Solution:
    """The Rummikub move that plays the most ``"tiles"`` or ``"points"``; of equal moves, one that spares the table.

    The ``table`` may be loose tiles in any order. A table joker with no name is read by where it stands:
    ``R5 R6 J`` has it as the 7. That matters under ``table_joker: locked``. To say otherwise name it, as in
    ``R5 J=B5 J=K5``.

    >>> solve(rack="R10 B10 J K2", opening=True).points
    30
    """
    loaded, opening = load_rules(rules), is_on("opening", opening)
    if not isinstance(loaded, RummikubRules):
        raise RummyError("solve is for Rummikub. For a Hula position, use advise.")
    by_points = Choice(("tiles", "points")).read(argument("maximise"), maximise) == "points"
    position = read_position(loaded, rack, table, opening)
    turn = best_turn(loaded, position, by_points)
    played = places_on(turn.table) - places_on(position.table)
    points = worth(turn.opening) if opening else rack_sum(loaded, played)

    def names(places: Counter[int]) -> list[str]:
        return list(map(str, write_hand(places)))

    before, after = ([list(map(str, meld)) for meld in write_table(sets)] for sets in (position.table, turn.table))
    racks = names(position.rack - played), names(position.rack)
    return Solution(names(played), after, points, *racks, before, names(places_on(turn.opening)))
