"""The legal moves: when one may stop, declare or take, and the melds and lay-offs that a card can be part of."""

from rummy.hula.engine.melds import above, below, beside, in_melds_if_taken, lone_sevens
from rummy.hula.engine.scoring import face_sum, hand_sum
from rummy.hula.engine.state import ANY_TURN, JOKERS, NEW_MELD, SECOND_TURN, SEVENS
from rummy.kernel.bits import NATURALS, count, lowest, same_lane, same_rank
from rummy.kernel.compiling import Record, compiled, inlined


@compiled
def is_registered(view: Record) -> bool:
    return view.opened_turn[view.seat] > 0


@compiled
def top_discard(view: Record) -> int:
    return 1 << view.pile[view.pile_size - 1]


@compiled
def may_stop(view: Record) -> bool:
    """Return whether the rules let this seat call stop now, if its hand is low enough."""
    return is_registered(view) | (view.rules.stop_needs_registration == 0)


@inlined
def can_stop(view: Record, hand: int) -> bool:
    return hand_sum(view.rules, hand) < view.rules.stop_below and may_stop(view)


@compiled
def has_four_sevens(view: Record, hand: int) -> bool:
    return hand & SEVENS == SEVENS and view.rules.four_sevens != 0


@inlined
def can_declare(view: Record, hand: int, own_turn: int) -> bool:
    """Return whether the hand may declare a special at the start of this turn."""
    rules = view.rules
    in_time = rules.special_turn == ANY_TURN or (rules.special_turn == SECOND_TURN and own_turn == 2)
    points = face_sum(rules, hand)
    if (points <= rules.low_hand) | (points >= rules.high_hand) and in_time and not is_registered(view):
        return True
    return has_four_sevens(view, hand)


@compiled
def may_lay_off_taken(view: Record) -> bool:
    return is_registered(view) & (view.rules.thank_you_layoff != 0) & (view.seat == view.next_seat)


@compiled
def may_take_top(view: Record) -> bool:
    """Return whether the rules let the top discard be taken, if it can be played."""
    return view.thrower | view.rules.thank_you_upcard != 0


@inlined
def can_take(view: Record, hand: int, plan: Record) -> bool:
    return may_take_top(view) and can_play_taken(view, hand, top_discard(view), plan)


@inlined
def can_play_taken(view: Record, hand: int, card: int, plan: Record) -> bool:
    wanted = view.wanted * may_lay_off_taken(view)
    # Without a joker, or a lay-off that could lead up to the card, no search is needed.
    if not ((hand | card) & JOKERS or (hand & wanted & same_lane(lowest(card)) != 0) & (hand & beside(card) != 0)):
        return (in_melds_if_taken(view, hand | card) | wanted) & card != 0
    return _has_first_play(view, hand, card, plan)


@compiled
def _has_first_play(view: Record, hand: int, card: int, plan: Record) -> bool:
    copy_table(view, plan)
    list_first_plays(view, plan, card, hand & NATURALS, count((hand | card) & JOKERS))
    return plan.play_count > 0


@compiled
def copy_table(view: Record, plan: Record) -> None:
    plan.play_count, plan.meld_count = 0, view.meld_count
    for index in range(view.meld_count):
        plan.melds[index] = view.melds[index]


@compiled
def add_play(plan: Record, meld: int, naturals: int, wilds: int) -> None:
    play = plan.plays[plan.play_count]
    play.meld, play.naturals, play.wilds = meld, naturals, wilds
    plan.play_count += 1


@compiled
def _add_if_held(plan: Record, meld: int, cards: int, held: int, jokers: int) -> None:
    """Add the play if the hand can make it. Jokers stand only for missing cards, since a held one could swap in."""
    wilds = cards & ~held
    if count(wilds) <= jokers and not wilds & SEVENS and (meld != NEW_MELD or cards & held):
        add_play(plan, meld, cards & held, wilds)


@compiled
def list_lone_seven(view: Record, plan: Record, card: int) -> None:
    if lone_sevens(view.rules, card):
        add_play(plan, NEW_MELD, card, 0)


@compiled
def list_melds(view: Record, plan: Record, card: int, held: int, jokers: int) -> None:
    """Add the new melds of three with this card to the plan. Longer ones are these plus lay-offs."""
    centres = (card | beside(card)) & view.middles
    while centres:
        centre = centres & -centres
        centres ^= centre
        _add_if_held(plan, NEW_MELD, centre | beside(centre), held, jokers)
    rank = same_rank(lowest(card))
    others = rank & ~card
    fewest_missing = max(2 - count(others & held), 0)
    while others:
        left_out = others & -others
        others ^= left_out
        if count(rank & ~left_out & ~card & ~held) == fewest_missing:
            _add_if_held(plan, NEW_MELD, rank & ~left_out, held, jokers)
            if fewest_missing:  # the jokers' suits do not matter
                break


@compiled
def list_layoffs(view: Record, plan: Record, card: int, held: int, jokers: int) -> None:
    """Add the lay-offs that end in this card to the plan, with any cards needed to reach it."""
    reach = card if jokers == 0 and not held & beside(card) else same_lane(lowest(card))
    for index in range(plan.meld_count):
        meld = plan.melds[index]
        if not meld.wants & reach:
            continue
        shown = meld.naturals | meld.wilds
        if meld.is_set or not (shown | card) & ~SEVENS:  # a 7 can only make a set of a lone 7
            if meld.wants & card & (held | ~meld.wilds):
                _add_if_held(plan, index, card, held, jokers)
        elif not shown & card:
            for upwards in range(2):
                path, step = card, card
                for _ in range(12):
                    step = below(step) if upwards else above(step)
                    if step & shown & view.middles:
                        _add_if_held(plan, index, path, held, jokers)
                    if not step & view.middles & ~shown or count((path | step) & ~held) > jokers:
                        break
                    path |= step


@compiled
def list_first_plays(view: Record, plan: Record, taken: int, held: int, jokers: int) -> None:
    """Add the plays with which a taken discard may begin the turn. A taken joker is tried as every card."""
    names = NATURALS & ~SEVENS if taken & JOKERS else taken
    while names:
        card = names & -names
        names ^= card
        with_it = held & ~card if taken & JOKERS else held | card
        if view.rules.thank_you_lone_seven:
            list_lone_seven(view, plan, card)
        list_melds(view, plan, card, with_it, jokers)
        if may_lay_off_taken(view):
            list_layoffs(view, plan, card, with_it, jokers)
