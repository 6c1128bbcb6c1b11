"""The entry point. Bad input exits with 2 and a message; a check that finds changes, with 1; our own fault, with 3."""

import io
import json
import math
import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from rummy.cli import commands
from rummy.cli.parser import parse
from rummy.core.arguments import naming_flags
from rummy.core.errors import RummyError, reason_for

_AFTER_INTERRUPT = {
    "simulate": "No file was changed; a run to a file goes on with --resume.",
    "train": "The finished rounds are kept. Run the same command again to go on.",
}


def _finite(value: Any) -> Any:
    """Replace infinities and NaN, which JSON lacks, by None."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _run(arguments: list[str]) -> int:
    options = parse(arguments)
    as_json = getattr(options, "json", False)
    # A strategy may print, which must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout), warnings.catch_warnings(), naming_flags():
        warnings.showwarning = lambda message, *_: print(f"rummy: {message}", file=sys.stderr)
        outcome: commands.Outcome = getattr(commands, options.command)(options)
    print(json.dumps(_finite(outcome.data)) if as_json else outcome.text, flush=True)
    return outcome.status


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a user's own words may not fit the terminal's encoding
            stream.reconfigure(errors="backslashreplace")
    given = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return _run(given)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (RummyError, OSError) as error:
        print(f"rummy: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("rummy: Out of memory. Ask for fewer games or samples, or close other programs.", file=sys.stderr)
        return 2
    except Exception as error:  # left to Python, it would exit with 1, as a check that found changes does
        if os.environ.get("RUMMY_DEBUG"):
            traceback.print_exc()
        print(f"rummy: A fault in rummy-lab: {reason_for(error)}. RUMMY_DEBUG=1 shows where.", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        print(
            f"\nrummy: Interrupted. {_AFTER_INTERRUPT.get(''.join(given[:1]), 'No file was changed.')}", file=sys.stderr
        )
        return 130
