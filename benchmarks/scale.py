"""More threads, more games, and the start of a command."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import psutil

import rummy
from benchmarks.timing import Line, interleaved, seconds, spread


def command(*arguments: str) -> tuple[float, float]:
    """(seconds, peak megabytes) of ``rummy`` in a new process."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "rummy", *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"rummy {' '.join(arguments)} failed")
    return time.perf_counter() - start, peak / 1e6


def _totals(game: str, games: int, workers: int) -> float:
    return seconds(lambda: rummy.simulate(game, "steady", games, totals=True, workers=workers, progress=False))


def _threads_and_games(repeats: int) -> Iterator[Line]:
    for game, games in ("hula", 1_000_000), ("rummikub", 8000):
        one, two = interleaved({f"{n}": partial(_totals, game, games, n) for n in (1, 2)}, repeats).values()
        ratio, work = one / two, f"Two threads, {games:,} {game.title()} games"
        yield Line(work, spread(two, " s"), f"one thread: {spread(one, ' s')}", spread(ratio, "×"))
    few, many = interleaved({f"{n}": partial(_totals, "hula", n, 1) for n in (300_000, 3_000_000)}, repeats).values()
    ratio = many / few
    yield Line("3,000,000 Hula games", spread(many, " s"), f"a tenth: {spread(few, ' s')}", spread(ratio, "×"))


def _memory() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        for kept, games, flags in (
            ("totals", 2_000_000, []),
            ("to Parquet", 10_000_000, ["--out", f"{folder}/run.parquet"]),
        ):
            (_, few), (taken, many) = (
                command("simulate", "hula", "--games", f"{n}", *flags) for n in (games, 10 * games)
            )
            size = f", {os.path.getsize(flags[1]) / 1e9:.1f} GB" if flags else ""
            work, ours = (
                f"Peak memory, {10 * games:,} Hula games, {kept}, one run",
                f"{many:.0f} MB ({taken:.0f} s{size})",
            )
            yield Line(work, ours, f"a tenth: {few:.0f} MB", f"{many / few:.2f}×")


def _commands(repeats: int) -> Iterator[Line]:
    for line in "--help", "rules hula", "simulate hula --games 100", "simulate rummikub --games 100":
        taken = np.array([command(*line.split())[0] for _ in range(repeats + 1)][1:])
        yield Line(f"`rummy {line}`", spread(taken, " s"))


def measure(repeats: int) -> Iterator[Line]:
    yield from _threads_and_games(repeats)
    yield from _memory()
    yield from _commands(repeats)
