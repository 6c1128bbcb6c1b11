"""``Tactician``: a bot whose parameters are tactics that a person can name."""

from typing import Any, ClassVar

from rummy.core.language import say, translate
from rummy.core.settings import Choice, Count, Setting, Switch
from rummy.game.strategy import settings_of
from rummy.kernel.compiling import Record
from rummy.rummikub.bots import policies
from rummy.rummikub.bots.strategies import Beginner, RummikubStrategy
from rummy.rummikub.bots.tactics import SIZES
from rummy.rummikub.engine.state import BOX, MAX_SETS

FOR_GOOD = 10_000  # more turns than any game has
_SIZE, _TILES = Choice(SIZES), Count(0, BOX)
_SIZE_WORDS = {
    "most": "as many tiles as you can",
    "points": "as many points as you can",
    "fewest": "as little as you can",
}


class Tactician(RummikubStrategy):
    """Follows tactics that a person can name, within a person's limits. It always goes out when it can.

    With its defaults it plays as ``steady`` does. This one opens small, and then draws until it can go out:

    >>> Tactician(opening="fewest", wait_up_to=160)
    tactician(opening=fewest, wait_up_to=160)
    """

    name = "tactician"
    _style = policies.TACTICIAN
    _settings: ClassVar[dict[str, Setting]] = {
        "delay": settings_of(Beginner)["delay"],
        "opening": Setting("most", _SIZE, "What it opens with: the most tiles, the most points, or few tiles."),
        "wait_up_to": Setting(
            0, _TILES, "Once opened, it draws instead of playing while it has at most so many tiles."
        ),
        "wait_from": Setting(0, _TILES, "It waits only while it has at least so many tiles."),
        "lay": Setting("most", _SIZE, "What it lays when it is not waiting."),
        "keep_fourth": Setting(False, Switch(), "It keeps back the fourth tile of a set, for the next turn."),
        "hold_jokers": settings_of(Beginner)["hold_jokers"],
        "give_up_rack": Setting(0, _TILES, "It lays all the points it can when a rival has at most so many tiles."),
        "give_up_pool": Setting(0, _TILES, "Its endgame begins when the pool has at most so many tiles."),
        "endgame": Setting("most", _SIZE, "What it lays in the endgame, in which it no longer waits or holds back."),
        "sets": Setting(MAX_SETS, Count(0, MAX_SETS), "The most table sets that it takes apart in one move."),
        "tiles": Setting(BOX, Count(1, BOX), "The most tiles that it can lay in one move."),
    }

    def _install(self, bot: Record) -> None:
        bot["style"] = self._style
        for key, value in self._parameters().items():
            bot[key] = SIZES.index(value) if isinstance(value, str) else value

    def _microseconds(self) -> float:
        return 400 if self._parameters()["sets"] == MAX_SETS else 1000

    def _in_words(self, jokers: int) -> str:
        tactic = self._parameters() if jokers else self._parameters() | {"hold_jokers": 0}
        return " ".join(_advice(**tactic))


def _advice(**tactic: Any) -> list[str]:
    """Return the tactics as sentences of advice, in the reader's language."""
    opening, lay, endgame = (translate(_SIZE_WORDS[tactic[key]]) for key in ("opening", "lay", "endgame"))
    low, high = max(tactic["wait_from"], 1), tactic["wait_up_to"]
    lines = []
    if tactic["delay"]:
        lines.append(say("Do not open before your turn {turn}.", turn=tactic["delay"] + 1))
    lines.append(say("Open with {size}.", size=opening))
    if low > high:
        lines.append(say("Then lay {size} in every turn.", size=lay))
    elif (low, high) == (1, BOX):
        lines.append(say("Then draw in every turn, until you can go out in one move."))
    else:
        rack = say("{low} or more", low=low) if high == BOX else say("{low} to {high}", low=low, high=high)
        lines.append(say("Then, while you have {rack} tiles, draw unless you can go out.", rack=rack))
        lines.append(say("With any other number, lay {size}.", size=lay))
    if tactic["keep_fourth"]:
        lines.append(say("Keep back the fourth tile of a set."))
    if tactic["hold_jokers"] == FOR_GOOD:
        lines.append(say("Keep your jokers, except to open or to go out."))
    elif tactic["hold_jokers"]:
        lines.append(
            say("Keep your jokers up to your turn {turn}, except to open or to go out.", turn=tactic["hold_jokers"])
        )
    if tactic["give_up_rack"]:
        lines.append(
            say("If anyone else's rack is down to {n}, lay as many points as you can.", n=tactic["give_up_rack"])
        )
    if tactic["give_up_pool"]:
        lines.append(
            say("Once the pool is down to {n}, lay {size} in every turn.", n=tactic["give_up_pool"], size=endgame)
        )
    else:
        lines.append(say("Once the pool is empty, lay {size} in every turn.", size=endgame))
    return lines
