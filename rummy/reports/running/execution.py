"""Run notebooks through Papermill, side by side, on this very interpreter."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import takewhile
from threading import Event
from typing import Any

import papermill
import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from tqdm.auto import tqdm

from rummy.core.errors import RummyError
from rummy.core.files import PACKAGE, cache_folder
from rummy.core.machine import cores
from rummy.reports.running.report_spec import ReportSpec

_STARTS = 3  # a kernel dies at birth if another program took one of its ports meanwhile
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _manager(order: ReportSpec, environment: dict[str, str], started: list[Any]) -> type[AsyncKernelManager]:
    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # With no folders to look in, "python3" can only be the running interpreter.
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
            started.append(self)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            arguments = [*options.pop("extra_arguments", []), "--ext=rummy.reports.page.kernel", "--log-level=CRITICAL"]
            place = {"cwd": str(order.path.resolve().parent), "env": environment, "extra_arguments": arguments}
            await super().start_kernel(**options | place)

    return Manager


def _seconds(cell: Any) -> float:
    """Its weight in the progress bar. A slow cell may give its usual seconds in its metadata."""
    hint = cell.metadata.get("seconds")
    return 0 if cell.cell_type != "code" or not cell.source.strip() else hint if isinstance(hint, int) else 0.5


def _check_cell(order: ReportSpec, cell: Any, reply: dict[str, Any]) -> None:
    """Papermill takes ``sys.exit(0)`` for success, and has no words for a bad magic."""
    content, place = reply["content"], cell.metadata.get("place", "its parameters")
    if any(each.get("source") == "ask_exit" for each in content.get("payload", [])):
        raise RummyError(f"{order.path.name} called exit() in {place}, which would leave half a report. Remove that.")
    if content["status"] != "error":
        return
    notes = (output.get("metadata", {}).get("rummy", {}).get("failure") for output in cell.outputs)
    failure = next(filter(None, notes), {"line": None, "name": content["ename"], "words": content["evalue"]})
    name, words, lines = failure["name"], failure["words"], cell.source.split("\n")
    reason = words if name in ("RummyError", "StrategyError") else f"{name}: {words}"
    reason = "It called sys.exit, which would leave half a report. Remove that." if name == "SystemExit" else reason
    blank = len(list(takewhile(lambda line: not line.strip(), lines)))  # IPython counts from the first that is not
    line = min((failure["line"] or 1) + blank, len(lines))
    raise RummyError(f"{order.path.name} failed in {place}, line {line}: {reason}\n    {lines[line - 1].strip()[:120]}")


def _execute(
    order: ReportSpec, environment: dict[str, str], started: list[Any], advance: Callable[[float], Any], stopping: Event
) -> Any:
    notebook = order.job.notebook
    notebook.metadata["kernelspec"] = _KERNEL

    def executed(cell: Any, cell_index: int, execute_reply: dict[str, Any]) -> None:
        _check_cell(order, cell, execute_reply)
        if "place" in cell.metadata:
            advance(_seconds(cell))

    options = {"progress_bar": False, "request_save_on_cell_execute": False, "on_cell_executed": executed}
    manager = _manager(order, environment, started)
    for _ in range(_STARTS):
        try:
            return papermill.execute_notebook(
                notebook, None, order.job.parameters, kernel_manager_class=manager, **options
            )
        except DeadKernelError:
            raise RummyError(
                f"The kernel of {order.path.name} died. If memory ran out, ask for fewer --games."
            ) from None
        except RuntimeError as error:
            if "kernel_info" not in str(error) or stopping.is_set():
                raise
    raise RummyError(f"No kernel would start for {order.path.name}. Check that python -m ipykernel starts.")


def _environment(settings: dict[str, Any]) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    if (PACKAGE.parent / "pyproject.toml").exists():  # a checkout need not be installed
        inherited["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE.parent), inherited.get("PYTHONPATH")]))
    own = {"RUMMY_IN_REPORT": 1, "RUMMY_CACHE_DIR": cache_folder(), **settings}
    return inherited | {key: str(value) for key, value in own.items() if value is not None}


def _compile_ahead(orders: Sequence[ReportSpec], environment: dict[str, str]) -> list[subprocess.Popen[bytes]]:
    """Notebooks about both games would all wait for the same kernel in turn, while the other cores stood idle."""
    if cores() < 2 or environment.get("RUMMY_WORKERS") == "1" or all(len(each.job.rules) < 2 for each in orders):
        return []
    scripts = "simulate('hula', games=1)", "simulate('rummikub', games=1); deal_racks(racks=1); solve(rack='R1')"
    quiet: dict[str, Any] = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start = "from rummy import deal_racks, simulate, solve"
    return [subprocess.Popen([sys.executable, "-P", "-c", f"{start}; {script}"], **quiet) for script in scripts]


def execute_all(
    orders: Sequence[ReportSpec], settings: dict[str, Any], done: Callable[[int, Any], list[str]], progress: bool
) -> None:
    """Call ``done(place, executed notebook)`` for each order, and show its warnings. A failure stops the rest."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    started: list[Any] = []
    environment = _environment(settings)
    costs = [sum(map(_seconds, order.job.notebook.cells)) for order in orders]
    work = sum(costs)
    look = "{percentage:3.0f}%|{bar}| {elapsed} so far, about {remaining} left"
    bar = tqdm(total=work, bar_format=look, smoothing=0, leave=False, disable=None if progress else True)
    begun, ran, stopping = time.monotonic(), list[float](), Event()
    # Drawing uses one core, so a second notebook keeps the others busy meanwhile.
    pool = ThreadPoolExecutor(min(cores(), int(settings.get("RUMMY_WORKERS") or 4)))
    # No long one is left to the end, and a translation waits for the results that it can share.
    futures = {
        pool.submit(_execute, order, environment, started, ran.append, stopping): place
        for place, order in sorted(enumerate(orders), key=lambda each: (each[1].language, -costs[each[0]]))
    }
    ahead = _compile_ahead(orders, environment)
    try:
        waiting = set(futures)
        while waiting:
            finished, waiting = wait(waiting, 0.5, FIRST_COMPLETED)
            bar.update(sum(ran) - bar.n)
            bar.refresh()
            for future in finished:
                order = orders[futures[future]]
                lines = [f"Warning: {order.path.name}, {each}" for each in done(futures[future], future.result())]
                if progress and bar.disable:  # a log has no bar
                    left = tqdm.format_interval((time.monotonic() - begun) * (work / max(sum(ran), 1) - 1))
                    lines.append(f"Ran {order.name}" + f"; about {left} left" * bool(waiting))
                for line in lines:
                    tqdm.write(line, file=sys.stderr)
    finally:
        bar.close()
        for process in ahead:
            process.kill()
            process.wait()
        stopping.set()
        pool.shutdown(wait=False, cancel_futures=True)
        while not all(future.done() for future in futures):
            for manager in started:
                with suppress(AttributeError, psutil.Error):  # it has not started yet, or has ended
                    psutil.Process(manager.provisioner.process.pid).kill()
            time.sleep(0.1)
