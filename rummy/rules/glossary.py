"""Look rule keys up as a player thinks of them: by group, by Korean term, or by another word for them."""

import difflib
from collections.abc import Iterable

from rummy.core.settings import word
from rummy.rules.definitions import RULE_CLASSES, Rules


def _groups(kind: type[Rules]) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for key, rule in kind.settings().items():
        groups.setdefault(rule.group, {})[key] = rule.korean
    return groups


# GROUPS[game][heading][key] is the key's Korean term.
GROUPS = {game: _groups(kind) for game, kind in RULE_CLASSES.items()}


def key_for(typed: str, known: Iterable[str], likeness: float) -> str | None:
    """Return the known key whose name, Korean term or alias is closest to ``typed``.

    Returns None if nothing reaches the similarity ``likeness``, which runs from 0 to 1.
    """
    keys = list(known)
    spellings = {}
    for kind in RULE_CLASSES.values():
        for key, rule in kind.settings().items():
            if key in keys:
                for term in (*rule.korean.split(","), *rule.aliases):
                    spellings[word(term)] = key
    for key in keys:
        spellings[key] = key
    closest = difflib.get_close_matches(typed[:60], spellings, 1, likeness)
    return spellings[closest[0]] if closest else None


def help_with(typed: str, known: Iterable[str]) -> str:
    """Return the end of an error message about an unknown rule: the key probably meant, then all known keys."""
    keys = list(known)
    meant = key_for(typed, keys, 0.6)
    # A key with a further word, like pure_hula_multiplier, is no misspelling but another rule.
    is_narrower = meant is not None and "_" in meant and set(meant.split("_")) < set(typed.split("_"))
    guess = f"Did you mean {meant!r}? " if meant and not is_narrower else ""
    return (
        f"{guess}Choose from: {', '.join(keys)}.\nIf no key covers your rule, see 'Your own scoring' and 'What cannot "
        "be modelled' in the manual, docs/house-rules.md."
    )
