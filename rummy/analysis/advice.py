"""``advise``: rank the moves of a typed Hula position."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.notation import Typed, TypedTable
from rummy.core.values import SEED, Count
from rummy.hula import moves
from rummy.hula import state as names
from rummy.hula.notation import write_hand, write_meld
from rummy.hula.position import Position, read_position
from rummy.hula.search import play_out
from rummy.hula.solver import find_plan, goes_out
from rummy.kernel.bits import indexes
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import RulesLike, load_rules
from rummy.stats.estimate import Estimate


@dataclass(frozen=True, repr=False)
class Advice:
    """``moves``, lowest expected ``score`` first, and what was ``assumed`` about the rest of the position.

    ``behind`` is the score less the best move's on the same samples; ``against_table`` is the score less the
    others' mean.
    """

    moves: pd.DataFrame
    assumed: list[str]
    samples: int
    seed: int

    def __repr__(self) -> str:
        def cell(row: pd.Series, name: str, prefix: str) -> str:
            return f"{row[name]:.2f} ({row[prefix + 'low']:.2f} to {row[prefix + 'high']:.2f})"

        lines = [("Move", "Expected score", "Behind the best", "Against the table")]
        for place, row in self.moves.iterrows():
            behind = (
                "" if place == 0 else cell(row, "behind", "behind_") if row["behind_low"] > 0 else "no clear difference"
            )
            lines.append((row["move"], cell(row, "score", ""), behind, cell(row, "against_table", "against_table_")))
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        leader = self.moves.loc[self.moves["against_table"].idxmin()]
        if leader["against_table_high"] < self.moves["against_table_low"][0]:
            text += ["", f"In a match, where the others' points count too, the best move is: {leader['move']}."]
        notes = f"Low is good. {self.samples:,} samples of the hidden cards, seed {self.seed}, 95% intervals."
        return "\n".join([*text, "", notes, f"Assumed: {'; '.join(self.assumed)}."])


class Move(NamedTuple):
    words: str
    stage: int  # the question that it answers
    answer: int
    discard: int = 0


def _before_drawing(position: Position, plan: Any, top_known: bool) -> Iterator[Move]:
    view, hand = position.views[0], position.hand
    if moves.can_declare(view, hand, view.own_turns[0]):
        yield Move("declare a special", names.DECLARING, 1)
    if moves.can_stop(view, hand):
        yield Move("stop", names.STOPPING, 1)
    if top_known and position.rules.thank_you != "never" and moves.can_take(view, hand, plan):
        stage = names.CLAIMING if position.rules.thank_you == "anyone" else names.TAKING
        yield Move(f"take {write_hand(moves.top_discard(view))[0]}", stage, 1)
    yield Move("draw", names.TAKING, 0)


def _after_drawing(position: Position, plan: Any) -> Iterator[Move]:
    view, hand, seen = position.views[0], position.hand, set()
    if moves.has_four_sevens(view, hand):
        yield Move("declare a special", names.SEVENS_DRAWN, 1)
    playable = int(find_plan(view, plan, hand, 0))
    for held in 0, playable & names.JOKERS, playable & names.SEVENS, playable & (names.JOKERS | names.SEVENS), hand:
        played = int(find_plan(view, plan, hand & ~held, 0))
        if played in seen:
            continue
        seen.add(played)
        plays = " + ".join(
            " ".join(write_meld(naturals, wilds)) for _, naturals, wilds in plan.best[: plan.length].tolist()
        )
        start = (
            f"{'play' if moves.is_registered(view) else 'register with'} {plays}, "
            if played
            else "hold, " * bool(playable)
        )
        stage = names.PLAYING if played else names.DISCARDING
        if goes_out(hand, played):
            yield Move(f"{start}go out", stage, held)
            continue
        for name, card in {write_hand(1 << index)[0]: 1 << index for index in indexes(hand & ~played)}.items():
            yield Move(f"{start}discard {name}", stage, *((held, card) if played else (card,)))


def _outcomes(position: Position, move: Move, samples: int, seed: int) -> np.ndarray:
    views = position.views.copy()
    views["stage"] = move.stage
    views["own_turns"][0, 0] -= move.stage == names.CLAIMING  # a claim is what starts the turn
    return play_out(views, position.hand, [(move.answer, move.discard)], samples, seed)[:, 0]


def advise(
    rules: RulesLike = "hula",
    *,
    hand: Typed,
    table: TypedTable | None = None,
    discards: Typed | None = None,
    opponents: Any = None,
    turn: int | None = None,
    stock: int | None = None,
    drawn: bool | None = None,
    samples: float = 10_000,
    seed: int = 1,
) -> Advice:
    """Rank the moves of a Hula position by playing each out against the same samples of the hidden cards.

    ``discards`` ends with the top card. ``opponents`` are their hand sizes, in turn order after you. ``turn`` is your
    own turn number. Before drawing, the moves are stop, take and draw; after it (``drawn``), what to play and throw.

    >>> advise(hand="AS 2S 3S 9H 9D 9C 7H KD", samples=100).moves.score[0].item()
    0.0
    """
    loaded, count, seed = load_rules(rules), Count(2, 10**6).read("samples", samples), SEED.read("seed", seed)
    if not isinstance(loaded, HulaRules):
        raise RummyError("advise is for Hula. For a Rummikub position, use solve.")
    position, plan = (
        read_position(loaded, hand, table, discards, opponents, turn, stock, drawn),
        np.zeros(1, names.PLAN)[0],
    )
    view = position.views[0]
    has_drawn, top_known = view.stage == names.SEVENS_DRAWN, view.gone != view.laid
    candidates = list(_after_drawing(position, plan) if has_drawn else _before_drawing(position, plan, top_known))
    played = sorted(
        ((move.words, _outcomes(position, move, count, seed)) for move in candidates),
        key=lambda each: each[1][0].mean(),
    )
    rows = []
    for words, (own, against_table) in played:
        row: dict[str, Any] = {"move": words}
        for name, values in ("score", own), ("behind", own - played[0][1][0]), ("against_table", against_table):
            estimate, prefix = (
                Estimate.of(values),
                "" if name == "score" else f"{name}_",
            )
            row |= {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}
        rows.append(row)
    assumed = [*position.assumed, "the opponents play as steady, and from here on you play as counter"]
    assumed += ["you play for points: the moves are not ranked by your stakes"] * (not loaded._plays_for_points)
    return Advice(pd.DataFrame(rows), assumed, count, seed)
