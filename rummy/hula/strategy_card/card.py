"""``StrategyCard``: its numbers, and the answer that they give in a position."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import pandas as pd

from rummy.core.errors import RummyError, quoted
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

    ``stops``, ``takes``, ``holds`` and ``throws`` give its answer for a ``View``, so that a bot can follow it.
    ``in_words``, ``stop_table`` and ``throw_table`` give it to print. ``nearby`` has other values for each of its
    parts, and ``variants`` makes cards of those.

    >>> card = rummy.hula.fit_card("hula", rummy.master_choices("hula", games=5))
    >>> card.throw_table().shape
    (5, 4)
    """

    rules: HulaRules = field(repr=False)
    limits: Limits
    bonuses: Bonuses
    hold_lines: list[Line]
    leave_line: Line | None
    nearby: dict[str, list[Any]] = field(default_factory=dict, repr=False)

    def stops(self, view: View) -> bool:
        """Return whether to call stop."""
        known = facts(view)
        return known["sum"] <= self.limits[stop_cell(known["shortest"], known["thrown"])] and not view.out_by_taking

    def takes(self, view: View) -> bool:
        """Return whether to take a discard that can be played."""
        return not (self.leave_line and fits(facts(view), self.leave_line)) or view.out_by_taking

    def holds(self, view: View) -> bool:
        """Return whether to lay nothing down, before registering."""
        known = facts(view)
        return bool(_special_throw(view)) or any(fits(known, line) for line in self.hold_lines)

    def throws(self, view: View, held: Collection[Card] = ()) -> Card:
        """Return the card to discard. ``held`` are those that could have been laid down in this turn."""
        return _special_throw(view) or worst_card(view, self.bonuses, held)

    def variants(self, part: str) -> list["StrategyCard"]:
        """Return this card, and those that differ from it only by a ``nearby`` value of one part."""
        if part not in self.nearby:
            raise RummyError(f"A card has no part {quoted(part)} to vary. Choose from: {', '.join(self.nearby)}.")
        cards = [self]
        for value in self.nearby[part]:
            if (card := replace(self, **{part: value})) not in cards:
                cards.append(card)
        return cards

    def in_words(self) -> str:
        """Return the numbered lines and what their words mean, as Markdown."""
        steps = wording.steps(self.rules, self.hold_lines, self.leave_line)
        numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        return singular(f"{numbered}\n\n{' '.join(wording.terms(self.rules, self.hold_lines))}")

    def stop_table(self) -> pd.DataFrame:
        """Return the highest sum to stop with, by the shortest hand and the lowest card that its owner has thrown."""
        sizes = range(1, 5)
        hands = [singular(say("{n} cards" if size < 4 else "{n} cards or more", n=size)) for size in sizes]
        cells = {
            heading: [say("never") if self.limits[size, band] == NEVER else self.limits[size, band] for size in sizes]
            for band, heading in enumerate(["A–4", "5–8", "9–K"])
        }
        return pd.DataFrame({say("their hand"): hands, **cells})

    def throw_table(self) -> pd.DataFrame:
        """Return what to take off a card's points for each reason to keep it."""
        cells = {say(heading): bonuses for heading, bonuses in zip(MOODS, self.bonuses, strict=True)}
        return pd.DataFrame({say("the card is"): [say(reason) for reason in REASONS], **cells})
