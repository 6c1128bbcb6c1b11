"""The Rummikub solver and engine beside the PyPI package ``rummikub-solver``.

The time is for one call from Python, which returns the sets. The peer allows a set made only of jokers, which our rules
do not, but with two jokers no such set can arise. ``rummy.solve`` remembers the sets that it has met, so its row is for
a program that calls it often.
"""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import rummy
from benchmarks.timing import Line, interleaved, seconds, spread
from rummy.core.notation import JOKER
from rummy.rummikub.engine.conversions import places_on
from rummy.rummikub.solver.choices import BEST, TIDY, solve_position
from rummy.rummikub.solver.solve import workspace
from rummy.rummikub.solver.turn import Position, as_states
from rummy.rummikub.text.notation import listed, write_table
from rummy.rummikub.text.position_parser import read_position
from rummy.simulation.lineup import Lineup
from rummy.storage.transcripts import frames_of, record_games

POSITIONS, GAMES, RACKS = 200, 2000, 500_000


def _positions(rules: Any) -> list[Position]:
    """From steady games: turns after the player's opening, with at least 20 tiles on the table."""
    found = []
    for transcript in record_games(Lineup.of(rules, "steady", 1), range(60))[0]:
        opened = set()
        for frame, event in zip(frames_of(transcript), transcript["events"], strict=False):
            if event["seat"] in opened and sum(map(len, frame.table)) >= 20:
                found.append(read_position(rules, frame.hands[event["seat"]], frame.table, False))
            if event["do"] == "play":
                opened.add(event["seat"])
    return random.Random(1).sample(found, POSITIONS)


def _peer_move(ruleset: Any, position: Position) -> partial[Any]:
    from rummikub_solver import SolverMode

    def tiles(places: Any) -> list[Any]:
        return [
            ruleset.tiles[52 if place == JOKER else (place >> 4) * 13 + (place & 15)] for place in places.elements()
        ]

    state = ruleset.new_game()
    state.initial = False
    state.add_rack(*tiles(position.rack))
    state.add_table(*tiles(places_on(position.table)))
    return partial(ruleset.solve, state, SolverMode.TILE_COUNT)


def _fastest_back_end(positions: list[Position]) -> tuple[Any, str]:
    from rummikub_solver import MILPSolver, RuleSet

    medians = {}
    for back_end in sorted(MILPSolver.supported()):
        ruleset = RuleSet(solver_backend=back_end)
        medians[ruleset] = np.median([seconds(_peer_move(ruleset, position)) for position in positions[:30]])
    tried = ", ".join(f"{ruleset.backend} {median * 1e3:.1f} ms" for ruleset, median in medians.items())
    return min(medians, key=medians.__getitem__), tried


def measure(repeats: int) -> Iterator[Line]:
    rules = rummy.load_rules("rummikub")
    positions = _positions(rules)
    ruleset, tried = _fastest_back_end(positions)
    theirs = [_peer_move(ruleset, position) for position in positions]
    plain, tidy = (
        [partial(solve_position, as_states(rules, each), workspace(), 0, way) for each in positions]
        for way in (BEST, TIDY)
    )
    agreed = sum(
        ours() == (len(move.tiles) if (move := peer()) else 0) for ours, peer in zip(plain, theirs, strict=True)
    )
    yield Line("Rummikub, the same optimum", f"{agreed} of {POSITIONS} positions", f"back ends tried: {tried}")

    public = [
        partial(
            rummy.solve, rack=listed(each.rack.elements()), table=" | ".join(map(" ".join, write_table(each.table)))
        )
        for each in positions
    ]
    times, game = np.zeros((4, repeats, POSITIONS)), np.zeros(repeats)
    for repeat in range(repeats):
        for side, moves in enumerate((theirs, plain, tidy, public)):
            times[side, repeat] = [seconds(move) for move in moves]
        game[repeat] = seconds(lambda: rummy.simulate(rules, "steady", GAMES, workers=1, progress=False)) / GAMES
    peer = np.median(times[0], axis=1)
    beside = f"`rummikub-solver`, {ruleset.backend}: {spread(peer * 1e3, ' ms')}"
    for name, ours in zip(["as bots play it", "tidied", "a call of `rummy.solve`, from text"], times[1:], strict=True):
        middle, worst = np.median(ours, axis=1), np.median(ours, axis=0).argmax()
        ratio = peer / middle
        yield Line(f"Rummikub best move, {name}, median", spread(middle * 1e6, " µs"), beside, spread(ratio, "×"))
        ratio, least = (
            times[0, :, worst] / ours[:, worst],
            (np.median(times[0], axis=0) / np.median(ours, axis=0)).min(),
        )
        there, result = (
            spread(times[0, :, worst] * 1e3, " ms"),
            f"{spread(ratio, '×')}; lowest on any position {least:.0f}×",
        )
        yield Line("The same, our worst position", spread(ours[:, worst] * 1e6, " µs"), there, result)
    ratio = peer / game
    yield Line(
        "A Rummikub game, four `steady` bots",
        spread(game * 1e6, " µs"),
        "one move of the peer",
        spread(ratio, " games"),
    )

    check = partial(rummy.opening_odds, rules, samples=RACKS, workers=1, progress=False)
    rate = RACKS / interleaved({"": lambda: seconds(check)}, repeats)[""]
    yield Line("Rummikub opening checks a second", spread(rate))
