"""Why a move is illegal, and the list of legal moves. Both need only the public record and the mover's hand."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rummy.core.language import say
from rummy.core.notation import JOKER
from rummy.hula.engine import melds, moves
from rummy.hula.engine import state as names
from rummy.hula.engine.scoring import hand_sum
from rummy.hula.engine.state import JOKERS, NEW_MELD, SEVENS
from rummy.hula.text.notation import CARDS, NOTATION, Card, write_hand, write_meld
from rummy.kernel.bits import count, indexes, ranks_in, same_rank
from rummy.kernel.compiling import Record

PLAYS = ("meld", "layoff")


class Move(NamedTuple):
    """One move of Hula. Printed, it is the move as one would type it.

    Args:
        do: The kind of move: draw, take, pass, stop, special, meld, layoff or discard.
        cards: The cards that it names.
        meld: For a lay-off, the number of the meld on the table, from 0.

    >>> print(Move("layoff", ("8H", "JK=9H"), 0))
    lay off 8H JK=9H on 0
    """

    do: str
    cards: tuple[str, ...] = ()
    meld: int | None = None

    def __str__(self) -> str:
        onto = [] if self.meld is None else ["on", str(self.meld)]
        return " ".join(["lay off" if self.do == "layoff" else self.do, *self.cards, *onto])


DRAW, PASS, STOP, SPECIAL = map(Move, ("draw", "pass", "stop", "special"))


def play_of(meld: int, naturals: int, wilds: int) -> Move:
    cards = tuple(write_meld(naturals, wilds))
    return Move("meld", cards) if meld == NEW_MELD else Move("layoff", cards, int(meld))


def bits_of(move: Move) -> tuple[int, int]:
    """Return bitboards of the move's natural cards and of the cards that its jokers stand for."""
    pieces = NOTATION.read(move.cards)
    naturals = sum({1 << place for place, _ in pieces if place != JOKER})
    return naturals, sum({1 << name for _, name in pieces if name is not None})


def has_drawn(view: Record) -> bool:
    return bool(view.stage >= names.SEVENS_DRAWN)


def top_card(view: Record) -> Card:
    return CARDS[view.pile[view.pile_size - 1]]


def may_take(view: Record, hand: int) -> bool:
    in_turn = names.DECLARING <= view.stage <= names.TAKING and view.rules.thank_you == names.NEXT_PLAYER
    offered = in_turn or view.stage == names.CLAIMING
    return bool(offered and moves.can_take(view, hand, np.zeros(1, names.PLAN)[0]))


def why_not_held(hand: int, cards: tuple[str, ...]) -> str | None:
    held: list[str] = list(write_hand(hand))
    for card in (card.partition("=")[0] for card in cards):
        if card not in held:
            twice = card in write_hand(hand)
            return say(
                "{card} is named more often than it is held." if twice else "{card} is not in the hand.", card=card
            )
        held.remove(card)
    return None


def _why_not_take(view: Record, hand: int, move: Move) -> str | None:
    if view.rules.thank_you not in (names.NEXT_PLAYER, names.ANYONE):
        return say("At this table a discard is never taken.")
    card = top_card(view)
    if move.cards not in ((), (card,)):
        return say("The top discard is {card}.", card=card)
    if not moves.may_take_top(view):
        return say("At this table the first upcard may not be taken.")
    if not moves.can_take(view, hand, np.zeros(1, names.PLAN)[0]):
        if moves.may_lay_off_taken(view):
            return say("A taken card is played at once, and {card} makes no meld and no lay-off.", card=card)
        return say("A taken card must make a new meld at once, and {card} makes none that is allowed.", card=card)
    return None if may_take(view, hand) else say("The discard has been passed up.")


def _why_not_stop(view: Record, hand: int) -> str | None:
    if not view.rules.stop_below:
        return say("At this table nobody calls stop.")
    if not moves.may_stop(view):
        return say("Only a registered player may call stop.")
    if not moves.can_stop(view, hand):
        total, limit = hand_sum(view.rules, hand), view.rules.stop_below
        return say("A stop needs a sum below {limit}, and this hand's is {total}.", limit=limit, total=total)
    return None


def _why_not_declare(view: Record, hand: int) -> str | None:
    at_start = not has_drawn(view) and moves.can_declare(view, hand, view.own_turns[view.seat])
    if at_start or moves.has_four_sevens(view, hand):
        return None
    reasons = [say("This hand is no special now.")]
    if view.rules.four_sevens:
        reasons.append(say("Four 7s are one."))
    limits = {"low": view.rules.low_hand, "high": view.rules.high_hand}
    if view.rules.special_turn == names.SECOND_TURN:
        reasons.append(say("A sum up to {low} or from {high} wins before your second draw, unregistered.", **limits))
    elif view.rules.special_turn == names.ANY_TURN:
        reasons.append(say("A sum up to {low} or from {high} wins before any draw, unregistered.", **limits))
    return " ".join(reasons)


def _why_not_meld(view: Record, naturals: int, wilds: int) -> str | None:
    if not melds.is_meld(view, naturals, wilds):
        cards = " ".join(write_meld(naturals, wilds))
        if melds.lone_sevens(view.rules, SEVENS):
            return say("{cards} is no meld: that is three or more in a run or of a rank, or a lone 7.", cards=cards)
        return say("{cards} is no meld: that is three or more in a run or of a rank.", cards=cards)
    if view.taken and count(naturals) + count(wilds) == 1 and not view.rules.thank_you_lone_seven:
        return say("At this table a discard is not taken to stand as a lone 7.")
    return None


def _why_not_lay_off(view: Record, number: int, naturals: int, wilds: int) -> str | None:
    meld = view.melds[number]
    fits = not wilds & meld.wilds and melds.is_meld(view, meld.naturals | naturals, meld.wilds | wilds, grown=True)
    one_suit = len({index >> 4 for index in indexes(meld.naturals | naturals)}) == 1
    if fits and (meld.is_set or one_suit or naturals & meld.wants & SEVENS):
        return None
    cards, onto = (" ".join(write_meld(*each)) for each in ((naturals, wilds), (meld.naturals, meld.wilds)))
    return say("{cards} does not fit on {meld}.", cards=cards, meld=onto)


def _taken_first(view: Record) -> str:
    return say("The taken card, {card}, must be part of the turn's first play.", card=write_hand(view.taken)[0])


def why_not_there(view: Record, number: int, naturals: int, jokers: int) -> str | None:
    """Return why nothing with these cards may be played on this meld now, whether or not they fit; or None."""
    if view.taken and not (jokers if view.taken & JOKERS else naturals & view.taken):
        return _taken_first(view)
    if number == NEW_MELD:
        return None
    if not moves.is_registered(view):
        return say("Only a registered player may lay off. Lay a meld first.")
    if view.taken and not moves.may_lay_off_taken(view):
        return say("Here the taken card must make a new meld.")
    if number not in range(view.meld_count):
        return say(
            "There is no meld {number}. They are numbered from 0 to {last}.", number=number, last=view.meld_count - 1
        )
    return None


def _why_not_play(view: Record, meld: int, naturals: int, wilds: int) -> str | None:
    if reason := why_not_there(view, meld, naturals, wilds):
        return reason
    if wilds & SEVENS:
        return say("A joker never stands for a 7.")
    return _why_not_meld(view, naturals, wilds) if meld == NEW_MELD else _why_not_lay_off(view, meld, naturals, wilds)


def why_not_now(view: Record, do: str) -> str | None:
    """Return why no move of this kind is allowed at this stage of the turn, or None."""
    if view.stage == names.OVER:
        return say("The round is over.")
    if view.stage == names.CLAIMING:
        return None if do in ("take", "pass") else say("First take {card}, or pass.", card=top_card(view))
    if do == "pass":
        return say("No discard is being offered, so there is nothing to pass.")
    if do == "special" or has_drawn(view) == (do in (*PLAYS, "discard")):
        return None
    if do == "stop":
        return say("A stop is called before the draw.")
    return say("A turn has one draw. It ends with a discard." if has_drawn(view) else "A turn begins with a draw.")


def why_not(view: Record, hand: int, move: Move) -> str | None:
    """Return why the seat in turn may not make this move, or None if it may."""
    if reason := why_not_now(view, move.do):
        return reason
    if move.do == "take":
        return _why_not_take(view, hand, move)
    if move.do not in (*PLAYS, "discard"):
        if move.cards:
            return say("That move names no card.")
        return _why_not_stop(view, hand) if move == STOP else _why_not_declare(view, hand) if move == SPECIAL else None
    if reason := why_not_held(hand, move.cards):
        return reason
    if move.do == "discard":
        return _taken_first(view) if view.taken else None if len(move.cards) == 1 else say("Discard exactly one card.")
    naturals, wilds = bits_of(move)
    if not move.cards or count(naturals) + count(wilds) != len(move.cards):
        return say("Name the cards to play, and another card for each joker, like JK=6H.")
    if (move.meld is None) == (move.do == "layoff") or move.meld == NEW_MELD:
        return say("A lay-off, and no other move, names a meld on the table.")
    return _why_not_play(view, NEW_MELD if move.meld is None else move.meld, naturals, wilds)


@cache
def _shapes() -> list[int]:
    """Return every set of cards that one play could be: each stretch of a suit, and each part of a rank."""
    stretches = [
        sum(1 << lane + (start + step) % 13 for step in range(size))
        for size in range(1, 14)
        for lane in range(0, 64, 16)
        for start in range(13)
    ]
    ranks = [[1 << index for index in indexes(same_rank(rank))] for rank in range(13)]
    return list(
        dict.fromkeys(stretches + [sum(part) for rank in ranks for n in (2, 3, 4) for part in combinations(rank, n)])
    )


def _playable_shapes(hand: int) -> Iterator[tuple[int, int]]:
    """Yield (naturals, wilds) for each shape that the hand can make. A joker may replace a card that is held."""
    for shape in _shapes():
        spare = count(hand & JOKERS) - count(shape & ~hand)
        for extra in range(spare + 1):
            for kept in combinations(indexes(shape & hand), extra):
                wilds = shape & ~hand | sum(1 << index for index in kept)
                yield shape & ~wilds, wilds


def distinct(view: Record, plays: list[tuple[int, int, int]]) -> list[Move]:
    """Return the legal moves among these (meld, naturals, wilds), ignoring the suit of a joker in a set."""
    found: dict[tuple[int, int, int], Move] = {}
    for meld, naturals, wilds in plays:
        every = naturals | wilds | (0 if meld == NEW_MELD else int(view.melds[meld].naturals))
        key = meld, naturals, -count(wilds) if count(ranks_in(every)) == 1 else wilds
        if key not in found and not _why_not_play(view, meld, naturals, wilds):
            found[key] = play_of(meld, naturals, wilds)
    return list(found.values())


def legal_plays(view: Record, hand: int) -> list[Move]:
    """Return every new meld and every lay-off of one card, and longer lay-offs only to reach a taken card."""
    if why_not_now(view, "meld"):
        return []
    offers = list(_playable_shapes(int(hand)))
    plays = [(NEW_MELD, *offer) for offer in offers if offer[0] and count(offer[0] | offer[1]) != 2]
    for number, wants in enumerate(view.melds["wants"][: view.meld_count].tolist()):
        reaching = (offer for offer in offers if wants & (offer[0] | offer[1]))
        plays += [(number, *offer) for offer in reaching if view.taken or count(offer[0] | offer[1]) == 1]
    return distinct(view, plays)


def legal_moves(view: Record, hand: int) -> list[Move]:
    if view.stage == names.OVER:
        return []
    simple = [DRAW, PASS, STOP, SPECIAL]
    if not has_drawn(view):
        simple.append(Move("take", (top_card(view),)))
    throws = [Move("discard", (card,)) for card in dict.fromkeys(write_hand(hand))]
    return [move for move in (*simple, *legal_plays(view, hand), *throws) if not why_not(view, hand, move)]
