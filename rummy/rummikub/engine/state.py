"""The records that hold a game, and the names of the numbers in them.

A tile is an index into a bitboard (see ``kernel.bits``); a joker is the spare index 13.
"""

import numpy as np

from rummy.kernel.compiling import array_of, record
from rummy.kernel.streams import STREAM
from rummy.rules.definitions import RummikubRules, codes

JOKER = 13
SEATS, BOX, MAX_SETS = 6, 160, 54
(DIFFERENCE,) = codes(RummikubRules, "blocked_scoring", "difference")
(LOCKED,) = codes(RummikubRules, "table_joker", "locked")
(LAST_TURN,) = codes(RummikubRules, "empty_pool", "last_turn")
(WIN,) = codes(RummikubRules, "stakes", "win")

ENDINGS = ("out", "blocked")
OUT, BLOCKED = range(2)

OVER, HOLDING, MOVING = range(3)  # the stages of a turn
NO_ANSWER = -1
DRAW, PLAY, TIME_OUT = range(3)  # drawing from an empty pool is a pass

RULES = record(*RummikubRules.settings())

# A heap of tiles: bitboards of those present at least once, twice and three times.
TILES = record("once", "twice", "thrice", "jokers")
MELD = record("naturals", "wilds")  # a set; `wilds` are the tiles that its jokers stand for
BOARD = record("length", melds=array_of(MELD, MAX_SETS))

# Everything that all players can see. Bots get this and their own rack, and nothing else.
VIEW = record(
    "stage",
    "seat",
    "turns",
    "passes",
    "pool_size",
    "dry_turns",  # the turns that have ended with the pool empty
    rules=RULES,
    rack_sizes=SEATS,
    own_turns=SEATS,
    opened_turn=SEATS,  # 0 until opened
    plays=SEATS,
    last_play=SEATS,  # the own turn in which it was made
    timeouts=SEATS,
    last_timeout=SEATS,  # the own turn in which it happened
    table=BOARD,
)

# The master's network, in the fixed-point form that ``kernel.vectors.layer`` takes.
INPUTS, WIDTHS = 84, (128, 64)  # the widths must be powers of two
LAYERS = {
    "weights_1": np.dtype((np.int16, (INPUTS // 2, WIDTHS[0], 2))),
    "biases_1": array_of(np.int32, WIDTHS[0]),
    "weights_2": np.dtype((np.int16, (WIDTHS[0] // 2, WIDTHS[1], 2))),
    "biases_2": array_of(np.int32, WIDTHS[1]),
    "weights_3": array_of(np.int16, WIDTHS[1]),
}

BOT = record(
    "style",
    "pauses",  # a bit for each stage at which Python answers
    "luck",
    "by_points",
    "delay",
    "hold_jokers",
    "sets",
    # The tactician's; see its class.
    "tiles",
    "opening",
    "lay",
    "endgame",
    "wait_from",
    "wait_up_to",
    "give_up_rack",
    "give_up_pool",
    "keep_fourth",
    think=np.float64,
    per_set=np.float64,
    spread=np.float64,
    nerve=np.float64,
    spill=np.float64,
    network=record(**LAYERS),
    rules=RULES,  # as the network is told them; the legal moves follow the view's
)

STATE = record(
    "seed",
    "game",
    "games_done",
    "ending",
    "answer",  # from outside, to the question at which play paused
    "suggestion",  # the compiled bot's answer to it
    "logging",  # pause after every move, so that it can be written down
    "last_move",
    "last_seat",
    chance=STREAM,
    public=VIEW,
    held=TILES,
    move=BOARD,  # the table as the move would leave it
    racks=array_of(TILES, SEATS),
    jokers_dealt=SEATS,
    scores=SEATS,
    places=SEATS,
    players=SEATS,  # which bot sits in each seat
    deck=BOX,  # drawn from the end, so the pool is the first `pool_size` tiles
    first_deck=BOX,  # kept only when logging
    bots=array_of(BOT, SEATS),
)

# The solver's room. It is large, but memory that is never touched costs nothing.
MAX_NODES, FRONT = 2**21, 2**13 + 5  # not a power of two, or the fronts would share cache lines
NODE = record("runs", "stage", "jokers", "loss", "waste", "choice", "parent")
RIVAL = record("terms", "duties", "chances", "loss", "waste", "node")  # a node, in the form in which nodes are compared
OPTION = record("runs", "choice", "jokers")
SITUATIONS, KNOWN_WAYS = 2**14, 2**16
SEARCH = record(
    "opening",
    "by_points",
    "joker_weight",
    "jokers",
    "table_jokers",
    "bound",
    "slack",
    "priority",
    "node_count",
    "stack_size",
    "heap_size",
    "goal",
    "way_count",
    "wraps",  # whether a run may end 12, 13, 1
    "last",  # the last number to place: 14 if some 1s are to follow a 13
    least=16,
    most=16,
    doomed=5 * 16,  # by jokers left and numbers placed: a loss that is sure to come
    path=32,
    common=OPTION,
    situations=SITUATIONS,
    ways=array_of(OPTION, KNOWN_WAYS),
    options=array_of(OPTION, 2**18),  # at most 4**4 choices of naturals by 495 of jokers, and their beginnings
    front_sizes=32,
    fronts=array_of(RIVAL, 32 * FRONT),  # for each stage, the nodes that no other outdoes
    stack=MAX_NODES,
    heap=MAX_NODES,
    nodes=array_of(NODE, MAX_NODES),
)
# What a move does with the locked sets, of which there is at most one for each joker. It gains at most `ceiling`.
PLAN = record("step", "ceiling", loose=TILES, rack=TILES, sets=array_of(MELD, 4))
PLANS = record(
    "locked", "waiting", "wraps", stack=array_of(PLAN, 128)
)  # at most 16 ways to free jokers, and 8 for each end
# A move that the master weighs: the tiles `laid`, and the network's `value` for the `inputs`, once all are `filled`.
CANDIDATE = record("value", "filled", "rival_goes_out", laid=TILES, inputs=array_of(np.int16, INPUTS))
MOST_CANDIDATES = 12
CHOICE = record(
    "length",
    "rival_known",  # whether the `unseen` tiles are just the one rival's rack
    **dict.fromkeys(
        ["table", "unseen", "stuck", "rival_stuck", "heap", "shown", "safest"], TILES
    ),  # stuck: what the best play leaves
    first=array_of(np.int16, WIDTHS[0]),
    second=array_of(np.int16, WIDTHS[1]),
    candidates=array_of(CANDIDATE, MOST_CANDIDATES),
)
WORK = record(
    **dict.fromkeys(["loose", "usable", "left", "offered", "before", "after", "laid", "fewer", "chosen"], TILES),
    **dict.fromkeys(["trial", "part", "kept", "simple", "found", "smaller"], BOARD),
    choice=CHOICE,
    plans=PLANS,
    search=SEARCH,
)
