"""Parse a typed position into the public record that the engine and its search work on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rummy.core.arguments import argument, read_by_seat, rule_change
from rummy.core.errors import RummyError
from rummy.core.notation import JOKER, Typed, TypedTable
from rummy.core.settings import Count, is_on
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

    @property
    def melded(self) -> int:
        """The number of cards on the table, by the sizes of the hands. Only melding shortens a hand."""
        return self.rules.players * self.rules.hand_size - int(self.views[0].hand_sizes.sum())

    @property
    def first_stock(self) -> int:
        """The size of the stock after the deal."""
        return 51 + self.rules.jokers - self.rules.players * self.rules.hand_size

    def given(self, value: Any, default: Any, assumption: str) -> Any:
        if value is None:
            self.assumed.append(assumption)
        return default if value is None else value


def _place_cards(position: Position, hand: Typed, table: TypedTable, discards: Typed) -> list[int]:
    """Fill in the hand and the table, and return the named discards."""
    view, unseen = position.views[0], actions.full_deck(position.rules)

    def claim(places: list[int]) -> int:
        nonlocal unseen
        jokers = f", and the rules have jokers: {position.rules.jokers} (to change that, use {rule_change(jokers=2)})"
        cards = pick(places, unseen, f"left: each card can be named only once{jokers if JOKER in places else ''}")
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
        fewest = -(-laid // (rules.hand_size - 1))  # each keeps a card
        sharing = min(others, max(view.meld_count - (view.opened_turn[0] > 0), fewest, 1))
        counts = [
            max(rules.hand_size - (laid + seat) // sharing, 1) if seat < sharing else rules.hand_size
            for seat in range(others)
        ]
        position.assumed.append(f"the opponents hold {', '.join(map(str, counts))} cards")
    else:
        counts = read_by_seat("opponents", sizes, Count(1, rules.hand_size), others, "hand sizes")
    for seat, cards in enumerate(counts, 1):
        view.hand_sizes[seat], view.own_turns[seat] = cards, max(turn - 1, cards < rules.hand_size)
        view.opened_turn[seat] = cards < rules.hand_size
        view.nearly_out |= (cards <= 2) << seat


def _name_thrower(position: Position, pile: list[int], drawn: bool) -> None:
    """Record who threw the top discard. It counts as the first upcard unless a turn has clearly been played."""
    view, rules = position.views[0], position.rules
    if view.own_turns[0] > 1 or view.pile_size > 1 or view.meld_count or view.opened_turn.any():
        view.thrower = 1 << rules.players - 1
    elif pile and not drawn and rules.thank_you != "never" and (rules.thrower_pays or not rules.thank_you_upcard):
        which = "nobody threw" if rules.thank_you_upcard else "may not be taken"
        position.assumed.append(
            f"{CARDS[pile[-1]]} is the first upcard, which {which} "
            f"(if it is not, give {argument('turn')} or an earlier discard)"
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
    draws = max(len(pile) - 1, 0)
    if stock is not None:
        stock = Count(0, position.first_stock).read(argument("stock"), stock)
        draws = max(draws, position.first_stock - stock - drawn)
    guess = max(1 + draws // rules.players, 3 if registered else 2 if view.meld_count else 1)
    own_turn = Count(1, 500).read(argument("turn"), position.given(turn, guess, f"it is your turn {guess}"))
    if registered and own_turn == 1 and not drawn:
        raise RummyError(
            f"Before your first draw you hold {rules.hand_size} cards, not {held}. If you have drawn and melded, "
            f"say so with {argument('drawn', True)}; else give a later {argument('turn')}."
        )
    view.hand_sizes[0], view.own_turns[0], view.opened_turn[0] = held - drawn, own_turn, registered
    view.turns = (own_turn - 1) * rules.players + 1
    _seat_opponents(position, opponents, own_turn)

    melded = position.melded
    if not table_was_given:
        position.assumed.append("nothing on the table takes a lay-off" if melded else "the table is empty")
    elif melded != int(view.laid).bit_count():
        position.assumed.append(f"the table is as you gave it, though by the hands' sizes it has {melded} cards")

    unseen = 52 + rules.jokers - held - int(view.gone).bit_count() - int(view.hand_sizes[1:].sum())
    # Cards of a table that was left out are unseen, but in no stock. The pile is empty only after a take.
    spare = min(unseen, position.first_stock + 1 - drawn - len(pile))
    most, least = spare - (not pile and not drawn), int(not drawn)
    if most < least:
        raise RummyError(
            f"The hands, the table and the discards need more cards than there are. Check {argument('opponents')} and "
            f"{argument('discards')}."
        )
    guess = max(min(most, position.first_stock - (view.turns - 1) - drawn), least)
    view.stock_size = Count(least, most).read(
        argument("stock"), position.given(stock, guess, f"the stock has {guess} cards")
    )
    view.pile_size = unseen - view.stock_size + len(pile)  # the search fills in the unnamed ones
    view.pile[view.pile_size - len(pile) : view.pile_size] = pile
    view.stage = names.SEVENS_DRAWN if drawn else names.DECLARING
    _name_thrower(position, pile, drawn)
    return position
