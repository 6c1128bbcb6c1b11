"""``challenge``: search for the strategy that gains most at a table of one bot."""

from dataclasses import dataclass
from typing import Any

from rummy.core.settings import SEED, written
from rummy.experiments.optimise import optimise
from rummy.game.strategy import settings_of
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.lineup import BotLike, Lineup, read_bot
from rummy.simulation.registry import get_game
from rummy.stats.estimate import SHAKY, Estimate

_MICROSECONDS = 100_000_000  # the default budget is about a minute's work for two cores
_MOST_GAMES = 4_000_000


@dataclass(frozen=True, repr=False)
class Challenge:
    """The best ``bot`` that was found, as text that ``compare`` takes, and its ``strategy`` in words.

    ``gain``, from ``gain_low`` to ``gain_high``, is its payoff minus that of the ``field``'s own bot, in ``unit``, on
    ``games`` fresh deals. ``tried`` counts the strategies that were played. ``limits`` are the field's, which
    all of them kept.
    """

    bot: str
    strategy: str
    field: str
    gain: float
    gain_low: float
    gain_high: float
    unit: str
    games: int
    seed: int
    tried: int
    shaky: bool
    limits: dict[str, int]

    def __repr__(self) -> str:
        gain = Estimate(self.gain, self.gain_low, self.gain_high, self.games)
        lines = [
            f"The best of {self.tried:,} strategies tried at a table of {self.field} is {self.bot}.",
            self.strategy,
            f"It gains {gain:+} {self.unit} a game over {self.field} ({self.games:,} fresh deals, seed {self.seed}, "
            "95% interval).",
        ]
        if self.limits:
            kept = ", ".join(f"{key}={most}" for key, most in self.limits.items())
            lines.append(f"Every strategy that was tried kept the field's own limits: {kept}.")
        if gain.sign <= 0:
            lines.append(f"So nothing was found that clearly beats {self.field}. A strategy of another kind still may.")
        if self.shaky:
            lines.append(SHAKY)
        return "\n".join(lines)


def challenge(
    rules: RulesLike = "hula",
    field: BotLike = "master",
    games: float | None = None,
    seed: int = 1,
    *,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> Challenge:
    """Search for the strategy that gains most in one seat of a table of ``field``, and confirm it on fresh deals.

    In Rummikub it searches the tactician's tactics, within the field's own limits of ``sets`` and ``tiles``. In Hula
    it tries the built-in bots, with their ways to stop and to hoard. So a small gain shows only that none of those
    beats the table.

    Args:
        rules: As ``load_rules`` takes them.
        field: The bot in all other seats.
        games: About how many games to play in all. By default, about a minute's worth on two cores.
        seed: The same seed gives the same search.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        A ``Challenge``, with the ``bot`` and its ``gain``.

    Raises:
        RummyError: The rules or the bot cannot be read.

    >>> challenge("hula", "random", games=2000).gain_low > 0
    True
    """
    loaded, seed = load_rules(rules), SEED.read("seed", seed)
    game = get_game(loaded.game)
    table = read_bot(game.name, field)
    limits = table.limits
    challenger = read_bot(game.name, game.challenger).with_parameters(limits)
    if games is None:
        games = min(max(_MICROSECONDS // Lineup.among(loaded, challenger, table, seed).microseconds, 1000), _MOST_GAMES)
    options: dict[str, Any] = {"workers": workers, "client": client, "progress": progress}
    found = optimise(loaded, game.challenger_space, challenger, games=games, seed=seed, baseline=table, **options)

    best = read_bot(game.name, found.bot)
    settings = settings_of(best.strategy)
    changed = [f"{key}={written(each)}" for key, each in vars(best.strategy).items() if each != settings[key].default]
    text = f"{best.strategy.name}({', '.join(changed)})" if changed else best.strategy.name
    gain, shaky = Estimate.at(found.confirmed), "shaky" in found.confirmed.attrs
    words = best.in_words(loaded)
    return Challenge(
        text, words, table.label, gain.value, gain.low, gain.high, loaded.unit, gain.n, seed, found.tried, shaky, limits
    )
