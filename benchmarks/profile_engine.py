"""Where the compiled engines spend their time, by function. Needs Linux and ``perf``.

python benchmarks/profile_engine.py hula steady

An inlined function's time is counted under its caller. For ``steady``, Hula spends 41% in the turn (``play_on``), 17%
laying down, 10% in the planner, and 7% each judging a stop and shuffling. Rummikub spends 52% making and comparing
search states (``_place_number``), 25% in ``list_options``, 5% in the queue and 4% turning the best path into sets.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any


def write_symbols(kernel: Any) -> None:
    """Tell perf where each compiled function lies. Inlined functions count under their callers."""
    library = next(iter(kernel._ready.overloads.values())).library
    found = {library.get_pointer_to_function(each.name): each.name for each in library.get_defined_functions()}
    places = sorted(address for address in found if address)
    lines = []
    for address, end in zip(places, [*places[1:], places[-1] + 2**15], strict=True):
        name = ".".join(filter(None, re.split(r"\d+", re.sub(r"^_ZN|B\d+v\d+.*", "", found[address]))))
        lines.append(f"{address:x} {min(end - address, 2**15):x} {name}\n")
    Path(f"/tmp/perf-{os.getpid()}.map").write_text("".join(lines))


def main(game: str = "hula", bot: str = "steady") -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RUMMY_CACHE_DIR"] = folder  # a fresh compile keeps the functions' names
        import rummy

        rummy.simulate(game, bot, games=1)
        write_symbols(import_module(f"rummy.{game}.turns").play_games)
        samples = f"{folder}/samples"
        recorder = subprocess.Popen(["perf", "record", "-q", "-e", "cpu-clock", "-p", str(os.getpid()), "-o", samples])
        start = time.perf_counter()
        while time.perf_counter() - start < 5:
            rummy.simulate(
                game, bot, games=200_000 if game == "hula" else 1_000, totals=True, workers=1, progress=False
            )
        recorder.terminate()
        recorder.wait()
        subprocess.run(["perf", "report", "-q", "--stdio", "--sort", "symbol", "--percent-limit", "1", "-i", samples])


if __name__ == "__main__":
    main(*sys.argv[1:])
