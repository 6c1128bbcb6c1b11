"""``fit_card``: find the few numbers and lines that give away least of what the masters know."""

from collections.abc import Iterable
from itertools import product

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.settings import GAMES
from rummy.hula.strategy_card.card import NEVER, Bonuses, Limits, StrategyCard, worst_card
from rummy.hula.strategy_card.facts import (
    FACTS,
    MOODS,
    REASONS,
    Line,
    facts,
    fits,
    mood,
    points,
    reasons_to_keep,
    stop_cell,
)
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import RulesLike, load_rules

_BONUSES = sorted(range(-5, 13), key=abs)  # of equally good ones, the smallest wins
_HOLD_LINES = 3


def _questions(answers: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each choice, with its facts and what a yes gains over a no."""
    losses = answers.groupby(["choice", "yes"])["loss"].min().unstack().reindex(columns=[False, True]).dropna()
    views = answers.drop_duplicates("choice").set_index("choice")["view"][losses.index]
    found = pd.DataFrame([facts(view) for view in views], losses.index, FACTS, dtype=int)
    return found.assign(gain=losses[False] - losses[True])


def best_limits(stops: pd.DataFrame, stop_below: int, fewest: int) -> Limits:
    """Return the limit that gains most in each cell. A cell with few choices goes by its row, or else by all."""
    cells = np.array(list(map(stop_cell, stops["shortest"], stops["thrown"]))).reshape(-1, 2)
    limits = {}
    for size, band in product(range(1, 5), range(3)):
        in_row = cells[:, 0] == size
        in_cell = in_row & (cells[:, 1] == band)
        rows = next((stops[chosen] for chosen in (in_cell, in_row) if chosen.sum() >= fewest), stops)
        gains = {limit: rows["gain"][rows["sum"] <= limit].sum() for limit in range(NEVER, stop_below)}
        limits[size, band] = max(gains, key=gains.__getitem__)
    return limits


def _throws(discards: pd.DataFrame, rules: HulaRules) -> pd.DataFrame:
    """Return a row for each card that a card's follower might have thrown, with its loss, points and reasons."""
    values = points(rules)
    rows = []
    for (choice, view), answers in discards.groupby(["choice", "view"], sort=False):
        losses = dict(zip(answers["discard"], answers["loss"], strict=True))
        rows += [(choice, mood(view), losses[card], values[card], *why) for card, why in reasons_to_keep(view).items()]
    return pd.DataFrame(rows, columns=["choice", "mood", "loss", "points", *REASONS])


def best_bonuses(throws: pd.DataFrame, fewest: int) -> list[int]:
    """Return a bonus for each reason, by two passes of coordinate descent on the loss of the cards thrown."""
    reasons = throws[REASONS].to_numpy(int)
    by_choice = throws.groupby("choice")
    rows = by_choice.ngroup().to_numpy()
    columns = by_choice.cumcount().to_numpy()

    def loss(bonuses: dict[str, int]) -> float:
        burdens = np.full((rows.max() + 1, columns.max() + 1), -np.inf)  # by choice and card
        burdens[rows, columns] = throws["points"] - reasons @ list(bonuses.values())
        thrown = burdens.argmax(axis=1)
        return throws["loss"].to_numpy()[columns == thrown[rows]].sum()

    bonuses = dict.fromkeys(REASONS, 0)
    for reason in REASONS * 2:
        if throws[reason].sum() >= fewest:
            bonuses = min((bonuses | {reason: bonus} for bonus in _BONUSES), key=loss)
    return list(bonuses.values())


def _registering(plays: pd.DataFrame, bonuses: Bonuses) -> pd.DataFrame:
    """Return the questions of laying down all, against holding all and throwing what the card would."""
    views = plays.drop_duplicates("choice").set_index("choice")["view"]
    views = views.loc[[not view.registered for view in views]]
    everything = views.map(lambda view: len(view.playable))
    thrown = views.map(lambda view: worst_card(view, bonuses, view.playable))
    holds = ~plays["yes"] & (plays["discard"] == plays["choice"].map(thrown))
    lays_all = plays["laid"].map(len) == plays["choice"].map(everything)
    return _questions(plays[holds | lays_all])


def best_lines(
    questions: pd.DataFrame, bounds: dict[str, Iterable[int]], most: int, fewest: int, price: float, margin: float = 0
) -> list[Line]:
    """Return up to ``most`` lines that say when to answer no, each the best for the choices that the others leave.

    A no must gain more than the ``margin``. A line and each of its bounds cost the ``price``, since short ones get
    remembered.
    """
    tries = product(*([None, *values] for values in bounds.values()))
    lines = [{name: bound for name, bound in zip(bounds, each, strict=True) if bound is not None} for each in tries]
    lines.remove({})
    columns = {name: questions[name].to_numpy() for name in bounds}
    gains = -questions["gain"].to_numpy() - margin
    met = np.array([fits(columns, line) for line in lines])
    prices = np.array([len(line) + 1 for line in lines]) * price
    found = []
    for _ in range(most):
        worth = (met @ gains - prices) * (met.sum(axis=1) >= fewest)
        if worth.max() <= 0:
            break
        found.append(lines[worth.argmax()])
        met = met & ~met[worth.argmax()]
    return found


def fit_card(rules: RulesLike, choices: pd.DataFrame, fewest: int = 100) -> StrategyCard:
    """Fit a strategy card to the choices of masters, so that it gives away as little as it can in their opinion.

    Args:
        rules: Hula rules, as ``load_rules`` takes them.
        choices: What ``master_choices`` returns for those rules. A card needs some 10,000 choices.
        fewest: A line or a cell of the card needs this many choices behind it.

    Returns:
        A ``StrategyCard``. The masters assume that a master plays on, so test the card in play too.

    Raises:
        RummyError: The rules are not Hula's, or the choices were not made under them.

    >>> fit_card("hula", rummy.master_choices("hula", games=5)).hold_lines
    []
    """
    hula = load_rules(rules)
    fewest = GAMES.read("fewest", fewest)
    if not isinstance(hula, HulaRules):
        raise RummyError("fit_card is for Hula. Name Hula rules.")
    is_table = isinstance(choices, pd.DataFrame) and "view" in choices
    if not is_table or any(view.rules != hula for view in choices["view"].head(1)):
        raise RummyError("fit_card takes the table that master_choices returns for the same rules.")
    asked = {name: choices[choices["question"] == name] for name in ("stop", "take", "lay down", "discard")}

    limits = best_limits(_questions(asked["stop"]), hula.stop_below, fewest)
    throws = _throws(asked["discard"], hula)
    bonuses = [best_bonuses(throws[throws["mood"] == each], fewest) for each in range(len(MOODS))]

    slip = throws.groupby("choice")["loss"].median().mean() if len(throws) else 0  # what a usual wrong discard costs
    price = slip * choices["game"].nunique() / 100
    danger: dict[str, Iterable[int]] = {"shortest": range(3, hula.hand_size + 1), "turn": [1, 2, 3], "risky": [0, 1]}
    holding = {"strays": range(2, 6), "loners": range(4), **danger}
    registering = _registering(asked["lay down"], bonuses)
    # The card plays on less well than a master, so holding must gain more than a margin.
    hold_lines = best_lines(registering, holding, _HOLD_LINES, fewest, price, margin=slip / 4)
    leave_lines = best_lines(_questions(asked["take"]), {"sum": range(3, 30, 3), **danger}, 1, fewest, price)

    return StrategyCard(hula, limits, bonuses, hold_lines, next(iter(leave_lines), None))
