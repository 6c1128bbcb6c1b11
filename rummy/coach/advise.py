"""``advise``: rank the moves of a typed position."""

from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from rummy.coach.advice import Advice, column_names
from rummy.coach.match_chance import match_chance, read_match
from rummy.coach.reasons import advantages, explain
from rummy.core.arguments import argument, on_command_line
from rummy.core.errors import RummyError
from rummy.core.notation import Typed, TypedTable
from rummy.core.settings import SEED, Count
from rummy.experiments.master_check import coaching_note
from rummy.game.analysis import Candidate, payoff
from rummy.game.interface import Game
from rummy.game.move_race import MoveRace
from rummy.rules.definitions import plays_for_points
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.lineup import BotsLike, Lineup
from rummy.simulation.registry import get_game

_FIRST_ROWS, _MOST_ROWS = 5, 14


def _check_arguments(game: Game, given: dict[str, Any]) -> None:
    needed, *optional = game.position_arguments
    if game.advises_on_matches:
        optional += ["totals", "rounds_left", "seat"]
    example = f"Give your {needed}, like {argument(needed, game.example_hand)}."
    for name, value in given.items():
        if value is not None and name not in (needed, *optional):
            fix = example if given[needed] is None else "Leave it out."
            raise RummyError(f"{argument(name)} is for the other game, and these rules are {game.name}. {fix}")
    if given[needed] is None:
        raise RummyError(example)


def _shown(candidates: list[Candidate]) -> list[int]:
    """Return the places of the best few, and of the best of each other kind."""
    kinds = [each.kind for each in candidates]
    return [place for place, kind in enumerate(kinds) if place < _FIRST_ROWS or kinds.index(kind) == place][:_MOST_ROWS]


def _rank(race: MoveRace, candidates: list[Candidate], samples: int) -> tuple[list[int], int | None]:
    """Return the moves in order, and the first shown that is clearly worse than the best.

    A take is listed once, with the best rest of its turn. The reason speaks of the second move and of that clearly
    worse one, so both get all the samples, which may change the order again.
    """
    while True:
        firsts: dict[str, int] = {}
        for move in race.ranking():
            firsts.setdefault(candidates[move].move, move)
        listed = list(firsts.values())
        shown = [listed[place] for place in _shown([candidates[move] for move in listed])]
        rival = next((move for move in shown[1:] if race.gap(move, race.goal).sign < 0), None)
        short = [move for move in (*shown[1:2], rival) if move is not None and len(race.outcomes[move]) < samples]
        if not short:
            return listed, rival
        race.complete(short[0])


def _row(race: MoveRace, move: int, candidate: Candidate, low_score_wins: bool) -> dict[str, Any]:
    found = {} if race.goal is payoff else {"chance": race.level(move, race.goal)}
    found["payoff"] = race.level(move, payoff)
    found["loss"] = -race.gap(move, race.goal)
    found["score"] = race.level(move, itemgetter("score"))
    found["behind"] = race.gap(move, itemgetter("score"))
    found["against_table"] = race.level(move, itemgetter("against_table"))
    bounds = {"chance": (0, 1), "score": (0 if low_score_wins else -np.inf, np.inf)}
    row = {name: getattr(candidate, name) for name in ("move", "then", "laid", "discard")}
    for name, each in found.items():
        numbers = np.clip([each.value, each.low, each.high], *bounds.get(name, (-np.inf, np.inf)))
        row.update(zip(column_names(name), numbers.tolist(), strict=True))
    row["n"] = len(race.outcomes[move])
    if candidate.table is not None:
        row["table"] = candidate.table
    return row


def advise(
    rules: RulesLike | None = None,
    *,
    hand: Typed | None = None,
    rack: Typed | None = None,
    table: TypedTable | None = None,
    discards: Typed | None = None,
    opponents: Any = None,
    turn: int | None = None,
    stock: int | None = None,
    drawn: bool | None = None,
    totals: Any = None,
    rounds_left: int | None = None,
    seat: int | None = None,
    opening: bool | None = None,
    opened: Any = None,
    sets: int | None = None,
    tiles: int | None = None,
    field: BotsLike | None = None,
    samples: float | None = None,
    seed: int = 1,
) -> Advice:
    """Rank the moves of a position by payoff. Each is played out on the same samples of the hidden cards or tiles.

    In Hula the moves before the draw are stop, take and draw, and after it, what to lay down and throw. Whatever you
    leave out is guessed, and listed in the result's ``assumed``. What you give must be able to arise in a game.

    Args:
        rules: As ``load_rules`` takes them. By default Hula's, or Rummikub's if a ``rack`` is given.
        hand: Your Hula cards, like ``"AS 7H 10D"``.
        rack: Your Rummikub tiles, like ``"R10 B10 J"``.
        table: The melds on the table, parted by ``|``.
        discards: In Hula, the pile or its end, with the top card last.
        opponents: The sizes of their hands or racks, in turn order after you.
        turn: In Hula, the number of your own turn, from 1.
        stock: The size of the stock or the pool.
        drawn: In Hula, whether the hand includes the card just drawn.
        totals: In a Hula match, yours first and then the others' in turn order. Moves are then ranked by the chance
            of winning the match.
        rounds_left: In a Hula match, 1 if this round is the last. Under a ``match_limit`` it is the most,
            and by default ``match_rounds``.
        seat: In a Hula match under ``starter: next``, your seat in this round: 0 if you started it.
        opening: In Rummikub, True if you have not opened. A whole rack with no table says that too.
        opened: In Rummikub, whether each opponent has opened.
        sets: In Rummikub, the most sets of the table that you can take apart in a turn. Adding to a set is free.
        tiles: In Rummikub, the most tiles that you can lay in a turn. Only moves within your limits are offered, and
            a ``tactician`` with those limits plays on for you. Without limits, ``master`` does.
        field: In Rummikub, the built-in bot that plays on for all the opponents, or one for each. By default it is
            ``master``; if you give a limit, they lay all that they can within your ``sets``.
        samples: How often the best moves are played out: by default 4,000 in Hula and 1,000 in Rummikub, or fewer
            where racks grow large. Clearly worse ones drop out sooner.
        seed: The seed of the samples.

    Returns:
        An ``Advice``, whose ``moves`` is a DataFrame with the best move first.

    Raises:
        RummyError: The position cannot be read, is impossible, or has an argument of the other game.

    >>> advise(hand="AS 2S 3S 9H 9D 9C 7H KD", samples=100).moves.score[0].item()
    0.0
    """
    if rules is None:
        rules = "hula" if rack is None else "rummikub"
    loaded, seed = load_rules(rules), SEED.read(argument("seed"), seed)
    game = get_game(loaded.game)
    usual = round(game.advice_samples / game.slowness(loaded) ** 0.5)
    count = Count(2, 10**6).read(argument("samples"), usual if samples is None else samples)
    given = {
        "hand": hand,
        "rack": rack,
        "table": table,
        "discards": discards,
        "opponents": opponents,
        "turn": turn,
        "stock": stock,
        "drawn": drawn,
        "totals": totals,
        "rounds_left": rounds_left,
        "seat": seat,
        "opening": opening,
        "opened": opened,
        "sets": sets,
        "tiles": tiles,
        "field": field,
    }
    _check_arguments(game, given)
    if field is not None:
        given["field"] = Lineup.among(loaded, "master", field, seed).players[1:]
    match = read_match(loaded, totals, rounds_left, seat)
    analysis = game.analyse(loaded, {name: given[name] for name in game.position_arguments}, match is not None)
    candidates, assumed, network = analysis.candidates, analysis.assumed, analysis.player.network
    if match:
        kept = "scores, low winning" if plays_for_points(loaded) else f"payoffs in {loaded.unit}, high winning"
        assumed.append(f"the totals are {kept}")

    goal = match_chance(loaded, analysis.player, match, count, seed) if match else payoff
    race = MoveRace(len(candidates), analysis.play_out, goal, count, seed)
    listed, rival = _rank(race, candidates, count)
    why = [] if rival is None else advantages(race, rival, analysis.events, game.low_score_wins)
    words = {move: candidates[move].move for move in listed}
    reason = explain(race, words, rival, why, "chance" if match else loaded.unit)

    rows = [_row(race, move, candidates[move], game.low_score_wins) for move in listed]
    moves = pd.DataFrame(rows).assign(discard=pd.Series([row["discard"] for row in rows], dtype=object))
    shown, weights = _shown([candidates[move] for move in listed]), network.name if network else ""
    warning = coaching_note(loaded, in_python=not on_command_line()) if network else ""  # it is about the master
    return Advice(
        moves, assumed, count, seed, reason, loaded.unit, weights, shown, game.low_score_wins, warning, game.name
    )
