"""What makes a meld, and what may be added to one."""

from rummy.hula.engine.state import ACES, HIGH_OR_LOW, KINGS, LOW, RUN_OR_SET, SEVENS
from rummy.kernel.bits import (
    EVERY_LANE,
    NATURALS,
    count,
    lowest,
    ranks_in,
    ranks_thrice,
    ranks_twice,
    same_lane,
    same_rank,
)
from rummy.kernel.compiling import Record, compiled, inlined


@compiled
def above(cards: int) -> int:
    """Return the next card up in each card's suit, an ace after a king. See ``run_middles`` for the ace rule."""
    return cards << 1 & NATURALS | cards >> 12 & ACES


@compiled
def below(cards: int) -> int:
    return cards >> 1 & NATURALS | (cards & ACES) << 12


@compiled
def beside(cards: int) -> int:
    return above(cards) | below(cards)


@compiled
def run_middles(ace: int) -> int:
    """Return the cards that may have a neighbour on both sides in a run. This is the whole ace rule."""
    if ace == LOW:
        return NATURALS & ~(ACES | KINGS)
    return NATURALS & ~ACES if ace == HIGH_OR_LOW else NATURALS


@inlined
def in_runs(naturals: int, middles: int) -> int:
    centres = naturals & above(naturals) & below(naturals) & middles
    return centres | beside(centres)


@compiled
def in_sets(naturals: int) -> int:
    return naturals & ranks_thrice(naturals) * EVERY_LANE


@compiled
def lone_sevens(rules: Record, naturals: int) -> int:
    return naturals & SEVENS * rules.lone_seven


@inlined
def in_melds(view: Record, naturals: int) -> int:
    """Return the cards that are part of some meld made without jokers."""
    return in_runs(naturals, view.middles) | in_sets(naturals) | lone_sevens(view.rules, naturals)


@inlined
def in_melds_if_taken(view: Record, naturals: int) -> int:
    """Return the cards that are part of a meld with which a taken discard may begin the turn."""
    alone = lone_sevens(view.rules, naturals) * view.rules.thank_you_lone_seven
    return in_runs(naturals, view.middles) | in_sets(naturals) | alone


@compiled
def completing_runs(naturals: int, middles: int) -> int:
    """Return the cards that would make a run of three with two of these."""
    centres = naturals & middles
    return (
        above(centres & above(naturals))
        | below(centres & below(naturals))
        | above(naturals) & below(naturals) & middles
    )


@inlined
def completing(naturals: int, middles: int) -> int:
    """Return the cards that would make a run or a set with two of these."""
    return (completing_runs(naturals, middles) | ranks_twice(naturals) * EVERY_LANE) & ~naturals


@inlined
def add(view: Record, meld: Record, naturals: int, wilds: int) -> None:
    meld.naturals |= naturals
    meld.wilds |= wilds
    shown = meld.naturals | meld.wilds
    meld.is_set = shown & ~same_lane(lowest(shown)) != 0  # a lone 7 counts as a run until another 7 joins it
    if meld.is_set:  # a joker's suit blocks nobody
        room = count(meld.naturals) + count(meld.wilds) < 4
        meld.wants = same_rank(lowest(shown)) & ~meld.naturals if room else 0
    else:
        meld.wants = beside(shown & view.middles) & ~shown
        if view.rules.lone_seven_grows == RUN_OR_SET and not shown & ~SEVENS:
            meld.wants |= SEVENS & ~shown


@inlined
def begin(view: Record, meld: Record, naturals: int, wilds: int) -> None:
    meld.naturals = meld.wilds = 0
    add(view, meld, naturals, wilds)


@compiled
def open_to_joker(meld: Record) -> int:
    """Return the cards that a joker could stand for if laid off on this meld."""
    return meld.wants & ~SEVENS & ~meld.wilds


def is_meld(view: Record, naturals: int, wilds: int, grown: bool = False) -> bool:
    """Whether these cards may be laid as a meld or, if ``grown``, stand as one after lay-offs."""
    shown, size = naturals | wilds, count(naturals) + count(wilds)
    if not naturals or wilds & SEVENS:
        return False
    if size < 3:
        seven = lone_sevens(view.rules, naturals)
        joined = beside(seven) & shown or (seven == shown and view.rules.lone_seven_grows == RUN_OR_SET)
        return bool(seven) and count(shown) == size and (size == 1 or (grown and bool(joined)))
    if count(ranks_in(shown)) == 1:
        return size <= 4
    one_suit = not shown & ~same_lane(lowest(shown)) and count(shown) == size
    inside = shown & above(shown) & below(shown)
    return one_suit and (size == 13 or count(inside & view.middles) == size - 2)
