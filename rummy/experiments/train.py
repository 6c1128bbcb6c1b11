"""``train``: fit the learned Hula player to one set of rules, and keep the result if it is better."""

import sys
from dataclasses import dataclass

from tqdm.auto import tqdm

from rummy.core.errors import RummyError
from rummy.core.files import check_writable, write_text
from rummy.core.machine import cores
from rummy.core.settings import SEED, Count
from rummy.experiments.compare import compare
from rummy.game.networks import TRAINING_SEEDS, pointer
from rummy.game.player import Player
from rummy.hula.master.networks import for_coaching
from rummy.hula.master.strategy import Master
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import RulesLike, describe, load_rules
from rummy.simulation.batches import ExecutionOptions
from rummy.stats.estimate import Estimate


@dataclass(frozen=True, repr=False)
class Training:
    """``gain`` is the payoff of the new ``weights`` minus that of the ``earlier`` ones, at a table of the earlier.

    They are ``kept`` only if it is clearly above zero. They then play wherever ``bot`` is named.
    """

    rules: str
    weights: str
    earlier: str
    gain: Estimate
    unit: str
    kept: bool
    file: str | None
    bot: str  # the better of the two players, as text that ``simulate`` takes

    def __repr__(self) -> str:
        outcome = (
            f"To have them play, name this bot: {self.bot}\nPlain master plays as before. Advice, hints and reviews "
            f"under exactly these rules now use them.\nThey are in {self.file}; runs that name them need it."
            if self.kept
            else "That is no clear gain, so they were not kept. More --rounds may find one."
        )
        return (
            f"Trained new weights, {self.weights}, for {self.rules}.\nOver the current ones, {self.earlier}, they "
            f"gain {self.gain:+} {self.unit} a "
            f"game ({self.gain.n:,} fresh deals, 95% interval).\n{outcome}"
        )


def train(
    rules: RulesLike = "hula", rounds: int = 200, seed: int = 1, *, workers: int | None = None, progress: bool = True
) -> Training:
    """Train ``master`` further under one rule set, and keep the new weights if they are clearly better.

    The shipped networks read the rules, so this is seldom needed: it helps most with rules far from any preset.
    The new weights play only where they are named, as ``master(weights=NAME)``, which is the result's ``bot``.
    Progress is saved after every round, so after an interrupt the same call goes on from there.

    Args:
        rules: Hula rules, as ``load_rules`` takes them.
        rounds: The number of rounds of self-play, each of which takes a few seconds.
        seed: The seed for the training games.
        workers: The number of threads; by default, one for each core.
        progress: Whether to show a progress bar.

    Raises:
        RummyError: The rules are not Hula's or leave no choice, a number is out of range, or nothing can be saved.

    >>> train("hula", rounds=1).gain.n
    250
    """
    loaded, count, seed = load_rules(rules), Count(1, 100_000).read("rounds", rounds), SEED.read("seed", seed)
    if not isinstance(loaded, HulaRules):
        raise RummyError("train is for Hula's master. Name Hula rules, like: rummy train hula --set jokers=1")
    try:
        from rummy.hula.master.training.loop import Schedule, follow
    except ModuleNotFoundError as error:
        raise RummyError(
            f"Training needs {error.name}, from the extra called train. In a clone, use python run.py train, which "
            'installs it, or pip install ".[train]". Elsewhere: pip install scikit-learn'
        ) from None
    from rummy.hula.master.training.progress import Progress

    execution = ExecutionOptions(workers, None, progress)
    earlier, latest = for_coaching(loaded), pointer(loaded)
    check_writable(latest)
    seed ^= int(earlier.name[-8:], 16)  # so that training again meets other deals
    saved = Progress(loaded, earlier, seed)
    if saved.done and progress:
        print(f"Going on from round {saved.done}, where the last training stopped.", file=sys.stderr)
    if saved.done < count:
        schedule, threads = Schedule(count - saved.done, 1e-4, (1000, 2000), masters=0.5), execution.workers or cores()
        steps = follow(schedule, earlier.family, saved.network, lambda _: loaded, seed + saved.done, threads)
        for network in tqdm(
            steps, total=count, initial=saved.done, unit=" rounds", leave=False, disable=execution.quiet
        ):
            saved.advance(network)
    network = saved.network

    old, new = Player(Master(), earlier), Player(Master(), network)
    options = {"workers": workers, "progress": progress, "seed": TRAINING_SEEDS - 1 - seed % 2**32}
    found = compare(loaded, new, old, old, 250 * count, **options)  # type: ignore[arg-type]
    file = None
    if found.gain_low > 0:
        file = str(network.save(latest.parent))
        write_text(latest, f"{network.name}\n")
    saved.delete()
    gain = Estimate(found.gain, found.gain_low, found.gain_high, found.games)
    bot = repr(Master(weights=network.name if file else earlier.name))
    return Training(describe(loaded), network.name, earlier.name, gain, loaded.unit, bool(file), file, bot)
