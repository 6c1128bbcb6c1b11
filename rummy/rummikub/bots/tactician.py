"""``Tactician``: a bot whose parameters are tactics that a person can name."""

from typing import Any, ClassVar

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

    def _in_words(self) -> str:
        return " ".join(_advice(**self._parameters()))


def _advice(**tactic: Any) -> list[str]:
    """Return the tactics as sentences of advice."""
    lines = []
    if tactic["delay"]:
        lines.append(f"Do not open before your turn {tactic['delay'] + 1}.")
    lines.append(f"Open with {_SIZE_WORDS[tactic['opening']]}.")
    low, high, play = max(tactic["wait_from"], 1), tactic["wait_up_to"], _SIZE_WORDS[tactic["lay"]]
    if low > high:
        lines.append(f"Then lay {play} in every turn.")
    elif (low, high) == (1, BOX):
        lines.append("Then draw in every turn, until you can go out in one move.")
    else:
        rack = f"{low} or more" if high == BOX else f"{low} to {high}"
        lines.append(f"Then, while you have {rack} tiles, draw unless you can go out. Otherwise lay {play}.")
    if tactic["keep_fourth"]:
        lines.append("Keep back the fourth tile of a set.")
    if tactic["hold_jokers"]:
        until = "" if tactic["hold_jokers"] == FOR_GOOD else f" up to your turn {tactic['hold_jokers']}"
        lines.append(f"Keep your jokers{until}, except to open or to go out.")
    if tactic["give_up_rack"]:
        lines.append(f"If anyone else's rack is down to {tactic['give_up_rack']}, lay {_SIZE_WORDS['points']}.")
    pool = f"down to {tactic['give_up_pool']}" if tactic["give_up_pool"] else "empty"
    lines.append(f"Once the pool is {pool}, lay {_SIZE_WORDS[tactic['endgame']]} in every turn.")
    return lines
