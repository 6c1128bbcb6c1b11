"""From a notebook's parameters ``bot`` and ``scoring`` to the user's table: who plays there, and for what."""

from collections.abc import Callable
from typing import Any

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.settings import word
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.simulation.lineup import read_bot
from rummy.simulation.registry import get_game
from rummy.simulation.strategy_files import run_file

# They play as a family does. In Rummikub, that means taking only a few sets apart in one move.
_USUAL = {"hula": "steady", "rummikub": "tactician(sets=2, tiles=12)"}


def table_bot(rules: Rules, bot: str | None = None) -> str:
    """Return the bot that fills a table under these rules, for a notebook that may be about both games.

    Args:
        rules: The rules of one game, as ``start`` returns them.
        bot: The notebook's parameter. None, or a bot that only the other game has, gives this game's usual players.

    Raises:
        RummyError: If neither game has such a bot.

    >>> table_bot(rummy.load_rules("rummikub"), "counter")
    'tactician(sets=2, tiles=12)'
    """
    games = [game for game in RULE_CLASSES if word(str(bot).partition("(")[0]) in get_game(game).bots]
    if bot is None or (games and rules.game not in games):
        return _USUAL[rules.game]
    return read_bot(rules.game, bot).label


def table_scoring(scoring: Callable[..., Any] | str | None) -> Callable[..., Any] | None:
    """Return a table's own scoring: a function of the games table that gives each row's payoff.

    Args:
        scoring: The notebook's parameter: such a function, its place as ``"ours.py:payoff"``, or None for none.

    Raises:
        RummyError: If the file or the function cannot be found.

    >>> table_scoring(None) is None
    True
    """
    if not scoring or callable(scoring):
        return scoring or None
    file, _, name = str(scoring).rpartition(":")
    if not file.endswith(".py"):
        raise RummyError(f"scoring is a function, or its file and name like ours.py:payoff, not {quoted(scoring)}.")
    functions = {key: each for key, each in vars(run_file(file)[0]).items() if callable(each)}
    if name not in functions:
        raise RummyError(f"{file} has no function {quoted(name)}. {nearest(name, functions)}")
    return functions[name]
