"""The Hula bots, as classes to play or to subclass."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.settings import Amount, Choice, Count, Digits, Setting, several
from rummy.game.player import Player
from rummy.game.strategy import Search, Strategy, settings_of
from rummy.game.view import suggested
from rummy.hula.bots import policies
from rummy.hula.bots.expert_search import ExpertSearch
from rummy.hula.engine import state
from rummy.hula.rounds.view import View
from rummy.hula.text.legality import Move
from rummy.hula.text.notation import Card
from rummy.kernel.compiling import Record
from rummy.rules.definitions import HulaRules

if TYPE_CHECKING:
    import pandas as pd

WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_text(encoding="utf-8"))
SEARCHED_STAGES = sum(
    1 << each for each in (state.STOPPING, state.CLAIMING, state.TAKING, state.PLAYING, state.DISCARDING)
)


class HulaStrategy(Strategy):
    """The base of all Hula bots. Override any decision; ``super()`` gives the parent's answer.

    Each decision gets the player's ``View``, and is asked only when there is a choice.
    """

    _game = "hula"
    _style: ClassVar[int] = policies.PLAIN
    _weights: ClassVar[dict[str, Any]] = {}
    _stages: ClassVar[dict[str, tuple[int, ...]]] = {
        "should_declare": (state.DECLARING, state.SEVENS_DRAWN),
        "should_stop": (state.STOPPING,),
        "should_take": (state.CLAIMING, state.TAKING),
        "should_register": (state.PLAYING,),
        "hold_back": (state.PLAYING,),
        "next_play": (state.PLAYING,),
        "discard": (state.DISCARDING,),
    }

    def should_declare(self, view: View) -> bool:
        """Return whether to win by declaring a special."""
        return suggested(view, "should_declare")

    def should_stop(self, view: View) -> bool:
        """Return whether to call stop."""
        return suggested(view, "should_stop")

    def should_take(self, view: View) -> bool:
        """Return whether to take the top discard, which must then be played."""
        return suggested(view, "should_take")

    def should_register(self, view: View) -> bool:
        """Return whether to lay a first meld now. Not asked after taking a discard, nor when the hand can go out."""
        return suggested(view, "should_register")

    def hold_back(self, view: View) -> Iterable[str]:
        """Return the cards to keep in hand. Of the rest, as many as possible are laid down."""
        return suggested(view, "hold_back")

    def next_play(self, view: View) -> Move | str | None:
        """Return one of ``view.plays``, or text like ``"meld 4H 5H JK=3H"``. It is asked until it returns None."""
        return suggested(view, "next_play")

    def discard(self, view: View) -> Card | str:
        """Return the card to throw."""
        return suggested(view, "discard")

    def _install(self, bot: Record) -> None:
        parameters = self._parameters()
        bot["style"], bot["stop_at"] = self._style, parameters.get("stop_at", 0)
        bot["stop"] = policies.STOP_RULES.index(parameters.get("stop", "never"))
        records = {"unregistered": bot["keeping"][0], "registered": bot["keeping"][1]}
        for group, weights in self._weights.items():
            for name, weight in weights.items():
                (records[group] if group in records else bot[group])[name] = weight

    def _microseconds(self) -> float:
        return 1


class Random(HulaStrategy):
    """Makes a legal move by chance: takes half the discards it could, holds back some cards, throws any.

    >>> rummy.compare("hula", Random, Beginner, games=100).gain_high < 0
    True
    """

    name = "random"
    _style = policies.RANDOM


class Beginner(HulaStrategy):
    """Lays down all it can, takes any discard it can use, throws its highest card, and never calls stop.

    >>> "stop" in set(rummy.simulate("hula", Beginner, games=100).ending)
    False
    """

    name = "beginner"


class Steady(HulaStrategy):
    """As the beginner, but keeps pairs and connected cards, and calls stop when it expects to gain on the table.

    Args:
        stop: When to call stop: ``"judged"`` (when it expects to gain), ``"never"`` or ``"always"``.
        stop_at: The highest hand sum with which it calls stop.

    >>> "stop" in set(rummy.simulate("hula", Steady(stop="never"), games=100).ending)
    False
    """

    name = "steady"
    _weights = WEIGHTS["steady"]
    _settings: ClassVar[dict[str, Setting]] = {
        "stop": Setting("judged", Choice(policies.STOP_RULES), "When to call stop, of the times it may."),
        "stop_at": Setting(1000, Count(0, 1000), "Never call stop with a sum above this."),
    }


class Hoarder(Steady):
    """As steady, but holds cards back for its first turns, unless it can go out.

    Args:
        give_up: The number of its own turns for which it holds back.
        hold: What it holds: ``"sevens"``, ``"jokers"``, ``"both"``, or ``"melds"`` for everything.
        then: Whether it will ``"meld"`` or ``"discard"`` its 7s and jokers on giving up.
        watch: It also gives up once an opponent holds this many cards or fewer. With 0 it never looks.
        chase: Above 0, it waits only for a hula that is near: while it is unregistered, could lay down a card that
            ``hold`` names, and keeps at most this many strays (cards that it could not lay down) after its discard.
            It then lays down nothing at all, and otherwise plays as steady.
        stop, stop_at: As for ``Steady``.

    >>> Hoarder(give_up=2, hold="sevens")
    hoarder(give_up=2, hold=sevens)
    """

    name = "hoarder"
    _style = policies.HOARDER
    _settings: ClassVar[dict[str, Setting]] = settings_of(Steady) | {
        "give_up": Setting(3, Count(0, 10_000), "The number of own turns for which it holds back."),
        "hold": Setting("both", Choice(tuple(policies.HOARDS)), "7s and jokers, one of the two, or every meld."),
        "then": Setting("meld", Choice(("meld", "discard")), "How it gets rid of its 7s or jokers on giving up."),
        "watch": Setting(0, Count(0, 10), "It also gives up once an opponent holds at most so many cards."),
        "chase": Setting(0, Count(0, 10), "Above 0, it waits only while unregistered, with at most so many strays."),
    }

    def _install(self, bot: Record) -> None:
        super()._install(bot)
        parameters = self._parameters()
        if parameters["hold"] == "melds" and parameters["then"] == "discard":
            raise RummyError("then=discard throws away 7s or jokers. Use it with hold=sevens, jokers or both.")
        if parameters["chase"] and parameters["then"] == "discard":
            raise RummyError("A hoarder with chase lays its cards down when it gives up. Leave out then=discard.")
        bot["watch"] = parameters["watch"]
        bot["chase"] = parameters["chase"]
        bot["give_up"], bot["hoard"] = parameters["give_up"], policies.HOARDS[parameters["hold"]]
        bot["sheds"] = parameters["then"] == "discard"


class Charted(Steady):
    """As steady, but looks up "hold or register" in a chart of ``positions()``.

    When it plays, the games table has the columns ``held_1`` to ``held_4``: the position in which it held back in
    that own turn, or -1.

    Args:
        chart: A hexadecimal number with a bit for each position, where 1 means hold. ``holding`` builds one.
        stop, stop_at: As for ``Steady``.

    >>> early = Charted.holding(Charted.positions().query("turn == 1 and strays == 2").index)
    """

    name = "charted"
    _style = policies.CHARTED
    _settings: ClassVar[dict[str, Setting]] = settings_of(Steady) | {
        "chart": Setting(WEIGHTS["chart"], Digits(state.CHART_CELLS // 4), "A bit for each cell; 1 is hold."),
    }

    @staticmethod
    def positions() -> "pd.DataFrame":
        """Return a table of the kinds of position in which an unregistered player could meld, but not go out.

        ``strays`` are the cards that could not be laid down, and ``shortest`` is the opponents' shortest hand: 1 for
        one or two cards, 3 for three or four. In each column but ``turn``, the highest value means that or more.
        """
        import pandas as pd

        axes = {"turn": range(1, 5), "strays": [2, 3, 4], "sevens": [0, 1, 2], "jokers": [0, 1], "shortest": [1, 3, 5]}
        return pd.MultiIndex.from_product(axes.values(), names=axes).to_frame(index=False).rename_axis("position")

    @classmethod
    def holding(cls, positions: Iterable[int]) -> "Charted":
        """Return the bot that holds in the positions with these numbers, and registers in all others."""
        cells = {Count(0, state.CHART_CELLS - 1).read("position", each) for each in several(positions)}
        return cls(chart=f"{sum(1 << cell for cell in cells):0{state.CHART_CELLS // 4}x}")

    def _columns(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        cells = [rows["held_in"] >> 7 * turn & 127 for turn in range(policies.CHART_TURNS)]
        return {f"held_{n + 1}": np.where(cell, n * state.CELLS_A_TURN + cell, 0) - 1 for n, cell in enumerate(cells)}

    def _install(self, bot: Record) -> None:
        super()._install(bot)
        chart = int(self._parameters()["chart"], 16)
        bot["chart"][:] = [chart >> cell & 1 for cell in range(state.CHART_CELLS)]


class Counter(Steady):
    """Remembers the discards, and who threw and took what: for its own draws, for safe discards, and for stop.

    Args:
        stop, stop_at: As for ``Steady``.

    >>> rummy.compare("hula", Counter, Beginner, games=2000).gain_low > 0
    True
    """

    name = "counter"
    _style = policies.COUNTER
    _weights = WEIGHTS["counter"]


class Expert(Counter):
    """Deals the hidden cards in ways that agree with all it has seen, and plays each candidate move out.

    Args:
        effort: The number of rounds that it plays out for one decision.
        rivalry: The weight of the others' points, from 0 (only its own score counts) to 1 (as in a match).
        stop, stop_at: As for ``Steady``.

    >>> Expert(effort=100)
    expert(effort=100)
    """

    name = "expert"
    _settings: ClassVar[dict[str, Setting]] = settings_of(Counter) | {
        "effort": Setting(7000, Count(0, 1_000_000), "Rounds played out for one decision."),
        "rivalry": Setting(0.3, Amount(0, 1), "What the others' points count: 0 for its own score, 1 for a match."),
    }

    def _install(self, bot: Record) -> None:
        super()._install(bot)
        bot["effort"], bot["rivalry"] = self._parameters()["effort"], self._parameters()["rivalry"]
        if bot["effort"]:
            bot["pauses"] = SEARCHED_STAGES

    def _link(self, bot: Record, rules: HulaRules, network: None, buffers: dict[Any, Any]) -> Search | None:
        return ExpertSearch(Player(Steady()), Player(Counter())) if bot["effort"] else None

    def _microseconds(self) -> float:
        return 500 + 8 * self._parameters()["effort"]
