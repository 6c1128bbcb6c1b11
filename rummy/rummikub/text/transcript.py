"""Write a game's deal and events, and replay them through the engine, checking every move."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.game.interface import Frame, Outcome
from rummy.kernel.compiling import Record, record
from rummy.rules.definitions import RummikubRules, as_numbers
from rummy.rummikub.engine import actions
from rummy.rummikub.engine import state as names
from rummy.rummikub.engine.conversions import melds_on, places_in, places_on, set_board
from rummy.rummikub.engine.scoring import payoff
from rummy.rummikub.text.legality import check_box, check_play, check_restored
from rummy.rummikub.text.notation import TILES, listed, read_places, read_table, write_hand, write_table


def _pool(state: Record) -> list[int]:
    """Return the pool, with the first tile to be drawn first."""
    return state["deck"][: state["public"]["pool_size"]][::-1].tolist()


class Recorder:
    """Writes each move down as the engine makes it."""

    def __init__(self, state: Record, rules: RummikubRules) -> None:
        self._state, self._rules = state, rules
        self._events: list[dict[str, Any]] = []
        self._pool: list[int] | None = None
        self._racks: list[Counter[int]] = []

    def _dealt(self) -> tuple[list[Counter[int]], list[int]]:
        deck, size = self._state["first_deck"][: actions.box_size(self._rules)][::-1].tolist(), self._rules.rack_size
        racks = [Counter(deck[seat * size : (seat + 1) * size]) for seat in range(self._rules.players)]
        return racks, deck[len(racks) * size :]

    @property
    def story(self) -> dict[str, Any]:
        racks, pool = self._dealt()
        return {"racks": [*map(write_hand, racks)], "pool": [TILES[place] for place in pool], "events": self._events}

    def note(self) -> None:
        if self._pool is None:
            self._racks, self._pool = self._dealt()
        seat, move, pool = int(self._state["last_seat"]), self._state["last_move"], _pool(self._state)
        rack, table = places_in(self._state["racks"][seat]), write_table(melds_on(self._state["public"]["table"]))
        event: dict[str, Any] = {"do": "play", "table": table}
        if move == names.DRAW:
            event = {"do": "draw", "tile": TILES[self._pool[0]]} if self._pool else {"do": "pass"}
        elif move == names.TIME_OUT:
            first = self._pool[: self._rules.penalty_tiles]
            drawn = [TILES[place] for place in first] + write_hand(rack - self._racks[seat] - Counter(first))
            event = {"do": "timeout", "table": table, "drawn": drawn, "pool": [TILES[place] for place in pool]}
        self._events.append({"seat": seat, **event})
        self._racks[seat], self._pool = rack, pool


def _time_out(state: Record, rules: RummikubRules, event: dict[str, Any]) -> None:
    """Where lost tiles went in the pool was chance, so the recorded pool is taken over."""
    view, drawn, pool = state.public, read_places(event["drawn"]), read_places(event["pool"])
    before, after, waiting = places_on(melds_on(view.table)), places_on(read_table(rules, event["table"])), _pool(state)
    first = waiting[: rules.penalty_tiles]
    owed = len(first) + (before - after).total()
    if after - before or Counter(first) - Counter(drawn) or len(drawn) != owed:
        raise RummyError("The penalty is not what the rules give.")
    if Counter(drawn + pool) != Counter(waiting) + (before - after):
        raise RummyError("The pool and the drawn tiles are not the old pool and the lost tiles.")
    check_restored(rules, melds_on(view.table), read_table(rules, event["table"]))
    view.pool_size = len(drawn + pool)
    state.deck[: view.pool_size] = (drawn + pool)[::-1]
    actions.draw_tiles(state, owed)
    set_board(state.move, read_table(rules, event["table"]))
    actions.end_time_out(state)


def _apply(state: Record, work: Record, rules: RummikubRules, event: dict[str, Any]) -> str:
    view, verb = state.public, event["do"]
    if view.stage != names.OVER and event["seat"] != view.seat and actions.has_just_opened(view):
        actions.end_turn(state)
    if view.stage == names.OVER:
        raise RummyError("The game is over.")
    if event["seat"] != view.seat:
        raise RummyError(f"It is seat {view.seat}'s turn.")
    if verb in ("draw", "pass"):
        top = _pool(state)[:1]
        if (read_places(event["tile"]) if verb == "draw" else []) != top or actions.has_just_opened(view):
            raise RummyError(f"The top of the pool is {listed(top) or 'gone'}, and a turn is one move.")
        actions.draw(state)
        return f"draws {listed(top)}" if top else "passes"
    if verb == "timeout":
        _time_out(state, rules, event)
        return f"runs out of time and draws {listed(read_places(event['drawn'])) or 'nothing'}"
    if verb != "play":
        raise RummyError(f"{quoted(verb)} is not a Rummikub move.")
    table, move, opened = melds_on(view.table), read_table(rules, event["table"]), view.opened_turn[view.seat] > 0
    check_play(rules, places_in(state.racks[view.seat]), opened, table, move)
    set_board(state.move, move)
    actions.play(state, work)
    return f"{'plays' if opened else 'opens with'} {listed(places_on(move) - places_on(table))}"


def _outcome(state: Record) -> Outcome | None:
    if state.public.stage != names.OVER:
        return None
    seats = range(state.public.rules.players)
    scores, payoffs = state.scores[: len(seats)].tolist(), [payoff(state, seat) for seat in seats]
    return Outcome(names.ENDINGS[state.ending], [state.places.tolist().index(1)], scores, payoffs)


def replay(rules: RummikubRules, story: dict[str, Any]) -> Iterator[Frame]:
    """Yield the deal, and then the position after each event."""
    state, work = np.zeros(1, names.STATE)[0], np.zeros(1, record(before=names.TILES, after=names.TILES))[0]
    view = state.public
    state["public"]["rules"] = as_numbers(rules)
    racks = [read_places(rack) for rack in story["racks"]]
    deck = [*(place for rack in racks for place in rack), *read_places(story["pool"])]
    check_box(rules, Counter(deck))
    if len(deck) != actions.box_size(rules) or [*map(len, racks)] != [rules.rack_size] * rules.players:
        raise RummyError("The racks and the pool are not a whole deal.")
    state.deck[: len(deck)] = deck[::-1]
    actions.deal(state)
    for number, event in enumerate([None, *story["events"]]):
        caption, seat = "The deal", None
        if event is not None:
            caption, seat = f"Seat {event['seat']} {_apply(state, work, rules, event)}", event["seat"]
        if number == len(story["events"]) and view.stage != names.OVER and actions.has_just_opened(view):
            actions.end_turn(state)  # an opening may have been the game's last turn
        hands = [list(map(str, write_hand(places_in(rack)))) for rack in state.racks[: rules.players]]
        table = [list(map(str, meld)) for meld in write_table(melds_on(view.table))]
        yield Frame(caption, seat, hands, table, [], int(view.pool_size), _outcome(state))
