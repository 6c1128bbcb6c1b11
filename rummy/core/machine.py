"""The cores and the memory that this process may use. In a container they are fewer than the machine's."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

GROUPS, OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def _folders(controller: str) -> Iterator[Path]:
    """Yield the folders of this process's cgroup (v1 or v2) and of its ancestors. Each may set a limit."""
    with suppress(OSError):
        for line in OWN_GROUPS.read_text(encoding="utf-8").splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(name.lstrip("/"))
                yield from (GROUPS / (controller if controllers else "") / each for each in (own, *own.parents))


def _words(folder: Path, *names: str) -> list[str]:
    """Return the whitespace-separated contents of those of the named files that exist."""
    return [word for name in names if (folder / name).exists() for word in (folder / name).read_text().split()]


def cores() -> int:
    """Return how many cores this process may use, given its CPU affinity and any cgroup quota.

    ``joblib.cpu_count`` is slow to import, and reads only the topmost cgroup.
    """
    found = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for folder in _folders("cpu"):
        with suppress(OSError, ValueError):  # no limit is "max", or -1
            quota, period = map(int, _words(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"))
            if quota > 0:
                found.append(math.ceil(quota / period))
    return min(found)


def free_memory() -> int:
    """Return how many more bytes this process may use. The file cache counts as free, since it can be evicted."""
    import psutil

    found = [int(psutil.virtual_memory().available)]
    for folder in _folders("memory"):
        with suppress(OSError, ValueError):
            names = "memory.max", "memory.limit_in_bytes", "memory.current", "memory.usage_in_bytes"
            (limit, used), words = map(int, _words(folder, *names)), _words(folder, "memory.stat")
            counts = dict(zip(words[::2], words[1::2], strict=True))
            found.append(max(limit - used + int(counts.get("total_cache", counts.get("file", 0))), 0))
    return min(found)
