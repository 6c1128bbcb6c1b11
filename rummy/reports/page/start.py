"""``start``: from a notebook's parameters to the rules in force."""

import difflib
import sys
from collections.abc import Mapping
from typing import Any

from rummy.core.errors import RummyError, quoted
from rummy.core.language import speak
from rummy.core.settings import SEED, Choice, word
from rummy.experiments.result_cache import remember
from rummy.reports.markup import plain
from rummy.reports.page.prose import show, text
from rummy.reports.parameters import RULE_KEYS, as_parameter, assigned, refuse_unknown
from rummy.rules.definitions import RULE_CLASSES
from rummy.rules.glossary import key_for
from rummy.rules.loading import describe, load_both, load_rules, parse_overrides

_INJECTED = "# Parameters\n"  # how Papermill begins its cell


def _parameter_names(names: Mapping[str, Any]) -> list[str]:
    """Those set by the last cell that set ``rules``, and by Papermill after it. A later loop's are no parameters."""
    own: list[str] = []
    injected: list[str] = []
    for cell in names.get("In", []):
        if cell.startswith(_INJECTED):
            injected = list(assigned(cell))
        elif "rules" in assigned(cell):
            own, injected = list(assigned(cell)), []
    if not own:
        return [name for name in names if name in RULE_KEYS]
    refuse_unknown([name for name in injected if name not in RULE_KEYS], own, "This notebook")
    for name in own:
        if name in (*RULE_KEYS, "rules"):
            continue
        if close := difflib.get_close_matches(word(name), RULE_KEYS, n=1, cutoff=0.82):
            raise RummyError(f"{quoted(name)} is no rule, and would change nothing. Did you mean {close[0]!r}?")
        akin = (key for key in RULE_KEYS if key.split("_")[0] == word(name).split("_")[0])
        if meant := key_for(word(name), RULE_KEYS, 0.75) or next(akin, None):  # it may well be the notebook's own
            print(f"{quoted(name)} changes no rule. If it was meant to, see the rules, like {meant}.", file=sys.stderr)
    return [*own, *injected]


def start(names: Mapping[str, Any], *games: str) -> Any:
    """Begin a report: ``hula = start(globals(), "hula")``, in the cell after the parameters.

    It reads ``rules``, ``overrides`` and ``lang`` there, and any rule key that is not None, such as ``players = 5``.
    It says which rules are in force, turns ``remember`` on, and returns the rules: of either game if none is named,
    and one set for each if several are. A named game that ``rules`` is not about gets its default rules.

    >>> start({"rules": "hoola", "players": 3}, "hula").players
    {'text/markdown': '*Rules: hoola (players=3).*', ...}
    3
    """
    if not isinstance(names, Mapping):
        raise RummyError('start takes the notebook\'s names first, like start(globals(), "hula").')
    games = tuple(Choice(tuple(RULE_CLASSES)).read("game", game) for game in games)
    speak(names.get("lang", "en"))
    keys = {name: names[name] for name in _parameter_names(names) if name in RULE_KEYS and names.get(name) is not None}
    source = names.get("rules", games[0] if len(games) == 1 else "both")
    asked = {each.game: each for each in load_both(source, parse_overrides(names.get("overrides")) | keys) if each}
    asked = {game: each for game, each in asked.items() if game in games or not games}
    if not asked or (not games and len(asked) > 1):
        raise RummyError(f"This notebook needs rules of {games[0] if games else 'one game'}. Change rules, at its top.")
    listed, seed = ", ".join(map(describe, asked.values())), names.get("seed")
    line = text("Rules: {rules:typed}.", rules=listed)
    line += " " + text("Seed {seed}. Intervals are 95%.", seed=SEED.read("seed", seed)) if seed is not None else ""
    show(f"*{plain(line)}*", heading=plain(line), rules=[as_parameter(each) for each in asked.values()])
    remember()
    found = [asked.get(game) or load_rules(game) for game in games or asked]
    return found[0] if len(found) == 1 else tuple(found)
