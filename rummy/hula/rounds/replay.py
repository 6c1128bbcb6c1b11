"""Replay a round's deal and events, checking every move."""

from collections.abc import Iterator
from typing import Any

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say
from rummy.game.interface import Frame
from rummy.hula.engine import actions
from rummy.hula.engine import state as names
from rummy.hula.rounds.round_state import VERBS, RoundState
from rummy.hula.text import legality
from rummy.hula.text.move_parser import move_of
from rummy.hula.text.notation import pick, read_places, write_hand
from rummy.hula.text.player_names import caption, player_names
from rummy.kernel.bits import indexes
from rummy.rules.definitions import HulaRules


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


def apply_event(played: RoundState, event: dict[str, Any]) -> None:
    state, view, verb = played.record, played.public, event["do"]
    _require(verb in VERBS, f"{quoted(verb)} is not a Hula move.")
    _require(not played.over, "The round is over.")
    _require((verb == "reshuffle") == (view.stage == names.RESHUFFLING), "A reshuffle comes when the stock is gone.")
    if verb == "reshuffle":
        pile = sum(1 << index for index in view.pile[: view.pile_size - 1].tolist())
        view.pile[: view.pile_size - 1] = _in_order(event["stock"], pile, "in the pile")
        actions.restock(state)
        return
    played.pass_until(event["seat"], verb)
    _require(event["seat"] == view.seat, f"It is seat {view.seat}'s turn.")
    if verb == "draw" and not legality.has_drawn(view):
        pick(read_places(event["card"]), 1 << state.deck[view.stock_size - 1], "the top of the stock")
    played.make(legality.Move(verb) if verb in ("draw", "stop", "special") else move_of(event))


def dealt(rules: HulaRules, transcript: dict[str, Any]) -> RoundState:
    """Return the round as the transcript deals it, before any move."""
    sizes = [len(read_places(hand)) for hand in transcript["hands"]]
    _require(sizes == [rules.hand_size] * rules.players, "A hand has the wrong size.")
    cards = [*(card for hand in transcript["hands"] for card in hand), transcript["upcard"], *transcript["stock"]]
    played = RoundState(rules)
    played.deal(_in_order(cards, actions.full_deck(rules), "left in the deck"))
    return played


def replay(rules: HulaRules, transcript: dict[str, Any]) -> Iterator[Frame]:
    """Yield a frame for the deal, and one after each event."""
    played = dealt(rules, transcript)
    view = played.view()
    players = player_names(transcript.get("bots"), rules.players)
    for event in [None, *transcript["events"]]:
        line, seat = say("The deal"), None
        if event is not None:
            apply_event(played, event)
            seat = event.get("seat")
            name = players[seat] if players and seat is not None else say("Seat {seat}", seat=seat)
            line = caption(name, move_of(event), view.table)
        view = played.view()
        hands = [list(map(str, write_hand(hand))) for hand in played.record.hands[: rules.players].tolist()]
        table = [list(map(str, meld)) for meld in view.table]
        outcome = played.outcome() if played.over else None
        yield Frame(line, seat, hands, table, list(map(str, view.discards)), view.stock_size, outcome, players)
