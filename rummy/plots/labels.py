"""The words and number formats with which a result labels itself in plots, tables and sentences.

They come from the record that ``sweep`` leaves in a table's ``attrs``. Any other table is shown as it is.
"""

import re
from collections.abc import Hashable
from typing import Any

import pandas as pd

from rummy.core.language import say, singular, translate

KEY = "experiment"

_GAMES_ARE_CALLED = {"hula": "rounds"}
_GAINS = {"rounds": "gain a round", "games": "gain a game", "matches": "gain a match"}
_SHARES = {"rounds": "share of rounds", "games": "share of games", "matches": "share of matches"}
_HEADINGS = {
    "field": "table of",
    "give_up": "turns held",
    "hold": "holding",
    "bot": "who plays",
    "watch": "give up when an opponent is down to",
    "delay": "turns before you will open",
    "tiles": "the most tiles that anyone can lay in a turn",
    "sets": "the most sets that anyone can take apart",
    "give_up_rack": "give up when a rack is down to",
    "give_up_pool": "give up when the pool is down to",
    "joker_penalty": "the joker's penalty",
    "per_set": "seconds a set",
    "turn_seconds": "seconds on the clock",
}
_BOTS = {
    "master": "masters",
    "steady": "steady players",
    "beginner": "beginners",
    "random": "random players",
    "counter": "card counters",
    "hoarder": "hoarders",
    "expert": "experts",
    "rearranger": "rearrangers",
    "tactician": "tacticians",
    "fallible": "players on the clock",
}
BOT_COLUMNS = ("bot", "field", "baseline")
_REARRANGES = re.compile(r"tactician\(sets=(\d+), ?tiles=12\)")  # 12 tiles a turn is what a person can manage
_VALUES = {
    "hold": {"sevens": "7s", "melds": "every meld"},
    "then": {"meld": "then laid down", "discard": "then thrown away"},
    "stakes": {
        "table": "adding up points",
        "scores": "paying your score",
        "differences": "paying the difference",
        "places": "paying by place",
        "win": "playing only to win",
    },
}
_MEASURES = {
    "out": "going out",
    "hula": "a hula",
    "stop": "a stop",
    "failed_stop": "a failed stop",
    "special": "a special hand",
    "exhausted": "running out",
    "stock_left": "cards left in the stock",
    "timeouts": "time-outs for each player in a game",
    "held_back": "holding back any card",
    "held_seven": "holding back a 7",
    "held_joker": "holding back a joker",
    "worst_round_decides": "the worst round decides the match",
    "starter_wins": "rounds that their starter wins",
    "hand_sum": "cards left in hand",
    "seven_penalty": "the 7 penalty",
    "joker_penalty": "the joker penalty",
    "unregistered_penalty": "not having melded",
    "by_ending": "how the round ended",
}
_OWN = {"score": "your score", "won": "your wins"}
_PAIRED = {"score": "extra points on your own score", "won": "your wins"}
_SHARE_AXES = {"exhausted": "rounds that run out", "blocked": "games that are blocked"}


def metadata(result: Any) -> dict[str, Any]:
    """Return the record of how a table or a row was made, or an empty dict if it has none."""
    return dict(getattr(result, "attrs", {}).get(KEY, {}))


def worded(value: object) -> str:
    """Return a value as text in the report's language."""
    return translate(value) if isinstance(value, str) else str(value)


def _games_word(record: dict[str, Any]) -> str:
    if record.get("matches"):
        return "matches"
    return _GAMES_ARE_CALLED.get(record["rules"].get("game"), "games")


def sample_of(table: pd.DataFrame) -> str:
    """Return what the column ``n`` counts: deals that were played in every seat, or else rounds or games."""
    record = metadata(table)
    return "deals" if record.get("one_seat", True) and not record.get("matches") else _games_word(record)


def heading(table: pd.DataFrame, column: Any) -> Any:
    """Return the English words for a column, or the column's own name if there are none."""
    return _HEADINGS.get(column, column) if metadata(table) else column


def _payoff_words(record: dict[str, Any]) -> str:
    words = "payoff"
    if record["paired"]:
        words = _GAINS[_games_word(record)]
    if "unit" not in record:
        return translate(words)
    return translate("{what}, in {unit}").format(what=translate(words), unit=translate(record["unit"]))


def _measure_words(record: dict[str, Any], measure: str) -> str:
    """Return the words for a column of the games table. A name that the user gave only loses its underscores."""
    if measure in record["renamed"] or "paired" not in record:
        return measure.replace("_", " ")
    if measure == "payoff":
        return _payoff_words(record)
    words = _PAIRED if record["paired"] else _OWN
    return words.get(measure) or _MEASURES.get(measure) or measure.replace("_", " ")


def _bot_words(bot: str) -> str:
    """Return what a player would call a table of this bot. Parameters that have no words stay as they are."""
    if found := _REARRANGES.fullmatch(bot):
        if found[1] == "0":
            return say("players who take no set apart")
        return singular(say("players who take up to {sets} sets apart", sets=found[1]))
    name, bracket, parameters = bot.partition("(")
    return f"{worded(_BOTS[name])} {bracket}{parameters}".strip() if name in _BOTS else worded(bot)


def label(table: pd.DataFrame, column: Hashable, value: Any) -> str:
    """Return a value of a column as a reader should see it, such as "steady players" for the bot ``steady``."""
    record = metadata(table)
    if not record or not isinstance(value, str):
        return worded(value)
    if column == "measure":
        return worded(_measure_words(record, value))
    if column in BOT_COLUMNS:
        return _bot_words(value)
    return worded(_VALUES.get(str(column), {}).get(value, value))


def series_label(table: pd.DataFrame, column: Hashable, value: Any) -> str:
    """Return a label that can stand alone. A bare number would not, so it gets its column's name."""
    if isinstance(value, str):
        return label(table, column, value)
    separator = ": " if metadata(table) else " "
    return f"{worded(heading(table, column))}{separator}{value}"


def are_shares(table: pd.DataFrame) -> bool:
    """Return whether every row is a share, or a change in one, and so is best written as a percentage."""
    shares = metadata(table).get("shares")
    if not shares or "measure" not in table:
        return False
    rescaled = (table["value"].abs() > 1).any()
    return not rescaled and all(str(measure) in shares for measure in table["measure"])


def are_changes(table: pd.DataFrame) -> bool:
    """Return whether the rows are differences. Those of a sweep with a baseline are, and so is a share below zero."""
    record = metadata(table)
    is_absolute = "measure" in table and table["measure"].isin(record.get("absolute", [])).all()
    return bool((record.get("paired") and not is_absolute) or (table["value"] < 0).any())


def in_100(change: str) -> str:
    """Give a change in a share its unit. "+50%" would be read as half as much again."""
    return say("{change} in 100", change=change)


def style_of(table: pd.DataFrame, measure: Any) -> str:
    """Return the format of an ``Estimate`` that suits a measure: signed for a gain, and a percentage for a share."""
    record = metadata(table)
    if not record or "measure" not in table:
        return ""
    is_change = record.get("paired") and measure not in record["absolute"]
    sign = "+" if is_change or measure == "payoff" else ""
    return sign + "%" if are_shares(table[table["measure"] == measure]) else sign


def value_axis(table: pd.DataFrame) -> str:
    """Return the label of the axis along which the estimates are drawn. ``figure`` translates it."""
    record = metadata(table)
    measures = list(table["measure"].unique()) if "measure" in table else []
    own_shares = are_shares(table) and record.get("paired") is False
    if len(measures) == 1:
        (measure,) = measures
        if own_shares and measure in _SHARE_AXES:
            return _SHARE_AXES[measure]
        return _measure_words(record, str(measure)) if record else str(measure)
    if own_shares:
        return _SHARES[_games_word(record)]
    if measures and set(measures) <= {"payoff", "score"} and record.get("unit") == "points":
        return "points"
    return ""
