"""Interleaved timing, and writing its results into the manual."""

import os
import platform
import re
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

DOCS = Path(__file__).parent.parent / "docs"


class Line(NamedTuple):
    work: str
    ours: str
    beside: str = ""
    ratio: str = ""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def interleaved(works: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, np.ndarray]:
    """Each work returns its own measurement. They take turns, so a slow moment hits all alike; round one warms up."""
    rounds = [[work() for work in works.values()] for _ in range(repeats + 1)]
    return dict(zip(works, np.array(rounds[1:]).T, strict=True))


def spread(values: np.ndarray, unit: str = "") -> str:
    """The median, with the lowest and the highest."""
    middle = float(np.median(values))
    digits = 0 if middle >= 100 else 1 if middle >= 10 else 2
    return f"{middle:,.{digits}f}{unit} ({values.min():,.{digits}f}–{values.max():,.{digits}f})"


def machine() -> str:
    import numba

    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"{model[1] if model else platform.processor()}, {os.cpu_count()} cores, {platform.system()}, "
        f"Python {platform.python_version()}, NumPy {np.__version__}, Numba {numba.__version__}"
    )


def as_table(lines: Iterable[Line]) -> str:
    rows = [["Work", "Rummy Lab", "Beside", "Ratio"], ["---"] * 4, *map(list, lines)]
    width = 4 if any(row[2] for row in rows[2:]) else 2
    return "\n".join(f"| {' | '.join(row[:width])} |" for row in rows)


def publish(section: str, text: str) -> None:
    """Replace what stands between the section's two comments in docs/evidence.md."""
    print(text)
    path, start, end = DOCS / "evidence.md", f"<!-- {section} -->", f"<!-- end of {section} -->"
    before, rest = path.read_text(encoding="utf-8").split(start)
    path.write_text(f"{before}{start}\n{text}\n{end}{rest.split(end)[1]}", encoding="utf-8")
