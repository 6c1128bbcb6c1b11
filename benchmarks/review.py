"""Check reviews both ways, and Rummikub's advice against real games. Writes its figures in the manual.

python -m benchmarks.review [reviews | racks]
"""

import sys
import time
from typing import Any

import numpy as np
import pandas as pd

import rummy
from benchmarks.ladder import SEED
from benchmarks.timing import machine, publish
from rummy.hula import Master, View
from rummy.reports.markup import markdown_table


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
    flagged = rummy.Estimate.of([each.decisions.mistake.any() for each in reviews])
    seen = rummy.Estimate.of([each.loss for each in reviews]) * (rounds / game)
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


def rack_advice(games: int) -> str:
    """Compare the predicted payoff of steady's move with the actual one, at one of seat 0's turns in each game."""
    predicted, actual, leads = [], [], []
    for game in range(games):
        replay = rummy.replay("rummikub", game, seed=SEED)
        events, move = replay.transcript["events"], 4 * (2 + game % 6)
        if move >= len(events):
            continue
        opened = [any(event["do"] == "play" for event in events[seat:move:4]) for seat in range(4)]
        (rack, *others), laid = replay.hands(move), len(replay.hands(move)[0]) - len(replay.hands(move + 1)[0])
        position: dict[str, Any] = {"table": replay.table(move), "opponents": [*map(len, others)], "opened": opened[1:]}
        moves = rummy.advise(rack=rack, opening=not opened[0], samples=30, seed=game, **position).moves
        made = moves[(moves.laid.map(len) == max(laid, 0)) & ~moves.move.str.contains("keep|points")]
        predicted.append(made.payoff.iloc[0])
        leads.append(len(rack) <= min(map(len, others)))
        actual.append(replay.transcript["payoffs"][0])
    gaps, high = np.array(actual) - predicted, np.array(leads)
    parts = {"all": gaps, "those where it had the shortest rack": gaps[high], "the others": gaps[~high]}
    found = "; ".join(f"in {name}, {rummy.Estimate.of(part):+}" for name, part in parts.items())
    return (
        f"In {len(gaps):,} positions from games of `steady`, the payoff that came less the one foretold was: {found}."
    )


if __name__ == "__main__":
    if "racks" not in sys.argv:
        publish("practice.md", "reviews", reviews(40))
    if "reviews" not in sys.argv:
        publish("strategies.md", "racks", rack_advice(1500))
