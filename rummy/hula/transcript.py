"""Write a round's deal and events, and replay them through the engine, checking every move."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import JOKER
from rummy.game.table import Frame
from rummy.hula import engine, melds, moves
from rummy.hula import state as names
from rummy.hula.notation import CARDS, NOTATION, pick, read_places, write_hand, write_meld
from rummy.hula.scoring import settle
from rummy.kernel.bits import indexes
from rummy.kernel.compiling import Record
from rummy.rules.definitions import HulaRules, as_numbers

_VERBS = ("draw", "take", "meld", "layoff", "discard", "stop", "special", "reshuffle")


def write_events(state: Record) -> list[dict[str, Any]]:
    events: list[dict[str, Any]] = []
    for what, seat, meld, cards, wilds in state["events"][: state["event_count"]].tolist():
        if what == names.RESTOCKED:
            events[-1]["stock"] += write_hand(cards)
        elif what == names.DID_RESHUFFLE:
            events.append({"do": "reshuffle", "stock": []})
        else:
            event = {"seat": seat, "do": _VERBS[what]} | ({"meld": meld} if what == names.DID_LAY_OFF else {})
            if what in (names.DID_MELD, names.DID_LAY_OFF):
                event["cards"] = write_meld(cards, wilds)
            elif cards:
                event["card"] = write_hand(cards)[0]
            events.append(event)
    return events


def write(state: Record, rules: HulaRules) -> dict[str, Any]:
    deck = state["first_deck"][: 52 + rules.jokers - rules.players * rules.hand_size].tolist()
    upcard, *stock = (CARDS[index] for index in reversed(deck))
    hands = [write_hand(hand) for hand in state["dealt"][: rules.players].tolist()]
    return {"hands": hands, "upcard": upcard, "stock": stock, "events": write_events(state)}


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise RummyError(reason)


def _in_order(cards: list[str], source: int, where: str) -> list[int]:
    order: list[int] = []
    for place in read_places(cards):
        card = pick([place], source, where)
        source ^= card
        order += indexes(card)
    _require(not source, f"{' '.join(write_hand(source))} is missing.")
    return order[::-1]


def _lay(state: Record, event: dict[str, Any]) -> None:
    view, hand = state.public, state.hands[state.public.seat]
    pieces = NOTATION.read(event["cards"])
    cards = pick([piece.place for piece in pieces], hand, "in the hand")
    naturals = cards & ~names.JOKERS
    wilds = sum({1 << piece.stands_for for piece in pieces if piece.stands_for is not None})
    _require(pieces and wilds.bit_count() == sum(piece.place == JOKER for piece in pieces), "Name each joker's card.")
    _require(
        not view.taken or cards & (names.JOKERS if view.taken & names.JOKERS else view.taken),
        "The taken card comes first.",
    )
    if event["do"] == "meld":
        _require(melds.is_meld(view, naturals, wilds), "That is not a meld.")
        _require(
            cards != view.taken or view.rules.thank_you_lone_seven, "A discard may not be taken to stand as a lone 7."
        )
        engine.lay(state, names.NEW_MELD, naturals, wilds)
        return
    _require(moves.may_lay_off_taken(view) if view.taken else moves.is_registered(view), "It may not lay off now.")
    _require(event["meld"] in range(view.meld_count), "There is no such meld.")
    meld = view.melds[event["meld"]]
    fits = not wilds & meld.wilds and melds.is_meld(view, meld.naturals | naturals, meld.wilds | wilds, grown=True)
    one_suit = len({index >> 4 for index in indexes(meld.naturals | naturals)}) == 1
    _require(fits and (meld.is_set or one_suit or naturals & meld.wants & names.SEVENS), "That does not fit.")
    engine.lay(state, int(event["meld"]), naturals, wilds)


def _apply(state: Record, event: dict[str, Any]) -> None:
    view, verb = state.public, event["do"]
    _require(verb in _VERBS, f"{quoted(verb)} is not a Hula move.")
    _require(view.stage != names.OVER, "The round is over.")
    _require((verb == "reshuffle") == (view.stage == names.RESHUFFLING), "A reshuffle comes when the stock is gone.")
    if verb == "reshuffle":
        pile = sum(1 << index for index in view.pile[: view.pile_size - 1].tolist())
        view.pile[: view.pile_size - 1] = _in_order(event["stock"], pile, "in the pile")
        engine.restock(state)
        return
    while view.stage == names.CLAIMING and not (verb == "take" and view.seat == event["seat"]):
        engine.pass_claim(view)
    hand, has_drawn = state.hands[view.seat], view.stage >= names.SEVENS_DRAWN
    _require(event["seat"] == view.seat, f"It is seat {view.seat}'s turn.")
    _require(verb == "special" or has_drawn == (verb in ("meld", "layoff", "discard")), "A turn has one draw, first.")
    if verb == "draw":
        pick(read_places(event["card"]), 1 << state.deck[view.stock_size - 1], "the top of the stock")
        engine.draw(state)
    elif verb == "take":
        _require(view.stage == names.CLAIMING or view.rules.thank_you == names.NEXT_PLAYER, "It may not take that.")
        pick(read_places(event["card"]), moves.top_discard(view), "the top discard")
        _require(moves.may_take_top(view), "The first upcard may not be taken.")
        engine.take(state)
    elif verb == "discard":
        _require(not view.taken and len(read_places(event["card"])) == 1, "Play the taken card, then throw one card.")
        engine.discard(state, pick(read_places(event["card"]), hand, "in the hand"))
    elif verb == "stop":
        _require(moves.may_stop(view), "Only a registered player may call stop.")
        _require(moves.can_stop(view, hand), "The sum is too high to stop.")
        engine.call_stop(state)
    elif verb == "special":
        at_start = not has_drawn and moves.can_declare(view, hand, view.own_turns[view.seat])
        _require(at_start or moves.has_four_sevens(view, hand), "The hand is no special.")
        engine.declare(state)
    else:
        _lay(state, event)


def replay(rules: HulaRules, story: dict[str, Any]) -> Iterator[tuple[Frame, Record]]:
    """The deal, then the position after each event."""
    state = np.zeros(1, names.STATE)[0]
    view = state.public
    state["public"]["rules"] = as_numbers(rules)
    _require(
        [len(read_places(hand)) for hand in story["hands"]] == [rules.hand_size] * rules.players,
        "A hand has the wrong size.",
    )
    cards = [*(card for hand in story["hands"] for card in hand), story["upcard"], *story["stock"]]
    state.deck[: 52 + rules.jokers] = _in_order(cards, engine.full_deck(rules), "left in the deck")
    engine.deal(state)
    for event in [None, *story["events"]]:
        caption, seat = "The deal", None
        if event is not None:
            _apply(state, event)
            caption, seat = _caption(event), event.get("seat")
        hands = [list(map(str, write_hand(hand))) for hand in state.hands[: rules.players].tolist()]
        table = [list(map(str, write_meld(meld.naturals, meld.wilds))) for meld in view.melds[: view.meld_count]]
        pile = [str(CARDS[index]) for index in view.pile[: view.pile_size].tolist()]
        yield Frame(caption, seat, hands, table, pile, int(view.stock_size)), state


def winners(state: Record) -> list[int]:
    return list(indexes(state.winners))


def payoffs(state: Record) -> list[float]:
    """By seat, for a round that is over."""
    settle(state)
    return state.payoffs[: state.public.rules.players].tolist()


def _caption(event: dict[str, Any]) -> str:
    if event["do"] == "reshuffle":
        return "The discards become the stock"
    pieces = NOTATION.read(event.get("cards") or event.get("card", ""))
    cards = " ".join(CARDS[place] + ("" if name is None else f"={CARDS[name]}") for place, name in pieces)
    words = {"layoff": "lays off", "stop": "calls stop", "special": "declares a special"}
    return f"Seat {event['seat']} {words.get(event['do'], event['do'] + 's')} {cards}".strip()
