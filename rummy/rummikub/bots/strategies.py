"""The Rummikub bots, as classes to play or to subclass."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, ClassVar

from rummy.core.settings import Amount, Choice, Count, Name, Setting
from rummy.game import networks
from rummy.game.effective_rules import effective_rules
from rummy.game.networks import Network
from rummy.game.strategy import Strategy, settings_of
from rummy.game.view import suggested
from rummy.kernel.compiling import Record
from rummy.rules.definitions import RummikubRules, as_numbers
from rummy.rummikub.bots import policies
from rummy.rummikub.bots.table import Table
from rummy.rummikub.bots.view import View
from rummy.rummikub.engine import state


class RummikubStrategy(Strategy):
    """Override any decision. ``super()`` gives the parent's answer."""

    _game = "rummikub"
    _style: ClassVar[int]
    _stages: ClassVar[dict[str, tuple[int, ...]]] = {
        "hold_back": (state.HOLDING,),
        "should_open": (state.MOVING,),
        "play": (state.MOVING,),
    }

    def hold_back(self, view: View) -> Iterable[str]:
        """The tiles that the parent may not use in this turn."""
        return []

    def should_open(self, view: View) -> bool:
        """Whether to open now. Asked when the parent would."""
        return suggested(view, "should_open")

    def play(self, view: View) -> list[list[str]] | str | None:
        """The whole table after your move, such as ``view.most_tiles()`` gives, or None to draw."""
        return suggested(view, "play")

    def _install(self, bot: Record) -> None:
        parameters = self._parameters()
        bot["style"], bot["by_points"] = self._style, parameters.pop("maximise", "") == "points"
        for key, value in parameters.items():
            bot[key] = value

    def _microseconds(self) -> float:
        return 150

    def _limits(self) -> dict[str, int]:
        if self._style in (policies.RANDOM, policies.BEGINNER):
            return {"sets": 0}
        parameters = self._parameters()
        unlimited = {"sets": state.MAX_SETS, "tiles": state.BOX}
        return {key: parameters[key] for key, most in unlimited.items() if parameters.get(key, most) < most}


class Random(RummikubStrategy):
    """Draws one time in four; else plays as the beginner would with a random part of its rack.

    >>> rummy.compare("rummikub", Random, Steady, games=100).gain_high < 0
    True
    """

    name = "random"
    _style = policies.RANDOM


class Beginner(RummikubStrategy):
    """Lays its own sets and adds single tiles to the table, but never moves a tile that is down.

    >>> Beginner(hold_jokers=5)
    beginner(hold_jokers=5)
    """

    name = "beginner"
    _style = policies.BEGINNER
    _settings: ClassVar[dict[str, Setting]] = {
        "delay": Setting(0, Count(0, 10_000), "Own turns for which it does not open, unless it can go out."),
        "hold_jokers": Setting(0, Count(0, 10_000), "Own turns for which it keeps jokers, but to open or go out."),
        "maximise": Setting("tiles", Choice(("tiles", "points")), "What makes a move the best."),
    }


class Rearranger(Beginner):
    """For each of its tiles, tries rearranging the few sets nearest to that tile.

    >>> Rearranger(sets=2)
    rearranger(sets=2)
    """

    name = "rearranger"
    _style = policies.REARRANGER
    _settings: ClassVar[dict[str, Setting]] = settings_of(Beginner) | {
        "sets": Setting(2, Count(0, state.MAX_SETS), "The most table sets that it takes apart in one move."),
    }


class Steady(Beginner):
    """Makes the solver's best move in every turn.

    >>> int(rummy.simulate("rummikub", Steady(delay=3), games=5).opened_turn.min())
    4
    """

    name = "steady"
    _style = policies.STEADY


class Fallible(Steady):
    """Attempts the best move, and may run out of time. Its time model is an assumption, not a measurement.

    >>> Fallible(think=20, nerve=1)
    fallible(think=20, nerve=1)
    """

    name = "fallible"
    _style = policies.FALLIBLE
    _settings: ClassVar[dict[str, Setting]] = settings_of(Beginner) | {
        "think": Setting(10, Amount(0, 86_400), "Assumed seconds to begin a rearrangement."),
        "per_set": Setting(10, Amount(0, 86_400), "Assumed seconds for each set taken apart."),
        "spread": Setting(0.6, Amount(0, 1), "The time taken varies evenly by this share either way."),
        "nerve": Setting(1.5, Amount(0, 100_000), "It attempts moves expected to take up to this many clocks."),
        "spill": Setting(0.25, Amount(0, 1), "The chance that one set cannot be restored after a time-out."),
    }


@lru_cache(maxsize=4096)
def effective(rules: RummikubRules) -> RummikubRules:
    """Return the rules that matter, to players who empty the pool and to those who go out before that."""
    return effective_rules(rules, Table, [Beginner(), Steady(hold_jokers=10)], deals=200)


class Master(RummikubStrategy):
    """Chooses to wait, to lay a little or to lay all that it can, by a network that was trained against a league.

    >>> rummy.compare("rummikub", Master, Steady, games=100).gain_low > 0
    True
    """

    name = "master"
    _style = policies.MASTER
    _settings: ClassVar[dict[str, Setting]] = {
        "delay": settings_of(Beginner)["delay"],
        "hold_jokers": settings_of(Beginner)["hold_jokers"],
        "weights": Setting("best", Name(), "The name of its network. The best is the newest that is shipped."),
    }

    def _load_network(self, rules: RummikubRules, name: str | None, loaded: Network | None) -> Network:
        asked = networks.requested(self._parameters()["weights"], name, loaded, state.LAYERS)
        return asked or networks.named(networks.current_names()["rummikub"], state.LAYERS)

    def _install(self, bot: Record) -> None:
        parameters = self._parameters()
        bot["style"], bot["delay"], bot["hold_jokers"] = self._style, parameters["delay"], parameters["hold_jokers"]

    def _link(self, bot: Record, rules: RummikubRules, network: Network, buffers: dict[Any, Any]) -> None:
        for name, numbers in network.layers.items():
            bot["network"][name] = numbers
        bot["rules"] = as_numbers(rules if network.reads_every_rule else effective(rules))

    def _microseconds(self) -> float:
        return 300
