"""A typed Hula position, made ready for ``advise``: masters play its moves out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rummy.game.analysis import Analysis, Event
from rummy.game.player import Player
from rummy.hula.engine.state import FAILED_STOP, HULA, OUT, SPECIAL, STOP
from rummy.hula.master.candidates import options_of
from rummy.hula.master.networks import for_coaching
from rummy.hula.master.search import PlayOuts, Sampler
from rummy.hula.master.strategy import Master
from rummy.hula.text.notation import write_hand
from rummy.hula.text.position_checks import check_position
from rummy.hula.text.position_parser import read_position
from rummy.rules.definitions import HulaRules


def _you(outcomes: np.ndarray, *endings: int) -> np.ndarray:
    return (outcomes["actor"] == 0) & np.isin(outcomes["ending"], endings)


_EVENTS = {
    "you go out in this turn": Event(lambda each: _you(each, OUT, HULA) & (each["later"] == 0), good=True),
    "you go out next turn": Event(lambda each: _you(each, OUT, HULA) & (each["later"] == 1), good=True),
    "you win by a stop next turn": Event(lambda each: _you(each, STOP) & (each["later"] == 1), good=True),
    "you make a hula": Event(lambda each: _you(each, HULA), good=True),
    "you win by a special": Event(lambda each: _you(each, SPECIAL), good=True),
    "your stop fails": Event(lambda each: _you(each, FAILED_STOP), good=False),
    "your discard is taken": Event(lambda each: each["fed"] != 0, good=False),
    "the round ends before your next turn": Event(lambda each: (each["actor"] != 0) & (each["later"] == 0), good=False),
}


def analyse(rules: HulaRules, typed: Mapping[str, Any], in_match: bool) -> Analysis:
    """Read a typed position and list its moves. In a match, holding on for a hula is tried as well."""
    position = read_position(rules, **typed)
    check_position(position, typed)
    master = Player(Master(), for_coaching(rules))
    sampler = Sampler(rules, master.network)
    options = options_of(position, sampler, in_match)
    assumed = [
        f"your hand is {' '.join(write_hand(position.hand))}",
        *position.assumed,
        "everyone has played as a master would, and plays on as one",
    ]
    if any(each.trial.holds for each in options):
        assumed.append("later moves aim at the round's payoff, but for holding on")
    elif in_match:
        assumed.append("later moves aim at the round's payoff")
    play_out = PlayOuts(rules, master.network, sampler.known, [each.trial for each in options])
    return Analysis([each.candidate for each in options], assumed, master, play_out, _EVENTS)
