"""Run notebooks side by side through Papermill, on the interpreter that is running now."""

import logging
import os
import subprocess
import sys
import textwrap
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace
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
from rummy.core.settings import WORKERS, is_on
from rummy.reports.catalogue import MAIN
from rummy.reports.parameters import LEFT_OUT
from rummy.reports.running.notebook_export import COMPILING
from rummy.reports.running.pages import as_text
from rummy.reports.running.report_spec import ReportSpec
from rummy.rules.definitions import RULE_CLASSES
from rummy.simulation.cluster import check_client, connected

_START_ATTEMPTS = 3  # a kernel dies at once if another program has just taken one of its ports
_OUTPUT_SECONDS = 3600  # to read what a finished cell has printed; Papermill's 4 are too few on a busy machine


def _expected_seconds(cell: Any) -> float:
    """Return a cell's weight in the progress bar. A slow cell may give its usual seconds in its metadata."""
    if cell.cell_type != "code" or not cell.source.strip() or "place" not in cell.metadata:
        return 0
    hint = cell.metadata.get("seconds")
    return hint if isinstance(hint, int) else 0.5


def _raise_if_failed(notebook: str, cell: Any, reply: dict[str, Any]) -> None:
    """Raise an error that names the cell and the line. Papermill would take ``sys.exit(0)`` for success."""
    place = cell.metadata.get("place", "its parameters")
    if any(each.get("source") == "ask_exit" for each in reply.get("payload", [])):
        raise RummyError(f"{notebook} called exit() in {place}, which would leave half a report. Remove that.")
    if reply["status"] != "error":
        return
    notes = (output.get("metadata", {}).get("rummy", {}).get("failure") for output in cell.outputs)
    failure = next(filter(None, notes), {"line": None, "name": reply["ename"], "words": reply["evalue"]})
    if failure["name"] == "SystemExit":
        reason = "It called sys.exit, which would leave half a report. Remove that."
    elif failure["name"] in ("RummyError", "StrategyError"):
        reason = failure["words"]
    else:
        reason = f"{failure['name']}: {failure['words']}"
    lines = cell.source.split("\n")
    leading_blanks = len(list(takewhile(lambda line: not line.strip(), lines)))  # IPython does not count them
    line = min((failure["line"] or 1) + leading_blanks, len(lines))
    raise RummyError(f"{notebook} failed in {place}, line {line}: {reason}\n    {lines[line - 1].strip()[:120]}")


class _Runner:
    """Runs notebooks from several threads, and collects what the main thread needs to show progress and to stop."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self.seconds_done: list[float] = []
        self.compile_notices: list[str] = []
        self.answers: list[str] = []  # the first of each notebook, under its name
        self._answered: set[str] = set()
        self._managers: list[Any] = []
        self._is_stopping = False

    def _manager_class(self, spec: ReportSpec) -> type[AsyncKernelManager]:
        folder, managers = spec.path.resolve().parent, self._managers
        environment = self.environment | {LEFT_OUT: " ".join(spec.prepared.left_out)}

        class Manager(AsyncKernelManager):
            def __init__(self, **options: Any) -> None:
                # With no folders to look in, "python3" can only be the running interpreter.
                super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
                managers.append(self)

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                await super().start_kernel(**options | {"cwd": str(folder), "env": environment})

        return Manager

    def _on_cell_executed(self, spec: ReportSpec, cell: Any, cell_index: int, execute_reply: dict[str, Any]) -> None:
        _raise_if_failed(spec.path.name, cell, execute_reply["content"])
        for output in cell.outputs:
            note = output.get("metadata", {}).get("rummy", {})
            if note.get("answer") and "warning" not in note and spec.name not in self._answered:
                self._answered.add(spec.name)
                self.answers.append(f"{spec.name}:\n{textwrap.fill(as_text(output.data['text/markdown']), 100)}\n")
        self.seconds_done.append(_expected_seconds(cell))

    def _on_stderr(self, text: str) -> None:
        self.compile_notices += COMPILING.findall(text)

    def execute(self, spec: ReportSpec) -> Any:
        notebook, name = spec.prepared.notebook, spec.path.name
        notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3", "language": "python"}
        for _ in range(_START_ATTEMPTS):
            try:
                executed = papermill.execute_notebook(
                    notebook,
                    None,
                    spec.prepared.parameters,
                    progress_bar=False,
                    request_save_on_cell_execute=False,
                    iopub_timeout=_OUTPUT_SECONDS,
                    extra_arguments=["--ext=rummy.reports.page.kernel", "--log-level=CRITICAL"],
                    kernel_manager_class=self._manager_class(spec),
                    on_cell_executed=partial(self._on_cell_executed, spec),
                    stderr_file=SimpleNamespace(write=self._on_stderr, flush=lambda: None),
                )
                del executed.metadata.papermill["input_path"]  # it is the whole source again, with its saved outputs
                return executed
            except DeadKernelError:
                raise RummyError(f"The kernel of {name} died. If memory ran out, ask for fewer --games.") from None
            except RuntimeError as error:
                if "kernel_info" not in str(error) or self._is_stopping:
                    raise
        raise RummyError(f"No kernel would start for {name}. Check that python -m ipykernel starts.")

    def kill_kernels(self) -> None:
        self._is_stopping = True
        for manager in self._managers:
            with suppress(AttributeError, psutil.Error):  # it has not started yet, or has ended
                psutil.Process(manager.provisioner.process.pid).kill()


def _kernel_environment(workers: int | None, client: Any, result_cache: Path | None) -> dict[str, str]:
    environment = dict(os.environ, RUMMY_IN_REPORT="1", RUMMY_CACHE_DIR=str(cache_folder()))
    environment.pop("MPLBACKEND", None)
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin while other notebooks need the cores
    if (PACKAGE.parent / "pyproject.toml").exists():  # a checkout need not be installed
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    if workers is not None:
        environment["RUMMY_WORKERS"] = str(workers)
    if client is not None:
        check_client(client)
        with connected(client) as cluster:
            environment["RUMMY_SCHEDULER"] = cluster.scheduler.address
    if result_cache is not None:
        environment["RUMMY_RESULTS_DIR"] = str(result_cache)
    return environment


def _compile_ahead(environment: dict[str, str]) -> subprocess.Popen[bytes]:
    """Start compiling the games from the last, while the notebooks all wait for the first and leave a core idle."""
    script = "import sys, rummy\nfor game in sys.argv[1:]: rummy.simulate(game, games=1)"
    command = [sys.executable, "-P", "-c", script, *reversed(RULE_CLASSES)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def execute_all(
    specs: Sequence[ReportSpec],
    workers: int | None,
    client: Any,
    progress: bool,
    result_cache: Path | None = None,
    show_answers: bool = False,
) -> list[Any]:
    """Run the notebooks and return them executed, in the same order. One that fails stops the rest."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    workers = None if workers is None else WORKERS.read("workers", workers)
    progress = is_on("progress", progress)
    runner = _Runner(_kernel_environment(workers, client, result_cache))
    # Drawing uses one core, so other notebooks keep the rest busy. On two cores, a third would otherwise run alone.
    threads = min(2 * cores() - 1, workers or 4)
    has_idle_core = threads > 1 and runner.environment.get("RUMMY_WORKERS") != "1"
    may_compile_ahead = has_idle_core and any(len(spec.prepared.rules) > 1 for spec in specs)
    costs = [sum(map(_expected_seconds, spec.prepared.notebook.cells)) for spec in specs]
    # The main reports start first, and then the longest. A translation waits for the results that it can share.
    queue = sorted(
        range(len(specs)), key=lambda index: (specs[index].language, specs[index].notebook not in MAIN, -costs[index])
    )
    if progress:
        print("Running the notebooks.", file=sys.stderr)
    bar_format = "{percentage:3.0f}%|{bar}| {elapsed} so far, about {remaining} left"
    bar = tqdm(total=sum(costs), bar_format=bar_format, smoothing=0, leave=False, disable=None if progress else True)
    pool, compiler, started, executed = ThreadPoolExecutor(threads), None, time.monotonic(), dict[int, Any]()
    running = {pool.submit(runner.execute, specs[index]): index for index in queue}
    try:
        while running:
            finished, _ = wait(running, 0.5, FIRST_COMPLETED)
            if runner.compile_notices and may_compile_ahead and compiler is None:
                compiler = _compile_ahead(runner.environment)
            while progress and runner.compile_notices:
                tqdm.write(runner.compile_notices.pop(0), file=sys.stderr)
            while show_answers and runner.answers:
                tqdm.write(runner.answers.pop(0), file=sys.stdout)
                sys.stdout.flush()
            bar.update(sum(runner.seconds_done) - bar.n)
            bar.refresh()
            for future in finished:
                index = running.pop(future)
                executed[index] = future.result()
                if progress and bar.disable:  # a log gets a line for each notebook instead of a bar
                    left = (time.monotonic() - started) * (sum(costs) / max(sum(runner.seconds_done), 1) - 1)
                    estimate = f"; about {tqdm.format_interval(left)} left" if running else ""
                    print(f"Ran {specs[index].name}{estimate}", file=sys.stderr)
    finally:
        bar.close()
        if compiler is not None:
            compiler.kill()
            compiler.wait()
        pool.shutdown(wait=False, cancel_futures=True)
        while not all(future.done() for future in running):
            runner.kill_kernels()
            time.sleep(0.1)
    return [executed[index] for index in range(len(specs))]
