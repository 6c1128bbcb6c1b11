"""The waits of someone who has just cloned the project. Each job starts with nothing compiled or remembered."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import DOCS, Line, seconds

JOBS = {
    "Set-up, with the tools for the tests": "setup",
    "A first Hula answer": "simulate hula",
    "A first Rummikub answer": "simulate rummikub --games 1000",
    "The three main reports": "report opening-odds deck-exhaustion hoarding-cost",
    "All reports": "report",
    "The tests": "test",
}


def measure(_: int) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "--quiet", DOCS.parent, clone], check=True)
        for number, (work, job) in enumerate(JOBS.items()):
            environment = {key: each for key, each in os.environ.items() if not key.endswith("_NUM_THREADS")}
            environment["RUMMY_CACHE_DIR"] = str(Path(folder, f"cache-{number}"))
            run = partial(subprocess.run, cwd=clone, env=environment, stdout=sys.stderr, check=True)
            taken = seconds(partial(run, [sys.executable, "run.py", *job.split()]))
            print(f"{work} took {taken:.0f} s.", file=sys.stderr)
            yield Line(f"{work}: `python run.py {job}`", f"{taken:.0f} s")
