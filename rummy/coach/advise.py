"""``advise``: rank the moves of a typed position."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rummy.coach.reasons import reason_for
from rummy.core.errors import RummyError, quoted
from rummy.core.notation import Typed, TypedTable
from rummy.core.settings import SEED, Amount, Count, Switch, read_list
from rummy.core.terminal import text_columns
from rummy.game.move_race import MoveRace, Worth, match_chance, payoff
from rummy.hula.bots.strategies import Master
from rummy.hula.master.candidates import HOLD_ON, options_of
from rummy.hula.master.playouts import TRIAL_MOVE
from rummy.hula.master.search import Search
from rummy.hula.text.notation import write_hand
from rummy.hula.text.position_parser import read_position
from rummy.rules.definitions import HulaRules, Rules, RummikubRules
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.matches import ROUNDS
from rummy.stats.estimate import Estimate

_FIRST_ROWS, _MOST_ROWS = 5, 14


def _shown(moves: list[str]) -> list[int]:
    """The places of the best few, and of the best of each other kind."""
    kinds = [re.sub(r"discard \w+", "", move) for move in moves]
    return [place for place, kind in enumerate(kinds) if place < _FIRST_ROWS or kinds.index(kind) == place][:_MOST_ROWS]


@dataclass(frozen=True, repr=False)
class Advice:
    """``moves``, best first, the ``reason`` for the best, and what was ``assumed`` about the rest of the position.

    A row has the ``move`` in words (and after a take, what to do ``then``), the cards ``laid`` and the ``discard``;
    the expected ``payoff``, in ``unit``; and in a match, the ``chance`` of winning it. ``loss`` is what the move gives
    away to the best, by the chance if there is one and else by the payoff. Beside these are the own ``score``, that
    less the best move's (``behind``), and that less the others' mean (``against_table``). Each has its interval.
    A move that is clearly worse gets fewer samples, ``n``. In Rummikub a row has the ``table`` after the move
    instead of ``behind`` and ``against_table``.
    """

    moves: pd.DataFrame
    assumed: list[str]
    samples: int
    seed: int
    reason: str = ""
    unit: str = "points"
    weights: str = ""

    def __repr__(self) -> str:
        def cell(row: pd.Series, name: str, style: str) -> str:
            prefix = "" if name == "score" else f"{name}_"
            return format(Estimate(row[name], row[prefix + "low"], row[prefix + "high"], row["n"]), style)

        in_match, shown = "chance" in self.moves, self.moves.iloc[_shown(self.moves["move"].tolist())]
        columns = [("Wins the match", "chance", "%")] * in_match + [(f"Payoff, in {self.unit}", "payoff", "+")]
        is_hula = "table" not in self.moves
        columns += [("Own score", "score", "")] * (is_hula or self.unit != "points")  # or it would be the payoff again
        lines = [("Move", columns[0][0], "Behind the best", *(heading for heading, *_ in columns[1:]), "Samples")]
        for place, row in shown.iterrows():
            loss = cell(row, "loss", "%" * in_match) if row["loss_low"] > 0 else "no clear difference"
            cells = [cell(row, *each[1:]) for each in columns]
            cells.insert(1, loss * (place != 0))
            lines.append((", then ".join(filter(None, [row["move"], row["then"]])), *cells, f"{row['n']:,}"))
        text = [text_columns(lines)]
        if more := len(self.moves) - len(shown):
            text.append(f"and {more} more, in .moves or with --json")
        notes = f"A high payoff is good{', and a low score' * is_hula}. 95% intervals, seed {self.seed}."
        return "\n".join([*text, "", self.reason, "", notes, f"Assumed: {'; '.join(self.assumed)}."])


def _score(outcomes: np.ndarray) -> np.ndarray:
    return outcomes["score"]


def _against_table(outcomes: np.ndarray) -> np.ndarray:
    return outcomes["against_table"]


def _numbers(race: MoveRace, move: int, worth: Worth) -> dict[str, float]:
    found = {"chance": race.level(move, worth)} if worth is not payoff else {}
    found |= {"payoff": race.level(move, payoff), "loss": -race.gap(move, worth)}
    found |= {"score": race.level(move, _score), "behind": race.gap(move, _score)}
    found["against_table"] = race.level(move, _against_table)
    row: dict[str, float] = {}
    for name, each in found.items():
        prefix, least = "" if name == "score" else f"{name}_", 0 if name in ("score", "chance") else -np.inf
        bounded = np.clip([each.value, each.low, each.high], least, 1 if name == "chance" else np.inf).tolist()
        row |= dict(zip([name, f"{prefix}low", f"{prefix}high"], bounded, strict=True))
    return row | {"n": len(race.outcomes[move])}


def _match(rules: HulaRules, totals: Any, rounds_left: Any) -> tuple[list[float], int] | None:
    if totals is None and rounds_left is None:
        return None
    if totals is None or rounds_left is None:
        raise RummyError(
            "For a match, give both the totals (yours first, then in turn order) and the rounds left, this one "
            "included: like --totals 130,50,95,110 --rounds-left 1."
        )
    read = read_list("totals", totals, Amount(-(10**9), 10**9))
    if rules._plays_for_points and min(read, default=0) < 0:
        raise RummyError("Under these stakes, totals are scores, and low wins. If you trail by 80, give 80,0,0,0.")
    if len(read) != rules.players:
        raise RummyError(f"totals needs {rules.players} numbers, yours first, not {quoted(totals)}. Or set players.")
    return read, ROUNDS.read("rounds_left", rounds_left) - 1


def _refuse(rules: Rules, needed: str, given: Typed | None, **others: Any) -> None:
    if foreign := [name for name, value in others.items() if value is not None]:
        raise RummyError(f"{foreign[0]} is for the other game, and these rules are {rules.game}. Give your {needed}.")
    if given is None:
        raise RummyError(f"Give your {needed}, like --{needed} '{'AS 7H 10D' if needed == 'hand' else 'R10 B10 J'}'.")


def _for_rack(
    rules: RummikubRules,
    rack: Typed,
    table: TypedTable,
    opening: Any,
    others: tuple[Any, Any, Any],
    samples: int,
    seed: int,
) -> Advice:
    from rummy.rummikub.advice.analysis import rank_moves
    from rummy.rummikub.solver.turn import read_position

    position = read_position(rules, rack, table, False)
    position = position._replace(opening=not position.table if opening is None else Switch().read("opening", opening))
    moves, assumed, reason = rank_moves(rules, position, *others, samples, seed)
    return Advice(moves, assumed, samples, seed, reason, rules.unit)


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
    opening: bool | None = None,
    opened: Any = None,
    samples: float = 4000,
    seed: int = 1,
) -> Advice:
    """Rank the moves of a position by payoff. Each is played out on the same samples of the hidden cards or tiles.

    In Hula, give your ``hand``. ``discards`` ends with the top card. ``opponents`` are their hand sizes, in turn order
    after you. ``turn`` is your own turn number. Before drawing, the moves are stop, take and draw; after it
    (``drawn``), what to play and throw.

    Given a match's ``totals`` (yours first, then in turn order) and its ``rounds_left`` (1 if this is the last), the
    moves are ranked by the chance of winning the match.

    In Rummikub, give your ``rack``, and ``opening=True`` if you have not opened; an empty table says that too.
    ``opened`` is whether each opponent has, and ``stock`` the size of the pool.

    >>> advise(hand="AS 2S 3S 9H 9D 9C 7H KD", samples=100).moves.score[0].item()
    0.0
    """
    loaded = load_rules(("hula" if rack is None else "rummikub") if rules is None else rules)
    count, seed = Count(2, 10**6).read("samples", samples), SEED.read("seed", seed)
    if isinstance(loaded, RummikubRules):
        _refuse(
            loaded,
            "rack",
            rack,
            hand=hand,
            discards=discards,
            turn=turn,
            drawn=drawn,
            totals=totals,
            rounds_left=rounds_left,
        )
        assert rack is not None
        return _for_rack(loaded, rack, "" if table is None else table, opening, (opponents, opened, stock), count, seed)
    _refuse(loaded, "hand", hand, rack=rack, opening=opening, opened=opened)
    assert hand is not None and isinstance(loaded, HulaRules)
    position = read_position(loaded, hand, table, discards, opponents, turn, stock, drawn)
    match, network = _match(loaded, totals, rounds_left), Master()._at(loaded)._network
    search = Search(loaded, network)
    options = options_of(position, search, match is not None)
    worth = match_chance(loaded, Master(weights=network.name), *match, count, seed) if match else payoff
    trials = np.array([each.trial for each in options], TRIAL_MOVE)
    race = MoveRace(loaded, network, search.known, trials, worth, count, seed)

    while True:  # the reason speaks of the second row and of a clearly worse one, so they get all the samples too
        best_of_each: dict[str, int] = {}  # a take has one row
        for move in race.ranking():
            best_of_each.setdefault(options[move].move, move)
        listed = list(best_of_each.values())
        shown = [listed[place] for place in _shown([options[move].move for move in listed])]
        rival = next((move for move in shown[1:] if race.gap(move, worth).sign < 0), None)
        short = [move for move in (*shown[1:2], rival) if move is not None and len(race.outcomes[move]) < count]
        if not short:
            break
        race.complete(short[0])
    rows = [
        dict(zip(("move", "then", "laid", "discard"), options[move], strict=False)) | _numbers(race, move, worth)
        for move in best_of_each.values()
    ]
    moves = pd.DataFrame(rows).assign(discard=pd.Series([row["discard"] for row in rows], dtype=object))
    assumed = [f"your hand is {' '.join(write_hand(position.hand))}", *position.assumed]
    assumed += ["everyone has played as a master would, and plays on as one"]
    if match:
        kept = "scores, low winning" if loaded._plays_for_points else f"payoffs in {loaded.unit}, high winning"
        holding = any(each.move.endswith(HOLD_ON) for each in options)
        assumed += [
            f"the totals are {kept}",
            "later moves aim at the round's payoff" + ", but for holding on" * holding,
        ]
    reason = reason_for(race, best_of_each, rival, worth, "chance" if match else loaded.unit)
    return Advice(moves, assumed, count, seed, reason, loaded.unit, network.name)
