"""The records that hold a round, and the names of the numbers in them.

A card is an index into a bitboard (see ``kernel.bits``). The two jokers are the spare bits 13 and 14.
"""

import numpy as np

from rummy.kernel.bits import EVERY_LANE
from rummy.kernel.compiling import Record, array_of, record
from rummy.kernel.streams import STREAM
from rummy.rules.definitions import HulaRules, as_numbers, codes

ACES, SEVENS, JACKS, QUEENS, KINGS = (EVERY_LANE << rank - 1 for rank in (1, 7, 11, 12, 13))
FIRST_JOKER = 13
JOKERS = 3 << FIRST_JOKER
SEATS, DECK, MAX_MELDS = 6, 54, 22

HIGH_OR_LOW, LOW = codes(HulaRules, "ace", "high_or_low low")
(RUN_OR_SET,) = codes(HulaRules, "lone_seven_grows", "run_or_set")
NEXT_PLAYER, ANYONE = codes(HulaRules, "thank_you", "next_player anyone")
SECOND_TURN, ANY_TURN = codes(HulaRules, "special_turn", "second any")
(COURTS_TEN,) = codes(HulaRules, "court_points", "ten")
(EXPONENTIAL,) = codes(HulaRules, "penalty_growth", "exponential")
(LARGEST,) = codes(HulaRules, "penalty_stacking", "largest")
(OTHERS_SCORE_HANDS,) = codes(HulaRules, "failed_stop_others", "hand")
(CALLER_SCORES_HAND,) = codes(HulaRules, "failed_stop_caller", "own_hand")
FOR_TABLE, FOR_WIN, FOR_DIFFERENCES, FOR_PLACES = codes(HulaRules, "stakes", "table win differences places")

ENDINGS = ("out", "hula", "stop", "failed_stop", "special", "exhausted")
OUT, HULA, STOP, FAILED_STOP, SPECIAL, EXHAUSTED = range(6)

# The stages of a turn, in order. Each holds one question, which is asked only when there is a choice.
OVER, CLAIMING, DECLARING, STOPPING, TAKING, SEVENS_DRAWN, PLAYING, DISCARDING, RESHUFFLING = range(9)
NO_ANSWER = -1
NEW_MELD = -1
AS_INTENDED = 1 << 62  # added to an answer about what to hold back: lay down the bot's `intent`

DID_DRAW, DID_TAKE, DID_MELD, DID_LAY_OFF, DID_DISCARD, DID_STOP, DID_DECLARE, DID_RESHUFFLE, RESTOCKED = range(9)

RULES = record(*HulaRules.settings())

# `wilds` are the cards that jokers stand for; `wants` are the natural cards that fit next.
MELD = record("naturals", "wilds", "wants", "is_set")
PLAY = record("meld", "naturals", "wilds")

# Everything that all players can see. Bots get this and their own hand, and nothing else.
VIEW = record(
    "stage",
    "seat",  # who is to answer
    "next_seat",  # whose turn it is unless another claims the discard
    "turns",
    "middles",  # the cards that may stand inside a run under the ace rule
    "stock_size",
    "pile_size",
    "meld_count",
    "laid",  # cards on the table
    "wanted",  # the cards that some meld has room for
    "gone",  # cards on the table or in the pile
    "taken",  # the taken discard, until it is played
    "thrower",  # a bit for the seat that threw the top discard; none for the first upcard
    "thanked",  # a bit for the seat whose discard was taken to begin this turn
    "spared",  # what the player in turn held back and means to keep; cleared at the discard
    "reshuffled",
    "recycled",  # the cards that the last reshuffle put into the stock
    "nearly_out",  # a bit for each seat with at most two cards
    rules=RULES,
    hand_sizes=SEATS,
    own_turns=SEATS,
    opened_turn=SEATS,  # 0 until registered
    thrown=SEATS,
    last_thrown=SEATS,
    picked=SEATS,
    passed_up=SEATS,  # what it could have laid off in its last turn, had it held it
    recycled_held=SEATS,  # follows from the draws and plays since the reshuffle
    pile=DECK,
    melds=array_of(MELD, MAX_MELDS),
)

# What a card's place in the hand is worth, in sixteenths of a point.
KEEPING = record("pair", "link", "gap", "wanted", "near", "beside_seven", "hurry")
COUNTING = record("outs", "prospects", "feed", "danger", "safe")
STOP_WEIGHTS = ("reach", "reach_by_discard", "own_after", "others_after")

CHART_SHAPE = (4, 3, 3, 2, 3)  # own turn, strays, 7s, jokers, the opponents' shortest hand
CHART_CELLS, CELLS_A_TURN = int(np.prod(CHART_SHAPE)), int(np.prod(CHART_SHAPE[1:]))
# The rest of a turn, once it has been decided: with `hand`, make the `plays`; with `left`, throw `discard`.
INTENT = record("hand", "taken", "left", "discard", "held", "length", plays=array_of(PLAY, 12))
HELD_ANY, HELD_SEVEN, HELD_JOKER = (1 << bit for bit in (28, 29, 30))
BOT = record(
    "style",
    "pauses",  # a bit for each stage at which Python answers
    "luck",
    "effort",
    "stop",
    "stop_at",
    "give_up",
    "watch",
    "chase",
    "hoard",
    "sheds",
    "held_in",  # for each own turn, seven bits: 1 + the cell of that turn's chart in which it held back; and HELD_*
    "think",  # the address of a learned player's code, or 0
    "buffers",  # the address of its network's weights and working space
    "thought",  # whether its network valued moves for the question just asked
    "never_holds",
    intent=INTENT,
    rivalry=np.float64,
    keeping=array_of(KEEPING, 2),  # unregistered, registered
    counting=COUNTING,
    stopping=record(**dict.fromkeys(STOP_WEIGHTS, np.float64)),
    chart=array_of(np.int8, CHART_CELLS),
)

# Room for the planner's search.
STEP = record("free", "jokers", "worth", "meld_count", "next_play", "end", undo=MELD)
PLAN = record(
    "length",
    "cards",
    "play_count",
    "meld_count",
    best=array_of(PLAY, 12),
    steps=array_of(STEP, 14),
    melds=array_of(MELD, MAX_MELDS),
    plays=array_of(PLAY, 1024),
)

EVENT = record("what", "seat", "meld", "cards", "wilds")
STATE = record(
    "engine",  # the address of `play_on`
    "seed",
    "game",
    "games_done",
    "ending",
    "winners",
    "answer",  # from outside, to the question at which play paused
    "suggestion",  # the compiled bot's answer to it
    "playable",  # and, at a pause before playing, the cards of the best plan
    "logging",
    "in_step",  # in a trial, whose stock is in a random order anyway: see `actions.take`
    "event_count",
    chance=STREAM,
    public=VIEW,
    hands=SEATS,
    dealt=SEATS,
    strays_dealt=SEATS,
    laid_off=SEATS,
    laid_off_on_others=SEATS,
    meld_owners=array_of(np.int8, MAX_MELDS),
    scores=SEATS,
    sums=SEATS,
    places=SEATS,  # this and the payoffs are filled in by `settle`
    payoffs=array_of(np.float64, SEATS),
    players=SEATS,  # which bot sits in each seat
    deck=DECK,  # drawn from the end, so the stock is the first `stock_size` cards
    first_deck=DECK,  # kept only when logging
    bots=array_of(BOT, SEATS),
    plan=PLAN,
    events=array_of(EVENT, 1200),
)


def rules_record(rules: HulaRules) -> Record:
    """Return the rules as the engine's functions take them."""
    return np.array([as_numbers(rules)], RULES)[0]
