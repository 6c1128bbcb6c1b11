"""A quick check that ``master`` beats the simple bots, for whatever is about to rely on it under unusual rules."""

from rummy.core.language import say
from rummy.core.settings import written
from rummy.experiments.measures import named
from rummy.experiments.result_cache import remembered
from rummy.experiments.trials import CHANGE, Trial, estimate_in
from rummy.game.networks import TRAINING_SEEDS, trained_for
from rummy.rules.definitions import Rules, round_rules
from rummy.rules.loading import differences, load_rules, presets
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.lineup import Lineup
from rummy.simulation.registry import get_game
from rummy.stats.estimate import Estimate

_MICROSECONDS = 1_000_000  # by the bots' own rough costs, so that every machine plays the same deals


def _is_preset(rules: Rules) -> bool:
    return any(round_rules(rules) == round_rules(load_rules(name)) for name in presets())


def _gains_over_master(rules: Rules, master: str) -> dict[str, Estimate]:
    """Return each simple bot's payoff minus the master's, in one seat among steady players."""
    bots = get_game(rules.game).simple_bots
    lineups = [Lineup.among(rules, bot, "steady", TRAINING_SEEDS) for bot in (master, *bots)]
    trial = Trial(lineups, named("measures", "payoff"))
    deals = round(_MICROSECONDS / rules.players / sum(lineup.microseconds for lineup in lineups))
    execution = ExecutionOptions(None, None, False)
    sums = remembered([trial.question, deals, "master check"], lambda: trial.run(deals, execution), always=True)
    return {bot: estimate_in(sums, place, CHANGE, (), "payoff") for place, bot in enumerate(bots, 1)}


def _train_command(rules: Rules, in_python: bool) -> str:
    changes = differences(load_rules(rules.game), rules)
    if in_python:
        arguments = [repr(rules.game), *(f"{key}={new!r}" for key, (_, new) in changes.items())]
        return f"rummy.train(rummy.load_rules({', '.join(arguments)}))"
    return " ".join(["rummy train", rules.game, *(f"--set {key}={written(new)}" for key, (_, new) in changes.items())])


def master_warning(rules: Rules, in_python: bool = False, master: str = "master") -> str:
    """Return a warning if a simple bot clearly beats ``master`` under these rules, and otherwise an empty text.

    The presets are not checked, since the benchmarks measure the master under those. The warning says how to train
    it: by a command, or by a call ``in_python``.
    """
    if master == "master" and _is_preset(rules):
        return ""
    bot, gain = max(_gains_over_master(rules, master).items(), key=lambda pair: pair[1].low)
    if gain.sign <= 0:
        return ""
    game = get_game(rules.game)
    warning = say(
        "Do not trust the {game} `master` under these rules: `{bot}` beats it by {gain} {unit} a game, over "
        "{gain.n:,} deals.",
        game=say(game.title),
        bot=bot,
        gain=gain,
        unit=say(rules.unit),
    )
    if game.trainable:
        warning += " " + say("To train it for them, run `{command}`.", command=_train_command(rules, in_python))
    return warning


def coaching_note(rules: Rules, in_python: bool = False) -> str:
    """Return what advice, a hint or a review must say of its master: that it is the user's own, or that it is weak."""
    name = trained_for(rules) if get_game(rules.game).trainable else None
    if not name:
        return master_warning(rules, in_python)
    master = f"master(weights={name})"
    note = say("This is judged by `{master}`, which you trained for these rules.", master=master)
    return f"{note} {master_warning(rules, in_python, master)}".rstrip()
