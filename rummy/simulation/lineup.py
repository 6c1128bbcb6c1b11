"""From what a user calls a bot to a strategy, and from strategies to a table."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import zip_longest
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted, reason_for
from rummy.core.settings import SEED, word
from rummy.game.copies import Copier
from rummy.game.strategy import Strategy, fingerprint_of, label_of, with_distinct_labels
from rummy.game.table import BaseTable, Results
from rummy.rules.definitions import Rules
from rummy.rules.loading import RulesLike, load_rules, parse_overrides
from rummy.simulation.repeatability import global_random_state, warn_of

BotLike = str | Strategy | type[Strategy]
BotsLike = BotLike | Sequence[BotLike]
_CALL = re.compile(r"([^()]*)(?:\(([^()]*)\))?\s*")


def table_class(game: str) -> type[BaseTable]:
    return import_module(f"rummy.{game}.bots.table").Table


def built_in(game: str) -> dict[str, type[Strategy]]:
    return import_module(f"rummy.{game}.bots.strategies").BOTS


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    match = _CALL.fullmatch(unicodedata.normalize("NFKC", text[:1000]))
    if not match or len(text) > 1000:
        raise RummyError(f"Cannot read the bot {quoted(text)}. Write it like steady or hoarder(give_up=4).")
    return word(match[1]), parse_overrides(match[2])


def read_bot(game: str, bot: BotLike) -> Strategy:
    """Text is parsed, never evaluated."""
    if isinstance(bot, str):
        if ".py:" in bot:
            raise RummyError(f"{quoted(bot)} is for the command line. In Python, import the class and give that.")
        name, parameters = _parse(bot)
        if name not in built_in(game):
            raise RummyError(f"Unknown {game} bot {quoted(name)}. {nearest(name, built_in(game))}")
        bot = built_in(game)[name]()._changed(parameters)
    elif isinstance(bot, type) and issubclass(bot, Strategy):
        bot = instance_of(bot, [], {})
    if not isinstance(bot, Strategy):
        raise RummyError(f"{quoted(bot)} is not a bot. Give a bot's name, or subclass one, like rummy.{game}.Steady.")
    if bot._game != game:
        raise RummyError(f"{bot!r} plays {bot._game}, but the rules are {game}. Use a bot of rummy.{game}.")
    return bot


def instance_of(kind: type[Strategy], unnamed: list[Any], named: dict[str, Any]) -> Strategy:
    before = global_random_state()
    try:
        made = kind(*unnamed, **named)
    except RummyError:
        raise
    except Exception as error:
        called = isinstance(error, TypeError) and not (error.__traceback__ and error.__traceback__.tb_next)
        fix = f"Give its arguments as in {kind.__name__}(key=value), or defaults." if called else "Mend its __init__."
        raise RummyError(f"Cannot make a {kind.__name__}: {reason_for(error)}. {fix}") from error
    if made._own_classes() and global_random_state() != before:
        warn_of([f"{kind.__name__} drew global random numbers as it was made, so the run cannot be repeated."])
    return made


@dataclass(frozen=True)
class Lineup:
    """Rules, a strategy for each seat, and a seed: all that decides game number n."""

    rules: Rules
    strategies: tuple[Strategy, ...]
    seed: int

    @classmethod
    def of(cls, rules: RulesLike, bots: BotsLike, seed: int, weights: Sequence[str | None] = ()) -> "Lineup":
        """``weights`` are a stored run's, by seat."""
        loaded = load_rules(rules)
        listed: list[Any] = list(bots) if isinstance(bots, list | tuple) else [bots]
        if len(listed) not in (1, loaded.players):
            raise RummyError(
                f"{len(listed)} bots were given for {loaded.players} players. Give 1 for every seat or "
                f"{loaded.players}, one a seat" + (f", or set players={len(listed)}." if 2 <= len(listed) <= 6 else ".")
            )
        read = with_distinct_labels([read_bot(loaded.game, bot) for bot in listed]) * (loaded.players // len(listed))
        strategies = tuple(each._at(loaded, name) for each, name in zip_longest(read, weights[: len(read)]))
        lineup = cls(loaded, strategies, SEED.read("seed", seed))
        lineup.table()  # refuses a faulty strategy before any work starts
        return lineup

    @classmethod
    def among(cls, rules: Rules, bot: BotLike, field: BotsLike, seed: int) -> "Lineup":
        """The bot in seat 0, and after it the field: one bot for all other seats, or one for each."""
        others: list[Any] = list(field) if isinstance(field, list | tuple) else [field]
        if len(others) not in (1, rules.players - 1):
            raise RummyError(
                f"The field has {len(others)} bots, and {rules.players} players leave {rules.players - 1} other seats. "
                "Give one bot for all of them, or one for each."
            )
        others = [read_bot(rules.game, each) for each in others]
        return cls.of(rules, [bot, *others * ((rules.players - 1) // len(others))], seed)

    @property
    def labels(self) -> list[str]:
        return [label_of(strategy) for strategy in self.strategies]

    @cached_property
    def identities(self) -> tuple[str, ...]:
        digests = {
            key: fingerprint_of(each).digest for key, each in {id(each): each for each in self.strategies}.items()
        }
        return tuple(digests[id(each)] for each in self.strategies)

    @cached_property
    def _copiers(self) -> list[Copier]:
        """Kept from one batch's table to the next."""
        return [Copier(each) for each in self.strategies]

    @property
    def weights(self) -> dict[str, list[str | None]]:
        """For a file's header: each seat's network, if any seat has one."""
        names = [strategy._network and strategy._network.name for strategy in self.strategies]
        return {"weights": names} if any(names) else {}

    @property
    def microseconds(self) -> float:
        return sum(each._microseconds() + 300 * len(each._overridden()) for each in self.strategies)

    def table(self) -> BaseTable:
        table = table_class(self.rules.game)(self.rules, self.strategies, self.seed)
        table.copiers = self._copiers
        return table

    def play(self, numbers: range) -> Results:
        return self.table().play(
            np.arange(numbers.start, numbers.stop, dtype=np.int64), np.zeros(len(numbers), np.int64)
        )

    def turned(self, seat: int) -> "Lineup":
        """The same players in the same order, with the first of them in this seat."""
        return replace(self, strategies=self.strategies[-seat:] + self.strategies[:-seat])
