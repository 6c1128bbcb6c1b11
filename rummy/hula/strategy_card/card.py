"""``StrategyCard``: its numbers, and the answer that they give in a position."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import compress

import pandas as pd

from rummy.core.language import say, singular
from rummy.hula.rounds.view import View
from rummy.hula.strategy_card import wording
from rummy.hula.strategy_card.facts import (
    MOODS,
    REASONS,
    Line,
    facts,
    fits,
    mood,
    points,
    reasons_to_keep,
    special_points,
    stop_cell,
)
from rummy.hula.text.notation import Card
from rummy.rules.definitions import HulaRules

NEVER = -1  # as a limit on the sum
Limits = dict[tuple[int, int], int]  # by the row and the column of the table of stops
Bonuses = list[list[int]]  # by mood and reason


def worst_card(view: View, bonuses: Bonuses, held: Collection[Card] = ()) -> Card:
    """Return the card with the most points, minus a bonus for each reason to keep it."""
    reasons = reasons_to_keep(view, held)
    bonus = bonuses[mood(view)]
    values = points(view.rules)
    return max(reasons, key=lambda card: values[card] - sum(compress(bonus, reasons[card])))


def _special_throw(view: View) -> Card | None:
    """Return the card whose discard leaves a low or a high hand, if that would win next turn."""
    rules = view.rules
    is_in_time = rules.special_turn == "any" or (rules.special_turn == "second" and view.turn == 1)
    if not is_in_time or view.registered:
        return None
    values = special_points(rules)
    total = sum(values[card] for card in view.hand)
    return next((card for card in view.hand if not rules.low_hand < total - values[card] < rules.high_hand), None)


@dataclass(frozen=True)
class StrategyCard:
    """A few lines and two tables for a person to play Hula by, as ``fit_card`` makes them.

    ``stops``, ``takes``, ``holds``, ``kept_jokers`` and ``throws`` give its answer for a ``View``, so that a bot can
    follow it. ``in_words``, ``stop_table`` and ``throw_table`` give it to print.

    A line is a dict of bounds on what a player can count. ``{"strays": 2, "shortest": 5}`` is met with at most 2 cards
    astray before the discard, while every rival holds at least 5. The card keeps everything in hand where one of its
    ``hold_lines`` is met, leaves a discard where its ``leave_line`` is, and keeps both jokers where its ``joker_line``
    is. ``dataclasses.replace`` makes a card with other lines.

    >>> card = rummy.hula.fit_card("hula", rummy.master_choices("hula", games=5))
    >>> card.throw_table().shape
    (5, 4)
    """

    rules: HulaRules = field(repr=False)
    limits: Limits
    bonuses: Bonuses
    hold_lines: list[Line]
    leave_line: Line | None
    joker_line: Line | None = None

    def __deepcopy__(self, _: object) -> "StrategyCard":
        return self  # it is frozen, and a bot that follows it is copied for every game

    @property
    def waits_for_special(self) -> bool:
        """Whether the card has a line on keeping a low or a high hand."""
        return wording.special_line(self.rules) is not None

    def stops(self, view: View) -> bool:
        """Return whether to call stop."""
        known = facts(view)
        return known["sum"] <= self.limits[stop_cell(known["shortest"], known["thrown"])] and not view.out_by_taking

    def takes(self, view: View) -> bool:
        """Return whether to take a discard that can be played."""
        leaves = self._keeps_jokers(view) or (self.leave_line and fits(facts(view), self.leave_line))
        return not leaves or view.out_by_taking

    def holds(self, view: View) -> bool:
        """Return whether to lay nothing down, before registering."""
        known = facts(view)
        return bool(_special_throw(view)) or any(fits(known, line) for line in self.hold_lines)

    def _keeps_jokers(self, view: View) -> bool:
        if not self.joker_line or sum(card.is_joker for card in view.hand) < 2:
            return False
        return fits(facts(view), self.joker_line)

    def kept_jokers(self, view: View) -> list[Card]:
        """Return the jokers not to lay down, after the draw. A hand that can go out keeps none."""
        if self._keeps_jokers(view) and len(view.hand) - len(view.playable) > 1:
            return [card for card in view.hand if card.is_joker]
        return []

    def throws(self, view: View, held: Collection[Card] = ()) -> Card:
        """Return the card to discard. ``held`` are those that could have been laid down in this turn."""
        return _special_throw(view) or worst_card(view, self.bonuses, held)

    def in_words(self) -> str:
        """Return the numbered lines and what their words mean, as Markdown."""
        steps = wording.steps(self.rules, self.hold_lines, self.leave_line, self.joker_line)
        numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        return singular(f"{numbered}\n\n{' '.join(wording.terms(self.rules, self.hold_lines))}".rstrip())

    def stop_table(self) -> pd.DataFrame:
        """Return the highest sum to stop with, by the shortest hand and the lowest card that its owner has thrown."""
        sizes = range(1, 5)
        hands = [singular(say("{n} cards" if size < 4 else "{n} cards or more", n=size)) for size in sizes]
        cells = {
            say("threw {ranks}", ranks=ranks): [
                say("never") if self.limits[size, band] == NEVER else self.limits[size, band] for size in sizes
            ]
            for band, ranks in enumerate(["A–4", "5–8", "9–K"])
        }
        return pd.DataFrame({say("that rival holds"): hands, **cells})

    def throw_table(self) -> pd.DataFrame:
        """Return what to take off a card's points for each reason to keep it."""
        cells = {say(heading): bonuses for heading, bonuses in zip(MOODS, self.bonuses, strict=True)}
        return pd.DataFrame({say("the card is"): [say(reason) for reason in REASONS], **cells})
