"""Parse a typed position into the public record that the engine and its search work on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import JOKER, Typed, TypedTable
from rummy.core.settings import Count, is_on, read_list
from rummy.hula.engine import actions, melds
from rummy.hula.engine import state as names
from rummy.hula.text.notation import CARDS, pick, read_places, read_table
from rummy.kernel.bits import indexes
from rummy.rules.definitions import HulaRules, as_numbers


@dataclass
class Position:
    """The player sits in seat 0. ``assumed`` lists what was not given."""

    rules: HulaRules
    views: np.ndarray = field(default_factory=lambda: np.zeros(1, names.VIEW))
    hand: int = 0
    assumed: list[str] = field(default_factory=list)

    def given(self, value: Any, default: Any, assumption: str) -> Any:
        if value is None:
            self.assumed.append(assumption)
        return default if value is None else value


def _place_cards(position: Position, hand: Typed, table: TypedTable, discards: Typed) -> list[int]:
    """Fill in the hand and the table, and return the named discards."""
    view, unseen = position.views[0], actions.full_deck(position.rules)

    def claim(places: list[int]) -> int:
        nonlocal unseen
        jokers = f"the rules have jokers: {position.rules.jokers} (see --set jokers=N)"
        cards = pick(places, unseen, f"left: each card can be named only once, and {jokers}")
        unseen ^= cards
        return cards

    position.hand = claim(read_places(hand))
    for naturals, wilds in read_table(view, table):
        view.laid |= claim([*indexes(naturals), *[JOKER] * wilds.bit_count()])
        melds.begin(view, view.melds[view.meld_count], naturals, wilds)
        view.wanted |= view.melds[view.meld_count].wants
        view.meld_count += 1
    pile = [next(indexes(claim([place]))) for place in read_places(discards)]
    view.wanted &= ~view.laid
    view.gone = view.laid | sum(1 << card for card in pile)
    return pile


def _seat_opponents(position: Position, sizes: Any, turn: int) -> None:
    view, rules = position.views[0], position.rules
    others = rules.players - 1
    if sizes is None:
        laid = max(int(view.laid).bit_count() - (rules.hand_size - view.hand_sizes[0]), 0)
        sharing = max(min(others, view.meld_count - (view.opened_turn[0] > 0)), 1)
        counts = [
            max(rules.hand_size - (laid + seat) // sharing, 1) if seat < sharing else rules.hand_size
            for seat in range(others)
        ]
        position.assumed.append(f"the opponents hold {', '.join(map(str, counts))} cards")
    else:
        counts = read_list("opponents", sizes, Count(1, rules.hand_size))
        if len(counts) != others:
            raise RummyError(
                f"opponents needs {others} hand sizes, in turn order, not {quoted(sizes)}. Or set players."
            )
    for seat, cards in enumerate(counts, 1):
        view.hand_sizes[seat], view.own_turns[seat] = cards, max(turn - 1, cards < rules.hand_size)
        view.opened_turn[seat] = cards < rules.hand_size  # only melding shortens a hand
        view.nearly_out |= (cards <= 2) << seat


def _name_thrower(position: Position, pile: list[int], drawn: bool) -> None:
    """Record who threw the top discard. It counts as the first upcard unless a turn has clearly been played."""
    view, rules = position.views[0], position.rules
    if view.own_turns[0] > 1 or view.pile_size > 1 or view.meld_count or view.opened_turn.any():
        view.thrower = 1 << rules.players - 1
    elif pile and not drawn and rules.thank_you != "never" and (rules.thrower_pays or not rules.thank_you_upcard):
        which = "nobody threw" if rules.thank_you_upcard else "may not be taken"
        position.assumed.append(
            f"{CARDS[pile[-1]]} is the first upcard, which {which} (if it is not, give the turn or an earlier discard)"
        )


def read_position(
    rules: HulaRules,
    hand: Typed,
    table: TypedTable | None,
    discards: Typed | None,
    opponents: Any,
    turn: int | None,
    stock: int | None,
    drawn: bool | None,
) -> Position:
    position = Position(rules)
    view = position.views[0]
    view["rules"] = as_numbers(rules)
    view.middles = melds.run_middles(view.rules.ace)
    table_was_given = table is not None
    pile = _place_cards(
        position,
        hand,
        "" if table is None else table,
        position.given(discards, "", "the discards are unknown, so the top one is not taken"),
    )
    held = position.hand.bit_count()
    drawn = None if drawn is None else is_on("drawn", drawn)
    drawn = position.given(
        drawn, held > rules.hand_size, f"you have {'' if held > rules.hand_size else 'not yet '}drawn"
    )
    if not 1 <= held <= rules.hand_size + drawn:
        raise RummyError(f"A hand has 1 to {rules.hand_size} cards, and one more after drawing; this has {held}.")
    registered = held - drawn < rules.hand_size
    position.assumed.append(f"you are {'' if registered else 'not '}registered, by the size of your hand")
    if not table_was_given:
        position.assumed.append("nothing on the table takes a lay-off" if registered else "the table is empty")
    guess = max(1 + max(len(pile) - 1, 0) // rules.players, 3 if registered else 2 if view.meld_count else 1)
    own_turn = Count(1, 500).read("turn", position.given(turn, guess, f"it is your turn {guess}"))
    if registered and own_turn == 1 and not drawn:
        raise RummyError(
            f"Before your first draw you hold {rules.hand_size} cards, not {held}. If you have drawn and melded, "
            "say so with drawn (--drawn); else give a later turn."
        )
    view.hand_sizes[0], view.own_turns[0], view.opened_turn[0] = held - drawn, own_turn, registered
    view.turns = (own_turn - 1) * rules.players + 1
    _seat_opponents(position, opponents, own_turn)

    melded = rules.players * rules.hand_size - int(view.hand_sizes.sum())
    if table_was_given and melded != int(view.laid).bit_count():
        position.assumed.append(f"the table is as you gave it, though by the hands' sizes it has {melded} cards")

    unseen = 52 + rules.jokers - held - int(view.gone).bit_count() - int(view.hand_sizes[1:].sum())
    most, least = unseen - (not pile), int(not drawn)
    if most < least:
        raise RummyError("The hands, the table and the discards need more cards than there are. Check opponents.")
    guess = max(min(most, 51 + rules.jokers - rules.players * rules.hand_size - (view.turns - 1) - drawn), least)
    view.stock_size = Count(least, most).read("stock", position.given(stock, guess, f"the stock has {guess} cards"))
    view.pile_size = unseen - view.stock_size + len(pile)  # the search fills in the unnamed ones
    view.pile[view.pile_size - len(pile) : view.pile_size] = pile
    view.stage = names.SEVENS_DRAWN if drawn else names.DECLARING
    _name_thrower(position, pile, drawn)
    return position
