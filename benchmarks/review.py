"""Check reviews both ways, and Rummikub's advice against real games. Writes its figures in docs/evidence.md.

python -m benchmarks.review [reviews | racks]
"""

import sys
import time
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

import rummy
from benchmarks.ladder import SEED
from benchmarks.timing import machine, publish
from rummy.hula import Master, View
from rummy.reports.markup import markdown_table
from rummy.stats.numbers import typeset


class HoldsSevens(Master):
    def hold_back(self, view: View) -> list[str]:
        return [card for card in view.hand if card.rank == 7] if view.turn == 2 else list(super().hold_back(view))


class ThrowsLow(Master):
    def discard(self, view: View) -> str:
        return min(view.hand, key=lambda card: card.rank) if view.turn == 2 else super().discard(view)


class NeverTakes(Master):
    def should_take(self, view: View) -> bool:
        return view.turn != 2 and super().should_take(view)


class AlwaysStops(Master):
    def should_stop(self, view: View) -> bool:
        return True


PLAYERS: dict[str, Any] = {
    "master": "master",
    "steady": "steady",
    "beginner": "beginner",
    "holds its 7s in turn 2": HoldsSevens,
    "throws its lowest card in turn 2": ThrowsLow,
    "takes no discard in turn 2": NeverTakes,
    "stops whenever it may": AlwaysStops,
}


def _row(label: str, bot: Any, rounds: int, seconds: list[float]) -> list[str]:
    """Return one player's row of the table. A planted fault is reviewed only in rounds where it changed a move."""
    reviews, game, is_planted = list[Any](), 0, not isinstance(bot, str)
    while len(reviews) < rounds:
        seat, game = game % 4, game + 1
        played = rummy.replay("hula", game, bots=[bot if each == seat else "master" for each in range(4)], seed=SEED)
        usual = rummy.replay("hula", game, bots="master", seed=SEED)
        if not is_planted or played.transcript["events"] != usual.transcript["events"]:
            start = time.perf_counter()
            reviews.append(rummy.review(played, seat=seat))
            seconds.append(time.perf_counter() - start)
    choices = pd.concat([each.decisions.assign(game=number) for number, each in enumerate(reviews)])
    flagged = rummy.Estimate.of([each.decisions.mistake.any() for each in reviews], deals=range(len(reviews)))
    seen = rummy.Estimate.of([each.loss for each in reviews], deals=range(len(reviews))) * (rounds / game)
    true = rummy.compare("hula", "master", bot, field="master", games=10_000, seed=SEED + 1)
    cost = rummy.Estimate(true.gain, true.gain_low, true.gain_high, true.games)
    mistakes = rummy.Estimate.of(choices.mistake.astype(bool).to_numpy(), deals=choices.game.to_numpy())
    slips = rummy.Estimate.of(((choices.low > 0) & ~choices.mistake).to_numpy(bool), deals=choices.game.to_numpy())
    return [label, f"{rounds}", f"{slips:%}", f"{mistakes:%}", f"{flagged:%}", f"{seen}", f"{cost}"]


def reviews(rounds: int) -> str:
    seconds: list[float] = []
    rows = [_row(label, bot, rounds * (2 if bot == "master" else 1), seconds) for label, bot in PLAYERS.items()]
    headings = ["Player", "Rounds", "Slips", "Choices flagged", "Rounds with a flag", "Loss a round", "True cost"]
    usual, long = np.percentile(seconds, [50, 95])
    took = f"A review took {usual:.1f} s at the median, and {long:.1f} s at the 95th percentile"
    return f"{markdown_table(headings, rows)}\n\n{took} ({machine()}). Seed {SEED}, 95% intervals."


def rack_advice(field: str, games: int) -> rummy.Estimate:
    """Estimate the actual payoff minus the predicted one, for a master's move at one of its turns in each game."""
    gaps = []
    for game in range(games):
        replay = rummy.replay("rummikub", game, bots=["master", field, field, field], seed=SEED)
        events, move = replay.transcript["events"], 4 * (2 + game % 8)
        if move >= len(events):
            continue
        opened = [any(event["do"] == "play" for event in events[seat:move:4]) for seat in range(4)]
        rack, *others = replay.hands(move)
        laid = Counter(rack) - Counter(replay.hands(move + 1)[0])
        position: dict[str, Any] = {"table": replay.table(move), "opponents": [*map(len, others)], "opened": opened[1:]}
        moves = rummy.advise(rack=rack, opening=not opened[0], field=field, samples=8, seed=game, **position).moves
        made = moves[(moves.laid.map(Counter) == laid) & ~moves.move.str.contains("until")]
        if len(made):
            gaps.append(replay.transcript["payoffs"][0] - made.payoff.iloc[0])
    return rummy.Estimate.of(gaps, deals=range(len(gaps)))


def racks(games: int) -> str:
    found = {field: rack_advice(field, games) for field in ("steady", "master")}
    rows = [[field, typeset(format(gap, "+")), f"{gap.n:,}"] for field, gap in found.items()]
    return markdown_table(["Opponents", "Actual minus predicted, in points", "Positions"], rows)


if __name__ == "__main__":
    if "racks" not in sys.argv:
        publish("reviews", reviews(40))
    if "reviews" not in sys.argv:
        publish("racks", racks(500))
