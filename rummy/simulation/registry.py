"""The games, by name. Each is imported on first use, so that playing one does not load the other."""

from functools import cache

from rummy.game.interface import Game


def _hula() -> Game:
    from rummy.hula.game import Hula

    return Hula()


def _rummikub() -> Game:
    from rummy.rummikub.game import Rummikub

    return Rummikub()


_GAMES = {"hula": _hula, "rummikub": _rummikub}


@cache
def get_game(name: str) -> Game:
    """Return the game that a rule set's ``game`` names."""
    return _GAMES[name]()
