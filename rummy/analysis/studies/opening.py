"""How likely is an opening meld?"""

from typing import Any

import numpy as np
import pandas as pd

from rummy.analysis.intervals import Estimate, histogram_mean, share
from rummy.analysis.lab import Lab, exactly, tidy
from rummy.analysis.studies.variants import alternatives, each

RACKS = 6  # for each game; at the default size that keeps every interval within 0.1 of a point
HULA_PLAYERS = ("steady", "beginner", "random")


def _exact(rules: Any, cards: int, *kinds: tuple[str, ...]) -> Estimate:
    from rummy.hula.odds import count_openings

    return exactly(*count_openings(rules, cards, *kinds))


def by_cards(rules: Any) -> pd.DataFrame:
    """From the deal onwards, for each number of jokers and each ace rule."""
    rows = [
        (ace, jokers, cards, _exact(table, cards))
        for ace, by_ace in each(rules, "ace", rules.settings()["ace"].kind.options)
        for jokers, table in each(by_ace, "jokers", range(3))
        for cards in range(rules.hand_size, max(rules.hand_size + 6, 11))
    ]
    return tidy(["ace", "jokers", "cards"], rows)


def by_kind(rules: Any) -> pd.DataFrame:
    """The deals that hold each kind of meld, and those that hold no other kind."""
    from rummy.hula.odds import KINDS, count_openings

    every, total = count_openings(rules, rules.hand_size)
    rows = []
    for kind in KINDS:
        others = count_openings(rules, rules.hand_size, tuple(other for other in KINDS if other != kind))[0]
        rows += [
            (kind, "holds", _exact(rules, rules.hand_size, (kind,))),
            (kind, "only", exactly(every - others, total)),
        ]
    return tidy(["kind", "measure"], rows)


def by_rule(rules: Any) -> pd.DataFrame:
    sizes = rules.hand_size - 1, rules.hand_size + 1
    tables = alternatives(rules, lone_seven=None, ace=None, jokers=range(3), hand_size=sizes)
    return tidy(["rule"], [(name, _exact(table, table.hand_size)) for name, table in tables.items()])


def registering(lab: Lab, rules: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(the share of players registered by each own turn, the share who never register)."""
    tallies = {bot: lab.tally(rules, bot) for bot in HULA_PLAYERS}
    by_turn = [
        (bot, turn, tally.share("opened_turn", slice(1, turn + 1)))
        for bot, tally in tallies.items()
        for turn in range(1, 9)
    ]
    return tidy(["bot", "turn"], by_turn), tidy(
        ["bot"], [(bot, tally.share("opened_turn", 0)) for bot, tally in tallies.items()]
    )


def by_draws(lab: Lab, rules: Any) -> pd.DataFrame:
    """Racks that can open after so many draws, with and without jokers allowed in an opening."""
    rows = []
    for allowed, table in each(rules, "joker_may_open", (True, False)):
        waits = lab.racks(table, "wait", RACKS)
        rows += [
            (f"joker_may_open={str(allowed).lower()}", draws, share(waits[: draws + 1].sum(), waits.sum()))
            for draws in range(16)
        ]
    return tidy(["rule", "draws"], rows)


def by_threshold(lab: Lab, rules: Any) -> pd.DataFrame:
    worths = lab.racks(rules, "worth", RACKS)
    points = range(max(61, rules.opening_points + 11))
    return tidy(["points"], [(least, share(worths[max(least, 1) :].sum(), worths.sum())) for least in points])


def exactly_worth(lab: Lab, rules: Any, points: int) -> Estimate:
    """The racks whose best opening is worth just this: those that one more point shuts out."""
    worths = lab.racks(rules, "worth", RACKS)
    return share(worths[points], worths.sum())


def by_jokers_held(lab: Lab, rules: Any) -> pd.DataFrame:
    opens = {jokers: lab.racks(rules, "opens", RACKS, jokers) for jokers in range(rules.jokers + 1)}
    return tidy(["jokers"], [(jokers, share(counts[1], counts.sum())) for jokers, counts in opens.items()])


def waiting(lab: Lab, rules: Any) -> tuple[Estimate, Estimate, pd.DataFrame]:
    """(the chance to open from the deal, the mean number of draws before one can, the chance of longer waits)."""
    waits = lab.racks(rules, "wait", RACKS)
    tail = np.cumsum(waits[::-1])[::-1]
    longer = tidy(
        ["measure", "draws"],
        [("chance of waiting at least so long", draws, share(tail[draws], tail[0])) for draws in (1, 3, 5, 10, 15, 20)],
    )
    return share(waits[0], waits.sum()), histogram_mean(waits), longer
