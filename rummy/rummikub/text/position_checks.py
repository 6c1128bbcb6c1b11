"""Refuse a typed position that no game can reach. ``solve`` takes any tiles, so only ``advise`` asks."""

from collections.abc import Mapping
from typing import Any

from rummy.core.arguments import argument
from rummy.core.errors import RummyError
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.engine.actions import box_size
from rummy.rummikub.engine.conversions import places_on
from rummy.rummikub.solver.turn import Position


def missing_tiles(rules: RummikubRules, position: Position, sizes: list[int]) -> int:
    """Return the fewest tiles that were left out of the table. The racks and the table hold at least the deal."""
    seen = position.rack.total() + sum(sizes) + places_on(position.table).total()
    return max(rules.players * rules.rack_size - seen, 0)


def check_position(
    rules: RummikubRules, position: Position, sizes: list[int], opened: list[bool], typed: Mapping[str, Any]
) -> None:
    """Raise ``RummyError`` if the tiles cannot be counted up. The table may be given in part.

    ``sizes`` and ``opened`` are the opponents', and ``typed`` has the arguments of ``advise``.
    """
    held, deal = position.rack.total(), rules.players * rules.rack_size
    whole_rack = f"A player who has not opened holds at least {rules.rack_size} tiles"
    if position.opening and held < rules.rack_size:
        raise RummyError(
            f"{whole_rack}, and your rack has {held}. Give all of it, or if you have opened, leave out "
            f"{argument('opening', True)}. To see only whether some tiles make an opening, use solve."
        )
    if any(size < rules.rack_size and not answer for size, answer in zip(sizes, opened, strict=True)):
        raise RummyError(
            f"{whole_rack}, and the opponents hold {', '.join(map(str, sizes))}. "
            f"Check {argument('opened')}, and give {argument('opponents')}."
        )
    anyone_opened = any(opened) or not position.opening
    if position.table and not anyone_opened:
        raise RummyError(
            f"The table has sets, so somebody has opened. Check {argument('opened')} and {argument('opening')}."
        )
    fix = f"Give its sets as {argument('table')}, and check {argument('rack')} and {argument('opponents')}."
    if typed["table"] is None:
        if 2 * (missing := missing_tiles(rules, position, sizes)) > deal:
            raise RummyError(
                f"By the sizes of the racks, the table has at least {missing} tiles. That is most of the deal, so it "
                f"cannot be taken for empty. {fix}"
            )
    elif anyone_opened and not position.table:
        # A time-out may lose every set, but the racks then hold all of the deal, and the penalty too.
        if held + sum(sizes) < min(deal + rules.penalty_tiles, box_size(rules)):
            raise RummyError(
                f"By the racks, or by what you say, somebody has opened. So the table cannot be empty. {fix}"
            )
