"""``sweep``: a grid of rule values and bot parameters, into one table."""

from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from rummy.analysis.comparison import DEALS
from rummy.analysis.intervals import Estimate, ratio
from rummy.analysis.pairs import Trial, own_estimate
from rummy.analysis.tallies import Tally, count_games
from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.values import word
from rummy.play.batches import Crew
from rummy.play.seats import BotLike, Lineup, read_bot
from rummy.rules.loading import RulesLike, load_rules

MAX_POINTS = 10_000


def _whole_table(lineup: Lineup, games: int, crew: Crew) -> dict[str, Estimate]:
    tally = Tally(lineup.rules, count_games(lineup, games, crew))
    return {
        **{ending: tally.ending(ending) for ending in tally.endings},
        "turns": tally.mean("turns"),
        "score": tally.score(),
        "never_opened": tally.share("opened_turn", 0),
        "first_seat_wins": tally.share("won", 0),
    }


def _one_seat(trial: Trial, games: int, crew: Crew) -> dict[str, Estimate]:
    sums = trial.measuring(["score", "against_table", "won"]).run(games, crew)[1, :, 0]
    return {
        "score": ratio(sums[0, 0]),
        "won": own_estimate("won", sums[2, 0]),
        "difference": ratio(sums[0, 1]),
        "difference_against_table": ratio(sums[1, 1]),
    }


def sweep(
    rules: RulesLike,
    grid: Mapping[str, Iterable[Any]],
    bot: BotLike = "steady",
    field: BotLike | None = None,
    games: float = 10_000,
    seed: int = 1,
    *,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Play every combination of the grid's values, on the same seed. Its keys are rule keys or parameters of ``bot``.

    Returns a row for each combination and ``measure``, with ``value``, ``low``, ``high`` and ``n``. Without a
    ``field``, ``bot`` fills the table. With one, ``bot`` takes one seat and is compared with ``field`` in that seat.

    >>> sweep("hula", {"players": [3, 4]}, games=100).players.unique().tolist()
    [3, 4]
    """
    base, count, crew = load_rules(rules), DEALS.read("games", games), Crew(workers, client, progress)
    strategy = read_bot(base.game, bot)
    if not isinstance(grid, Mapping):
        raise RummyError(f"The grid is a dict of lists, like {{'players': [3, 4]}}, not {quoted(grid)}.")
    axes = {
        word(key): list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
        for key, values in grid.items()
    }
    known = [*base.settings(), *strategy._settings]
    for key in axes:
        if key not in known and not (strategy._own_classes() and hasattr(strategy, key)):
            raise RummyError(f"{quoted(key)} is neither a rule nor a parameter of {strategy!r}. {nearest(key, known)}")
    if not 0 < prod(map(len, axes.values())) <= MAX_POINTS:
        raise RummyError(f"A grid has from 1 to {MAX_POINTS:,} points. Give each key a short list of values.")

    def prepared(point: dict[str, Any]) -> Lineup | Trial:
        table = load_rules(base, **{key: value for key, value in point.items() if key in base.settings()})
        player = strategy._changed({key: value for key, value in point.items() if key not in base.settings()})
        return Lineup.of(table, player, seed) if field is None else Trial.of(table, [field, player], field, seed)

    points, rows = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())], []
    works = [(point, prepared(point)) for point in points]  # every point is checked before any is played
    for point, work in tqdm(works, unit=" points", delay=1, leave=False, disable=None if progress else True):
        found = _whole_table(work, count, crew) if isinstance(work, Lineup) else _one_seat(work, count, crew)
        rows += [{**point, "measure": measure, **vars(estimate)} for measure, estimate in found.items()]
    return pd.DataFrame(rows)
