"""The names of the players at a practice table, which its reviews and replays use too."""

from collections.abc import Sequence

from rummy.core.language import say
from rummy.hula.text.move_parser import Move, caption_for, words

YOU = "you"  # in the place of a bot's name


def player_names(bots: object, players: int) -> list[str]:
    """Return each seat's name, or no names if these are not the ``bots`` of a practice table.

    A bot's number counts from the person, so it stays the same when the seats turn.
    """
    if not isinstance(bots, list) or len(bots) != players or bots.count(YOU) != 1:
        return []
    kinds = ["".join(filter(str.isprintable, str(bot))).partition("(")[0].partition(" #")[0] for bot in bots]
    mine = bots.index(YOU)
    return [say("You") if seat == mine else f"{kind} {(seat - mine) % players}" for seat, kind in enumerate(kinds)]


def caption(name: str, move: Move, table: Sequence[Sequence[str]]) -> str:
    """Return a line that says who made the move. ``table`` is as it was before the move."""
    return f"{name}: {words(move, table)}" if name == say("You") else caption_for(name, move, table)
