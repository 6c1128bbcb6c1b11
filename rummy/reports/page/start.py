"""``start``: from a notebook's parameters to the rules in force."""

import difflib
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.language import speak
from rummy.core.settings import SEED, Choice, written
from rummy.experiments.master_check import master_warning
from rummy.experiments.result_cache import remember
from rummy.plots.style import add_korean_font
from rummy.reports.markup import plain
from rummy.reports.page.prose import show, show_small_samples, text
from rummy.reports.parameters import (
    LEFT_OUT,
    RULE_KEYS,
    as_parameter,
    is_both,
    refuse_commas,
    rules_by_game,
    settings_in,
    taken_by,
)
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.loading import describe, load_rules


def rule_settings(names: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes of rules that a notebook's parameters ask for, as ``load_rules`` takes them.

    Args:
        names: The notebook's variables, as for ``start``.

    Raises:
        RummyError: If ``overrides`` cannot be read.

    >>> rule_settings({"rules": "hoola", "players": 5, "jokers": None})
    {'players': 5}
    """
    if not isinstance(names, Mapping):
        raise RummyError("rule_settings takes the notebook's names, like rule_settings(globals()).")
    return settings_in(names)


def _exceptions(source: Any, settings: dict[str, Any], asked: dict[str, Rules]) -> Iterator[str]:
    """Yield a sentence for each way in which a game's rules are not what the parameters suggest."""
    for game, rules in asked.items():
        if len(asked) > 1 and not is_both(source) and load_rules(source).game != game:
            words = "The named rules are for the other game, so {game} starts from its defaults, and has {n} players."
            yield text(words, game=game.title(), n=rules.players)
        for key in settings:
            if key in rules.settings() and key not in taken_by(game, settings):
                words = "{game} cannot take {key:typed}={asked:typed}, and is played with {key:typed}={own:typed}."
                yield text(words, game=game.title(), key=key, asked=settings[key], own=written(getattr(rules, key)))


def _warn_of_misspelt(names: Mapping[str, Any]) -> None:
    """Name each variable that is nearly a rule, with a value that the rule could take. It may be the notebook's own."""
    for name, value in names.items():
        if name not in RULE_KEYS and isinstance(value, int | str):
            for key in difflib.get_close_matches(str(name).lower(), RULE_KEYS, n=1, cutoff=0.82):
                if any(taken_by(game, {key: value}) for game in RULE_CLASSES):
                    print(f"{name} is no rule, and changes none. Did you mean {key}?", file=sys.stderr)


def start(names: Mapping[str, Any], *games: str) -> Any:
    """Begin a report: ``hula = start(globals(), "hula")``, in the cell after the parameters.

    It says which rules are in force, and turns ``remember`` on. Under rules that are no preset, it also warns if
    ``master`` loses to a simple bot. From then on, your own Matplotlib figures can show Korean, and the warning about
    a small sample is a sentence under its cell.

    Args:
        names: The notebook's variables. ``rules``, ``overrides`` and ``lang`` are read, and so is any that has a
            rule's name and is not None, such as ``players = 5``.
        *games: The games that the notebook is about. With none, it is about whichever ``rules`` names.

    Returns:
        The rules, or one set for each game if several are named. A game that ``rules`` is not about starts from its
        defaults. Each game gets the changes that it can take.

    Raises:
        RummyError: If a rule has a value that is not allowed, or the rules are not of the notebook's game.

    >>> start({"rules": "hoola", "players": 3}, "hula").players
    {'text/markdown': '*Rules: hoola (players=3).*', ...}
    3
    """
    if not isinstance(names, Mapping):
        raise RummyError('start takes the notebook\'s names first, like start(globals(), "hula").')
    games = tuple(Choice(tuple(RULE_CLASSES)).read("game", game) for game in games)
    refuse_commas(names)
    _warn_of_misspelt(names)
    speak(names.get("lang", "en"))
    source = names.get("rules", games[0] if len(games) == 1 else "both")
    played = [game for game in games if game not in os.environ.get(LEFT_OUT, "").split()]
    settings = rule_settings(names)
    asked = rules_by_game(source, settings, played)
    asked = {game: each for game, each in asked.items() if game in games or not games}
    if not asked or (not games and len(asked) > 1):
        raise RummyError(f"This notebook needs rules of {games[0] if games else 'one game'}. Change rules, at its top.")
    listed, seed = ", ".join(map(describe, asked.values())), names.get("seed")
    line = " ".join([text("Rules: {rules:typed}.", rules=listed), *_exceptions(source, settings, asked)])
    if seed is not None:
        line += " " + text("Seed {seed}. Intervals are 95%.", seed=SEED.read("seed", seed))
    show(f"*{plain(line)}*", heading=plain(line), rules=[as_parameter(each) for each in asked.values()])
    remember()
    add_korean_font()
    show_small_samples()
    for each in asked.values():
        if warning := master_warning(each):
            show(f"**{warning}**", answer=True, warning=warning)
    found = [asked.get(game) or load_rules(game) for game in games or asked]
    return found[0] if len(found) == 1 else tuple(found)
