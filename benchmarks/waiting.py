"""The waits of someone who has just cloned the project. A job starts with nothing compiled or cached, or says so."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import DOCS, Line, seconds

COLD, COMPILED, CACHED = "", ", once compiled", ", with every result cached"
_THREE = "report opening-odds deck-exhaustion hoarding-cost"
JOBS = [
    ("Set-up", "rules", COLD),
    ("A first Hula answer", "simulate hula", COLD),
    ("A first Rummikub answer", "simulate rummikub --games 1000", COLD),
    *(("The three answers", _THREE, state) for state in (COLD, COMPILED, CACHED)),
    ("The main job", "report", COLD),
    ("All reports", "report --all", COLD),
]


def measure(_: int) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        clone, cache = Path(folder, "clone"), Path(folder, "cache")
        subprocess.run(["git", "clone", "--quiet", DOCS.parent, clone], check=True)
        environment = {key: each for key, each in os.environ.items() if not key.endswith("_NUM_THREADS")}
        environment["RUMMY_CACHE_DIR"] = str(cache)
        run = partial(subprocess.run, cwd=clone, env=environment, stdout=sys.stderr, check=True)
        for work, job, state in JOBS:
            if state != CACHED:
                shutil.rmtree(cache / "results" if state == COMPILED else cache, ignore_errors=True)
            taken = seconds(partial(run, [sys.executable, "run.py", *job.split()]))
            print(f"{work}{state} took {taken:.0f} s.", file=sys.stderr)
            yield Line(f"{work}{state}: `python run.py {job}`", f"{taken:.0f} s")
