"""Make a strategy again with other parameters, so that whatever its ``__init__`` derives from them is derived anew."""

import copy
from contextlib import suppress
from functools import cached_property
from typing import Any

from rummy.core.errors import RummyError, StrategyError, reason_for
from rummy.game.fingerprint import Fingerprint
from rummy.game.strategy import Strategy, arguments_of, has_own_attribute, own_classes, settings_of


def _caches(strategy: Strategy) -> list[str]:
    return [key for key in vars(strategy) if isinstance(getattr(type(strategy), key, None), cached_property)]


def _without_caches(strategy: Strategy) -> Strategy:
    """Forget what its cached properties worked out from the old parameters."""
    for key in _caches(strategy):
        del vars(strategy)[key]
    return strategy


def _set(strategy: Strategy, like: Strategy, parameters: dict[str, Any]) -> None:
    for key, value in parameters.items():
        if has_own_attribute(like, key):
            object.__setattr__(strategy, key, value)  # a dataclass may be frozen
        else:
            Strategy.__init__(strategy, **{key: value})


def _constructed(like: Strategy, arguments: dict[str, Any], attributes: dict[str, Any]) -> Strategy:
    """Call the constructor on an object that already has these attributes, as if they were its class's."""
    made = object.__new__(type(like))
    vars(made).update(attributes)
    try:
        type(like).__init__(made, **arguments)
    except Exception as error:
        given = ", ".join(f"{key}={value!r:.40}" for key, value in arguments.items())
        kind = RummyError if isinstance(error, ValueError) else StrategyError  # a search skips values that are refused
        raise kind(f"Cannot make a {type(like).__name__}({given}): {reason_for(error)}.") from error
    for key, value in arguments.items():
        if not hasattr(made, key):  # its label and a search read them
            vars(made)[key] = value
    return made


def _recipe(strategy: Strategy) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the arguments and the attributes from which the constructor makes this very strategy."""
    if _caches(strategy):
        strategy = _without_caches(copy.copy(strategy))
    names, held = arguments_of(strategy), vars(strategy)
    kept = {key: held[key] for key in names if key in held}
    given = {key: held[key] for key in held if hasattr(type(strategy), key) or key in settings_of(strategy)}
    wanted = Fingerprint(strategy).digest

    def makes_it(arguments: dict[str, Any], attributes: dict[str, Any]) -> bool:
        with suppress(RummyError):
            return Fingerprint(_without_caches(_constructed(strategy, arguments, attributes))).digest == wanted
        return False

    for arguments in kept, {}:
        with suppress(RummyError):
            derived = vars(_constructed(strategy, arguments, {}))  # which other arguments might leave alone
            attributes = {key: value for key, value in given.items() if key not in derived}
            if makes_it(arguments, attributes):
                for name in list(arguments):  # one that need not be given may be derived from the others
                    fewer = {key: value for key, value in arguments.items() if key != name}
                    arguments = fewer if makes_it(fewer, attributes) else arguments
                return arguments, attributes
    raise RummyError(
        f"Cannot vary {strategy!r}, since its __init__ does not make it again from its attributes. Keep each argument "
        "under its own name, like self.wait = wait, and change nothing afterwards. Or list the strategies "
        f"themselves, like {{'bot': [{type(strategy).__name__}(...), ...]}}."
    )


def _varied(strategy: Strategy, parameters: dict[str, Any]) -> Strategy:
    if not any("__init__" in vars(kind) for kind in own_classes(strategy)):
        try:
            other = copy.deepcopy(strategy)  # what it holds may point back at it, as a bound method does
        except TypeError:  # it holds a lock or an open file
            other = copy.copy(strategy)
        _set(_without_caches(other), strategy, parameters)
        return other
    arguments, attributes = _recipe(strategy)
    names = arguments_of(strategy)
    arguments = arguments | {key: value for key, value in parameters.items() if key in names}
    others = {key: value for key, value in parameters.items() if key not in names}
    for key in others.keys() & vars(_constructed(strategy, arguments, {})):
        raise RummyError(
            f"Cannot vary {key}, since {type(strategy).__name__}.__init__ sets it. Make it an argument of __init__."
        )
    holder = object.__new__(type(strategy))
    _set(holder, strategy, others)
    return _constructed(strategy, arguments, attributes | vars(holder))


def with_parameters(strategy: Strategy, parameters: dict[str, Any]) -> Strategy:
    """Return the strategy with other parameters, which its label shows. Raises if it might not play by them."""
    made = _varied(strategy, parameters)
    if own := [key for key in parameters if has_own_attribute(strategy, key)]:
        vars(made)["_rummy_given"] = tuple(dict.fromkeys([*made._rummy_given, *own]))
    return made
