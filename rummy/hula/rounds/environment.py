"""``env``: a round as a PettingZoo environment."""

from typing import Any

from rummy.core.errors import RummyError
from rummy.hula.rounds.round_state import hula_rules
from rummy.rules.loading import RulesLike


def env(rules: RulesLike = "hula", render_mode: str | None = None) -> Any:
    """Return a PettingZoo AEC environment with action masks. An episode is a round, and its reward the payoff.

    ``reset(seed=s)`` deals game 0 of that seed, and each ``reset()`` after it the next game. A first ``reset()`` with
    no seed takes a fresh one from the operating system. ``deal_seed`` and ``game`` say which deal is being played.

    ``action_names`` says what each action does, and ``layout`` which part of an observation holds what.
    ``unwrapped.round`` is the ``Round``.

    Args:
        rules: Hula rules, as ``load_rules`` takes them.
        render_mode: ``"ansi"`` makes ``render`` return text, and ``"human"`` prints it after every step.

    Raises:
        RummyError: PettingZoo is not installed, or the rules are not Hula's.

    >>> table = env("hula")
    >>> table.reset(seed=1)
    >>> table.action_names[table.observe("player_0")["action_mask"].argmax()]
    'draw'
    """
    try:
        from pettingzoo.utils import wrappers

        from rummy.hula.rounds.pettingzoo_env import HulaEnv
    except ImportError:
        raise RummyError('The environment needs PettingZoo. In a clone, run: pip install ".[pettingzoo]"') from None
    return wrappers.OrderEnforcingWrapper(HulaEnv(hula_rules(rules), render_mode))
