"""A strategy from the command line: ``path/to/file.py:Name(key=value, ...)``."""

import ast
import importlib
import inspect
import re
from contextlib import suppress
from difflib import get_close_matches
from types import ModuleType
from typing import Any

from rummy.core.errors import RummyError, nearest, quoted, reason_for
from rummy.core.files import as_path
from rummy.core.settings import Amount, Switch, read_pairs, tidy, word
from rummy.game.local_imports import LocalImports
from rummy.game.player import Player
from rummy.game.strategy import Strategy, settings_of
from rummy.simulation.lineup import BotLike, instance_of

_FILE = re.compile(r"(.+\.py):(\w+)\s*(?:\((.*)\))?", re.DOTALL)
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|.""", re.DOTALL)
_NAMED = re.compile(r"[^\W\d][\w -]*?\s*=")
_SUM = re.compile(r"[\[({]|[-+\d. ]+[-+*/%][-+*/%\d. ]+$")
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_SWITCHES = ("yes", "no", "on", "off")


def _split_arguments(text: str) -> list[str]:
    """Split the text at the commas that are outside brackets and quotes."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]


def _read_value(name: str, text: str, default: Any) -> Any:
    """Read an argument as a Python literal, of the same type as its default. Nothing is evaluated."""
    value: Any = _WORDS.get(tidy(text), text)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError):
        value = ast.literal_eval(text)
    if isinstance(default, str):
        return value if isinstance(value, str | bool) or text == "None" else text
    if value is None:
        return None
    if isinstance(default, bool) or (value is text and tidy(text) in _SWITCHES):
        return Switch().read(name, text)
    if isinstance(default, int | float) and isinstance(value, str):
        number = Amount(-1e300, 1e300).read(name, value)
        return int(number) if isinstance(default, int) and number.is_integer() else number
    if value is text and (_SUM.match(text) or get_close_matches(tidy(text), ["true", "false"], cutoff=0.8)):
        raise RummyError(f"Cannot read {name}={text}. Write it as in Python, with no sums, and quotes round any text.")
    return value


def _arguments(kind: type[Strategy], text: str) -> tuple[list[Any], dict[str, Any]]:
    """Return the positional and the keyword arguments in the text."""
    defaults = {key: getattr(kind, key, None) for key in dir(kind)}
    signature = inspect.signature(kind).parameters
    defaults |= {key: each.default for key, each in signature.items()}
    items, names = _split_arguments(text), iter(signature)
    unnamed = [_read_value(key := next(names, ""), item, defaults.get(key)) for item in items if not _NAMED.match(item)]
    pairs = read_pairs(filter(_NAMED.match, items), lambda key: key.strip() if key.strip() in defaults else word(key))
    named = {
        key: typed if key in settings_of(kind) and key not in signature else _read_value(key, typed, defaults.get(key))
        for key, typed in pairs.items()
    }
    return unnamed, named


def run_file(file: str) -> tuple[ModuleType, LocalImports]:
    """Execute a user's Python file, which may import the files beside it. Return it as a module, with those."""
    path = as_path("A Python file", file)
    if not path.is_file():
        raise RummyError(f"There is no file {path}. Name what is in a file as path/to/file.py:Name.")
    module = ModuleType("_strategy_file")
    module.__file__ = str(path.resolve())
    imports = LocalImports(path.resolve().parent)
    imports.modules[module.__name__] = module
    importlib.invalidate_caches()
    with imports:
        try:
            exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise RummyError(f"{path} failed to load: {reason_for(error)}") from None
    return module, imports


def from_command_line(text: str) -> BotLike:
    """Load the strategy that a command-line argument names, or return a built-in bot's text unchanged.

    This executes the file, so it must never be given a name that came from stored data.
    """
    match = _FILE.fullmatch(text.strip())
    if not match:
        if text.strip().endswith(".py"):
            raise RummyError(f"Name the class in the file too, like {text}:MyBot.")
        if ".py:" in text:
            raise RummyError(f"Cannot read the bot {quoted(text)}. Write it like 'mine.py:Patient(wait=3)'.")
        return text
    module, imports = run_file(match[1])
    with imports:
        found = {
            key: each for key, each in vars(module).items() if isinstance(each, type) and issubclass(each, Strategy)
        }
        if match[2] not in found:
            help_ = nearest(match[2], found) if found else "Subclass a bot, like rummy.hula.Steady."
            raise RummyError(f"{match[1]} has no strategy {match[2]}. {help_}")
        strategy = instance_of(found[match[2]], *_arguments(found[match[2]], match[3] or ""))
    return Player(strategy, imports=imports)
