"""Refuse a typed position that no round can reach. Only what was typed is held against it, never a guess."""

from collections.abc import Mapping
from typing import Any

from rummy.core.arguments import argument
from rummy.core.errors import RummyError
from rummy.core.language import singular
from rummy.hula.engine.state import SEVENS
from rummy.hula.text.legality import has_drawn
from rummy.hula.text.notation import read_places
from rummy.hula.text.position_parser import Position


def _table_fault(position: Position, typed: Mapping[str, Any]) -> str:
    """Return why the table does not go with the hands, if it does not. It may be given in part."""
    view, rules, melded = position.views[0], position.rules, position.melded
    shown, counted = int(view.laid).bit_count(), f"By the sizes of the hands, the table has {melded} cards"
    if typed["table"] is None:
        if not view.opened_turn[0] and 2 * melded > rules.players * rules.hand_size:
            return f"{counted}. That is most of the deal, so it cannot be taken for empty."
    elif shown > melded:
        return f"{counted}, and this one has {shown}."
    elif melded and not shown:
        return f"{counted}, so it cannot be empty."

    known = rules.players if typed["opponents"] is not None else 1
    laid = [rules.hand_size - size for size in view.hand_sizes[:known] if size < rules.hand_size]
    is_whole = shown == melded and known == rules.players
    if is_whole and len(laid) > view.meld_count:
        return f"By the sizes of the hands, {len(laid)} players have registered, each with a meld of their own."
    free = view.laid if is_whole else view.laid | ~(view.gone | position.hand)
    sevens = int(free & SEVENS).bit_count() if rules.lone_seven else 0
    if sum(cards < 3 for cards in laid) > sevens:
        lacking = "there are too few 7s for that" if rules.lone_seven else "these rules have lone_seven: false"
        return f"A player who has laid down only one or two cards began with a lone 7, and {lacking}."
    return ""


def _turn_fault(position: Position, typed: Mapping[str, Any]) -> str:
    """Return why the turn does not go with the stock and the discards, if it does not. Each turn draws or takes."""
    view, rules = position.views[0], position.rules
    turn, in_order = int(view.own_turns[0]), rules.thank_you != "anyone"  # else a claim may skip you, or the others
    fewest_draws, most_draws = len(read_places(typed["discards"] or "")) - 1, position.first_stock
    if typed["stock"] is not None:
        most_draws -= view.stock_size
        fewest_draws = most_draws - has_drawn(view)
    if in_order and fewest_draws >= turn * rules.players:
        return f"By the stock and the discards, {fewest_draws} cards were drawn before your turn {turn}: too many."
    most_takes = position.melded if typed["opponents"] is not None else rules.players * (rules.hand_size - 1)
    most_turns = most_draws + rules.reshuffles * position.first_stock + most_takes
    if (turn - 1) * (rules.players if in_order else 1) > most_turns:
        return f"By the stock and the hands, at most {most_turns} turns were played, too few to reach your turn {turn}."
    return ""


def check_position(position: Position, typed: Mapping[str, Any]) -> None:
    """Raise ``RummyError`` if the cards cannot be counted up. ``typed`` has the arguments of ``advise``."""
    if fault := _table_fault(position, typed):
        fix = f"Give the melds as {argument('table')}, and check {argument('hand')} and {argument('opponents')}."
        if not has_drawn(position.views[0]) and position.views[0].meld_count:
            fix += f" If you have drawn and melded in this turn, add {argument('drawn', True)}."
        raise RummyError(singular(f"{fault} {fix}"))
    if typed["turn"] is not None and (fault := _turn_fault(position, typed)):
        raise RummyError(singular(f"{fault} Check {argument('turn')}, which counts only your own turns."))
