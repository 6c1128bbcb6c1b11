"""From what a user calls a bot to a strategy, and from strategies to a table."""

import importlib.util
import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.values import SEED, word
from rummy.game.strategy import Strategy
from rummy.game.table import BaseTable, Results
from rummy.rules.definitions import Rules
from rummy.rules.loading import RulesLike, load_rules, parse_overrides

BotLike = str | Strategy | type[Strategy]
BotsLike = BotLike | Sequence[BotLike]
_CALL = re.compile(r"([^()]*)(?:\(([^()]*)\))?\s*")
_FILE = re.compile(r"(.+\.py):(\w+)(\(.*\))?", re.DOTALL)


def table_class(game: str) -> type[BaseTable]:
    return import_module(f"rummy.{game}.table").Table


def built_in(game: str) -> dict[str, type[Strategy]]:
    return import_module(f"rummy.{game}.strategies").BOTS


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    match = _CALL.fullmatch(unicodedata.normalize("NFKC", text[:1000]))
    if not match or len(text) > 1000:
        raise RummyError(f"Cannot read the bot {quoted(text)}. Write it like steady or hoarder(give_up=4).")
    return word(match[1]), parse_overrides(match[2])


def read_bot(game: str, bot: BotLike) -> Strategy:
    """Text is parsed, never evaluated."""
    if isinstance(bot, str):
        name, parameters = _parse(bot)
        if name not in built_in(game):
            raise RummyError(f"Unknown {game} bot {quoted(name)}. {nearest(name, built_in(game))}")
        bot = built_in(game)[name]()._changed(parameters)
    elif isinstance(bot, type) and issubclass(bot, Strategy):
        bot = _instance(bot, {})
    if not isinstance(bot, Strategy):
        raise RummyError(f"{quoted(bot)} is not a bot. Give a bot's name, or subclass one, like rummy.{game}.Steady.")
    if bot._game != game:
        raise RummyError(f"{bot!r} plays {bot._game}, but the rules are {game}. Use a bot of rummy.{game}.")
    return bot


def _instance(kind: type[Strategy], parameters: dict[str, Any]) -> Strategy:
    try:
        return kind(**parameters)
    except TypeError as error:
        raise RummyError(f"Cannot make a {kind.__name__}: {error}. Give its arguments defaults.") from None


def from_command_line(text: str) -> BotLike:
    """``path/to/file.py:Name`` runs that file. Only a user's own argument comes here, never a name from data."""
    match = _FILE.fullmatch(text.strip())
    if not match:
        if text.strip().endswith(".py"):
            raise RummyError(f"Name the class in the file too, like {text}:MyBot.")
        return text
    path = Path(match[1]).expanduser()
    spec = importlib.util.spec_from_file_location("_strategy_file", path)
    if not (path.is_file() and spec and spec.loader):
        raise RummyError(f"There is no file {path}. Give a strategy as path/to/file.py:Name.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))  # so that it can import its neighbours
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise RummyError(f"{path} failed to load: {type(error).__name__}: {error}") from None
    finally:
        del sys.modules[spec.name]
    found = {name: kind for name, kind in vars(module).items() if isinstance(kind, type) and issubclass(kind, Strategy)}
    if match[2] not in found:
        help_ = nearest(match[2], found) if found else "Subclass a bot, like rummy.hula.Steady."
        raise RummyError(f"{path} has no strategy {match[2]}. {help_}")
    return _instance(found[match[2]], _parse(match[3] or "")[1])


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
        read = [read_bot(loaded.game, bot) for bot in listed] * (loaded.players // len(listed))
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
        return cls.of(rules, [bot, *others * ((rules.players - 1) // len(others))], seed)

    @property
    def labels(self) -> list[str]:
        return [repr(strategy) for strategy in self.strategies]

    @property
    def weights(self) -> dict[str, list[str | None]]:
        """For a file's header: each seat's network, if any seat has one."""
        names = [strategy._network and strategy._network.name for strategy in self.strategies]
        return {"weights": names} if any(names) else {}

    @property
    def microseconds(self) -> float:
        return sum(each._microseconds() + 300 * len(each._overridden()) for each in self.strategies)

    def table(self) -> BaseTable:
        return table_class(self.rules.game)(self.rules, self.strategies, self.seed)

    def play(self, numbers: range) -> Results:
        return self.table().play(
            np.arange(numbers.start, numbers.stop, dtype=np.int64), np.zeros(len(numbers), np.int64)
        )

    def turned(self, seat: int) -> "Lineup":
        """The same players in the same order, with the first of them in this seat."""
        return replace(self, strategies=self.strategies[-seat:] + self.strategies[:-seat])
