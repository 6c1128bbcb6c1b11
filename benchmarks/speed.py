"""Measure Rummy Lab beside its peers, and write the tables in docs/evidence.md. Run nothing else meanwhile.

python run.py benchmark [hula] [rummikub] [scale] [waiting]
"""

import os
import sys

os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"))  # one core for the peers too

from benchmarks import hula_speed, rummikub_speed, scale, waiting
from benchmarks.timing import as_table, machine, publish

PARTS = {"hula": hula_speed, "rummikub": rummikub_speed, "scale": scale, "waiting": waiting}
REPEATS = 7

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= PARTS.keys():
        raise SystemExit(f"Choose from: {', '.join(PARTS)}.")
    for name in sys.argv[1:] or PARTS:
        table = as_table(PARTS[name].measure(REPEATS))
        runs = "One run of each" if name == "waiting" else f"Median (lowest–highest) of {REPEATS} repeats"
        publish(name, f"{table}\n\n{runs} on: {machine()}.")
