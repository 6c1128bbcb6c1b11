"""The records that hold the network's weights and its working space."""

import numpy as np

from rummy.hula.engine.state import PLAY, RULES
from rummy.hula.master.inputs import UNITS
from rummy.kernel.compiling import array_of, record

WIDTHS = (128, 64, 32)
MOST_LAYDOWNS, MOST_PICKS = 1024, 256
LISTED_IN_FULL = MOST_LAYDOWNS - 14  # two jokers and a full table can make more; the rest is room for the fullest
PLAY_ON, DRAW, STOP, PASS, PASS_OUT_OF_TURN, TAKE = range(6)
SURE, FORBIDDEN = 1 << 40, -1 << 40  # added to the value of going out, and of a move that the bot's settings rule out


def _numbers(*shape: int, kind: type = np.int16) -> np.dtype:
    return np.dtype((kind, shape))


# A way to lay down is one `play` more than its `parent`. `cards` are all that it plays, and `more` those that could
# follow. `wanted` are the cards that the table then has room for, and `ends` those of them that fit a run.
LAYDOWN = record("parent", "depth", "cards", "more", "wanted", "ends", "registered", play=PLAY)
MOVE = record("kind", "laydown", "discard", "value")

LAYERS = {
    "rows": _numbers(len(UNITS), WIDTHS[0]),
    "biases_1": _numbers(WIDTHS[0]),
    "weights_2": _numbers(WIDTHS[0] // 2, WIDTHS[1], 2),
    "biases_2": _numbers(WIDTHS[1], kind=np.int32),
    "weights_3": _numbers(WIDTHS[1] // 2, WIDTHS[2], 2),
    "biases_3": _numbers(WIDTHS[2], kind=np.int32),
    "weights_4": _numbers(WIDTHS[2]),
}
BUFFERS = record(
    **LAYERS,
    for_position=_numbers(WIDTHS[0]),
    for_table=_numbers(WIDTHS[0]),
    for_move=_numbers(WIDTHS[0]),
    second=_numbers(WIDTHS[1]),
    third=_numbers(WIDTHS[2]),
    picks=_numbers(MOST_PICKS, 2),  # the inputs that are not zero, and their amounts; the rules' come first
    rule_picks=np.int64,
    rules=RULES,  # as the network is told them; the legal moves follow the view's
    hand=np.int64,  # with the card that would be taken
    taken=np.int64,
    laydown_count=np.int64,
    move_count=np.int64,
    best=np.int64,
    plays=array_of(PLAY, 12),
    laydowns=array_of(LAYDOWN, MOST_LAYDOWNS),
    moves=array_of(MOVE, 11 * MOST_LAYDOWNS + 2),
)
