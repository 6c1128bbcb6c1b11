"""``table_bot``: from a notebook's parameter ``bot`` to the players of one game."""

from rummy.core.settings import word
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.simulation.lineup import read_bot
from rummy.simulation.registry import get_game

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
