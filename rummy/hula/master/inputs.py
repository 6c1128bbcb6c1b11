"""What the network is told: the number of each input.

Trained weights depend on these numbers, so new inputs go at the end. An older network has no weights for those.
"""

import numpy as np

from rummy.core.settings import Count
from rummy.rules.definitions import HulaRules, as_numbers

_units: list[float] = []


def _inputs(*shape: int, unit: float = 1) -> int:
    """Reserve a block of inputs, and return its first number. An amount is scaled by ``unit``, to about 1 at most."""
    first = len(_units)
    _units.extend([unit] * int(np.prod(shape)))
    return first


FACES = 15  # no card, the ranks, a joker
SIZES = 8  # of an opponent's hand: 0 if not registered, else up to 7

# The same for all the moves of a position.
OWN_TURN, STOCK, RESHUFFLES_LEFT = _inputs(8), _inputs(20), _inputs(3)
SIZE_BY_SEAT, SHORTEST = _inputs(4, SIZES), _inputs(SIZES)
LOWEST_THROWN, LAST_THROWN = _inputs(4, FACES), _inputs(4, 3, FACES)
LOW_UNSEEN, SEVENS_UNSEEN, JOKERS_UNSEEN = _inputs(4, unit=1 / 4), _inputs(5), _inputs(3)

# The table after laying down.
NEWLY_WANTED, WANTED_NEXT = _inputs(13), _inputs(unit=1 / 4)
ROOM_FOR, ROOM_FOR_NEXT = _inputs(SIZES, unit=1 / 4), _inputs(SIZES, unit=1 / 4)

# The hand after the move.
KIND, STOPPING_WITH = _inputs(6), _inputs(4, 16)
CARDS, STRAYS, CARD = _inputs(2, 11), _inputs(2, 3, 8), _inputs(7, 13)
SEVENS_HELD, PENALTY, SCORE = _inputs(5), _inputs(12), _inputs(24)
SUM, STRAY_SUM, SCORE_AMOUNT = (_inputs(unit=1 / 16) for _ in range(3))
TO_STOP, STRAYS_TO_STOP, REST_TO_STOP = _inputs(30), _inputs(30), _inputs(30)
LOWER_UNSEEN = _inputs(3, unit=1 / 16)
SPECIAL_NEXT, TO_SPECIAL = _inputs(2), _inputs(2, 12)
OUT_CARD, FREE_OUTS = _inputs(3, 13), _inputs(2, 3, unit=1 / 4)
WAYS_OUT, CHANCE_OUT, CHANCE_TO_STOP = _inputs(2, 16), _inputs(2, unit=1 / 16), _inputs(unit=1 / 16)
CHANCE_TO_PLAY, POINTS_SHED, PROSPECTS = _inputs(2, unit=1 / 16), _inputs(unit=1 / 16), _inputs(3, unit=1 / 8)

# The card thrown.
THROWN, THROWN_PLAYABLE, THROWN_WAYS = _inputs(FACES), _inputs(2, SIZES), _inputs(3, 4, 4)
DANGER, THROWN_HINTS = _inputs(SIZES, unit=1 / 4), _inputs(8)

# The rules that it reads, each with the number of its values, or 0 for an amount.
_KEYS = """
    players:7 jokers:3 hand_size:11 ace:3 lone_seven:2 lone_seven_grows:2 thank_you:3 thank_you_layoff:2
    thank_you_lone_seven:2 thank_you_upcard:2 stop_below:0 stop_needs_registration:2 stop_tie_wins:2 four_sevens:2
    special_turn:3 low_hand:0 high_hand:0 reshuffles:6 seven_points:0 joker_points:0 court_points:2
    seven_multiplier:0 joker_multiplier:0 unregistered_multiplier:0 hula_multiplier:0 penalty_growth:2
    penalty_stacking:2 failed_stop_others:2 failed_stop_caller:2 failed_stop_multiplier:0 special_multiplier:0
    stakes:5 thrower_pays:2
"""
_VALUES = {key: int(values) for key, values in (each.split(":") for each in _KEYS.split())}


def _amount_inputs() -> int:
    first = _inputs(2, unit=1 / 8)  # how far above the default, and how far below
    _inputs(1)  # at its least, which switches most of them off
    return first


_RULES = {key: _inputs(values) if values else _amount_inputs() for key, values in _VALUES.items()}

# The limits for a stop and the two specials, in points for each card dealt; and the cap, in doublings.
_LIMITS = {key: _inputs(14) for key in ("stop_below", "low_hand", "high_hand")}
_CAP = _inputs(12)
# What the hand would cost if the round ended soon: in 0 to 3 turns as the stock runs out, by a special, or by a stop.
BY_SPECIAL, BY_STOP = 4, 5
SOON, SOON_REGISTERED = _inputs(6), _inputs(6)
SOON_SUM, SOON_SCORE, SOON_PENALTY = _inputs(6, unit=1 / 32), _inputs(6, unit=1 / 8), _inputs(6, unit=1 / 4)
LOG_SCORE, LOG_PENALTY, CAP_USED, CAP_REACHED = (
    _inputs(unit=1 / 8),
    _inputs(unit=1 / 4),
    _inputs(unit=1 / 16),
    _inputs(),
)
STOPPING_PER_CARD = _inputs(2, 20)
UNITS = np.array(_units, np.float32)


def of_rules(rules: HulaRules) -> list[tuple[int, int]]:
    """Return the rules that differ from the defaults, as inputs and their amounts."""
    picks = []
    for (key, setting), value, usual in zip(
        rules.settings().items(), as_numbers(rules), as_numbers(HulaRules()), strict=True
    ):
        if value != usual and value < _VALUES.get(key, 0):
            picks.append((_RULES[key] + value, 1))
        elif value != usual and _VALUES.get(key) == 0:
            assert isinstance(setting.kind, Count)
            pad = 3 * (setting.kind.low == 0)
            eighths = ((value + pad) ** 8).bit_length() - ((usual + pad) ** 8).bit_length()  # of a doubling
            picks.append((_RULES[key] + (eighths < 0), min(abs(eighths), 32)))
            if value == setting.kind.low:
                picks.append((_RULES[key] + 2, 1))
    for key, first in _LIMITS.items():
        per_card, usual = (min(getattr(each, key) // each.hand_size, 13) for each in (rules, HulaRules()))
        if per_card != usual and (key == "stop_below" or rules.special_turn != "never"):
            picks.append((first + per_card, 1))
    if rules.score_cap:
        picks.append((_CAP + min(rules.score_cap.bit_length(), 12) - 1, 1))
    return picks
