"""``start``: from a notebook's parameters to the rules in force."""

import difflib
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from rummy.core.errors import RummyError, quoted
from rummy.core.language import speak
from rummy.core.settings import SEED, Choice, word, written
from rummy.experiments.master_check import master_warning
from rummy.experiments.result_cache import remember
from rummy.plots.style import add_korean_font
from rummy.reports.markup import plain
from rummy.reports.page.prose import show, show_small_samples, text
from rummy.reports.parameters import (
    LEFT_OUT,
    RULE_KEYS,
    as_parameter,
    assigned,
    is_both,
    refuse_unknown,
    rules_by_game,
    taken_by,
)
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.glossary import key_for
from rummy.rules.loading import describe, load_rules, parse_overrides

_INJECTED = "# Parameters\n"  # how Papermill begins its cell


def _parameter_cell(history: list[str]) -> int | None:
    """Return the place of the parameters cell among the cells that have been run, or None if there is none.

    It is the last that set ``rules`` and a rule key. A scratch cell that sets only ``rules`` is thus not taken for it.
    """
    cells = {place: assigned(cell) for place, cell in enumerate(history) if not cell.startswith(_INJECTED)}
    with_rules = [place for place in cells if "rules" in cells[place]]
    with_keys = [place for place in with_rules if cells[place].keys() & {*RULE_KEYS, "overrides"}]
    return max(with_keys or with_rules, default=None)


def _warn_of_other_cells(names: Mapping[str, Any], history: list[str], place: int) -> None:
    """Say so if another cell that set ``rules`` leaves the rules in force other than the parameters cell shows them."""
    others = {n: assigned(cell) for n, cell in enumerate(history) if n != place and not cell.startswith(_INJECTED)}
    others = {n: cell for n, cell in others.items() if "rules" in cell}
    if any(n > place for n in others):
        print(
            "A later cell has changed `rules`. The new value is in force, with the other settings of the parameters "
            "cell. To go back, run the parameters cell again.",
            file=sys.stderr,
        )
    own = assigned(history[place])
    for key in RULE_KEYS:
        if key not in own and names.get(key) is not None and any(key in cell for cell in others.values()):
            print(
                f"{key} = {quoted(names[key])} is not in force, as the last cell that set `rules` does not set it. "
                f"If you want it, run a cell that sets both. If not, run: del {key}",
                file=sys.stderr,
            )


def _parameter_names(names: Mapping[str, Any]) -> list[str]:
    """Return the names that the parameters cell set, and Papermill after it. A later loop's are not among them."""
    history = list(names.get("In", []))
    place = _parameter_cell(history)
    if place is None:
        return [name for name in names if name in RULE_KEYS]
    _warn_of_other_cells(names, history, place)
    own = list(assigned(history[place]))
    injected = [name for cell in history[place:] if cell.startswith(_INJECTED) for name in assigned(cell)]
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


def rule_settings(names: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes of rules that a notebook's parameters ask for, as ``load_rules`` takes them.

    Args:
        names: The notebook's variables, as for ``start``.

    Raises:
        RummyError: If a parameter looks like a misspelt rule.

    >>> rule_settings({"rules": "hoola", "players": 5, "jokers": None})
    {'players': 5}
    """
    if not isinstance(names, Mapping):
        raise RummyError("rule_settings takes the notebook's names, like rule_settings(globals()).")
    keys = {name: names[name] for name in _parameter_names(names) if name in RULE_KEYS and names.get(name) is not None}
    return parse_overrides(names.get("overrides")) | keys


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


def start(names: Mapping[str, Any], *games: str) -> Any:
    """Begin a report: ``hula = start(globals(), "hula")``, in the cell after the parameters.

    It says which rules are in force, and turns ``remember`` on. Under rules that are no preset, it also warns if
    ``master`` loses to a simple bot. From then on, your own Matplotlib figures can show Korean, and the warning about
    a small sample is a sentence under its cell.

    Args:
        names: The notebook's variables. ``rules``, ``overrides`` and ``lang`` are read, and so is any rule key that
            the parameters cell sets to something other than None, such as ``players = 5``.
        *games: The games that the notebook is about. With none, it is about whichever ``rules`` names.

    Returns:
        The rules, or one set for each game if several are named. A game that ``rules`` is not about starts from its
        defaults. Each game gets the changes that it can take.

    Raises:
        RummyError: If a parameter looks like a misspelt rule, or the rules are not of the notebook's game.

    >>> start({"rules": "hoola", "players": 3}, "hula").players
    {'text/markdown': '*Rules: hoola (players=3).*', ...}
    3
    """
    if not isinstance(names, Mapping):
        raise RummyError('start takes the notebook\'s names first, like start(globals(), "hula").')
    games = tuple(Choice(tuple(RULE_CLASSES)).read("game", game) for game in games)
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
