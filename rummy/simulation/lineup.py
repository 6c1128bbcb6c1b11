"""Turn a user's bots into ``Player`` objects, and seat them in a ``Lineup``, which can play any game number."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted, reason_for
from rummy.core.settings import SEED, word
from rummy.game.interface import Game
from rummy.game.player import Label, Player, with_distinct_labels
from rummy.game.strategy import Strategy, own_classes
from rummy.game.table import BaseTable
from rummy.rules.definitions import Rules
from rummy.rules.loading import RulesLike, load_rules, parse_overrides
from rummy.simulation.registry import get_game
from rummy.simulation.repeatability import global_random_state, warn_unrepeatable

BotLike = str | Strategy | type[Strategy] | Player
BotsLike = BotLike | Sequence[BotLike]
_CALL = re.compile(r"([^()]*)(?:\(([^()]*)\))?\s*")


def _from_text(game: str, text: str) -> Player:
    if ".py:" in text:
        raise RummyError(f"{quoted(text)} is for the command line. In Python, import the class and give that.")
    match = _CALL.fullmatch(unicodedata.normalize("NFKC", text[:1000]))
    if not match or len(text) > 1000:
        raise RummyError(f"Cannot read the bot {quoted(text)}. Write it like steady or hoarder(give_up=4).")
    name, parameters, bots = word(match[1]), parse_overrides(match[2]), get_game(game).bots
    if name not in bots:
        raise RummyError(f"Unknown {game} bot {quoted(name)}. {nearest(name, bots)}")
    return Player(bots[name]()).with_parameters(parameters)


def read_bot(game: str, bot: BotLike) -> Player:
    """Return the player for a bot's text, class or object. Text is parsed, never evaluated."""
    if isinstance(bot, Label) and bot.player.is_custom:
        bot = replace(bot.player, network=None, alias="")  # other rules may need another network
    if isinstance(bot, str):
        return _from_text(game, bot)
    if isinstance(bot, type) and issubclass(bot, Strategy):
        bot = instance_of(bot, [], {})
    player = Player(bot) if isinstance(bot, Strategy) else bot
    if not isinstance(player, Player):
        raise RummyError(f"{quoted(bot)} is not a bot. Give a bot's name, or subclass one, like rummy.{game}.Steady.")
    if player.game != game:
        raise RummyError(f"{player.label} plays {player.game}, but the rules are {game}. Use a bot of rummy.{game}.")
    return player


def as_list(bots: BotsLike) -> list[Any]:
    """Return one bot, or a list or tuple of them, as a list."""
    return list(bots) if isinstance(bots, list | tuple) else [bots]


def instance_of(kind: type[Strategy], unnamed: list[Any], named: dict[str, Any]) -> Strategy:
    """Call a strategy's class with these arguments. Whatever goes wrong becomes a ``RummyError``."""
    before = global_random_state()
    try:
        made = kind(*unnamed, **named)
    except RummyError:
        raise
    except Exception as error:
        called = isinstance(error, TypeError) and not (error.__traceback__ and error.__traceback__.tb_next)
        fix = f"Give its arguments as in {kind.__name__}(key=value), or defaults." if called else "Mend its __init__."
        raise RummyError(f"Cannot make a {kind.__name__}: {reason_for(error)}. {fix}") from error
    if own_classes(made) and global_random_state() != before:
        problem = f"{kind.__name__} drew global random numbers as it was made, so the run cannot be repeated."
        warn_unrepeatable([problem])
    return made


@dataclass(frozen=True)
class Lineup:
    """Rules, a player for each seat, and a seed: all that decides how game number n goes."""

    rules: Rules
    players: tuple[Player, ...]
    seed: int

    @classmethod
    def of(cls, rules: RulesLike, bots: BotsLike, seed: int, weights: Sequence[str | None] = ()) -> "Lineup":
        """Seat one bot everywhere, or one in each seat. ``weights`` are a stored run's, by seat."""
        loaded, listed = load_rules(rules), as_list(bots)
        if len(listed) not in (1, loaded.players):
            raise RummyError(
                f"{len(listed)} bots were given for {loaded.players} players. Give 1 for every seat or "
                f"{loaded.players}, one a seat" + (f", or set players={len(listed)}." if 2 <= len(listed) <= 6 else ".")
            )
        read = with_distinct_labels([read_bot(loaded.game, bot) for bot in listed]) * (loaded.players // len(listed))
        seats = list(zip_longest(read, weights[: len(read)]))
        seated = {(player, name): player.seated(loaded, name) for player, name in dict.fromkeys(seats)}
        lineup = cls(loaded, tuple(seated[seat] for seat in seats), SEED.read("seed", seed))
        lineup.table()  # refuses a faulty strategy before any work starts
        return lineup

    @classmethod
    def among(cls, rules: Rules, bot: BotLike, field: BotsLike, seed: int) -> "Lineup":
        """Seat the bot first, and after it the field: one bot for all other seats, or one for each."""
        others = as_list(field)
        if len(others) not in (1, rules.players - 1):
            raise RummyError(
                f"The field has {len(others)} bots, and {rules.players} players leave {rules.players - 1} other seats. "
                "Give one bot for all of them, or one for each."
            )
        others = [read_bot(rules.game, each) for each in others]
        return cls.of(rules, [bot, *others * ((rules.players - 1) // len(others))], seed)

    @property
    def game(self) -> Game:
        return get_game(self.rules.game)

    @property
    def labels(self) -> list[str]:
        return [player.label for player in self.players]

    @property
    def identities(self) -> tuple[str, ...]:
        return tuple(player.identity for player in self.players)

    @property
    def weights(self) -> dict[str, list[str | None]]:
        """The entry for a file's header that names each seat's network, if any seat has one."""
        names = [player.network and player.network.name for player in self.players]
        return {"weights": names} if any(names) else {}

    @property
    def microseconds(self) -> float:
        """Roughly how long a game takes."""
        return self.game.slowness(self.rules) * sum(player.microseconds for player in self.players)

    def table(self) -> BaseTable:
        """Return a new table with these players."""
        return self.game.table(self.rules, self.players, self.seed)

    def play(self, numbers: range) -> np.ndarray:
        """Play the games with these numbers, and return the engine's row for each game and seat."""
        games = np.arange(numbers.start, numbers.stop, dtype=np.int64)
        return self.table().play(games, np.zeros_like(games))

    def rotated(self, seat: int) -> "Lineup":
        """Return the same players in the same order, with the first of them in this seat."""
        return replace(self, players=self.players[-seat:] + self.players[:-seat])
