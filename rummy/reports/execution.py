"""Run notebooks through Papermill, side by side, on this very interpreter."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from typing import Any

import papermill
import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from rummy.core.errors import RummyError
from rummy.core.files import PACKAGE, cache_folder
from rummy.play.threads import cores
from rummy.reports.language import translate
from rummy.reports.orders import Order

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _manager(order: Order, environment: dict[str, str], started: list[Any]) -> type[AsyncKernelManager]:
    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # With no folders to look in, "python3" can only be the running interpreter.
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
            started.append(self)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            arguments = [*options.pop("extra_arguments", []), "--ext=rummy.reports.kernel", "--log-level=CRITICAL"]
            place = {"cwd": str(order.path.resolve().parent), "env": environment, "extra_arguments": arguments}
            await super().start_kernel(**options | place)

    return Manager


def _execute(order: Order, environment: dict[str, str], started: list[Any]) -> Any:
    notebook = order.read()
    notebook.metadata["kernelspec"] = _KERNEL
    notebook.cells = [cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.get("tags", [])]
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and order.language == "ko":
            cell.source = translate(cell.source, order.language)
    try:
        manager = _manager(order, environment, started)
        return papermill.execute_notebook(
            notebook,
            None,
            order.resolve()[0],
            progress_bar=False,
            request_save_on_cell_execute=False,
            kernel_manager_class=manager,
        )
    except papermill.PapermillExecutionError as error:
        reason = error.evalue if error.ename == "RummyError" else f"{error.ename}: {error.evalue}"
        raise RummyError(f"{order.path.name} failed in code cell {error.exec_count}: {reason}") from None
    except DeadKernelError:
        raise RummyError(
            f"The kernel running {order.path.name} died. If memory ran out, ask for fewer --games."
        ) from None


def _environment(settings: dict[str, Any]) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    if (PACKAGE.parent / "pyproject.toml").exists():  # a checkout need not be installed
        inherited["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE.parent), inherited.get("PYTHONPATH")]))
    own = {"RUMMY_IN_REPORT": 1, "RUMMY_CACHE_DIR": cache_folder(), **settings}
    return inherited | {key: str(value) for key, value in own.items() if value is not None}


def execute_all(
    orders: Sequence[Order], settings: dict[str, Any], done: Callable[[int, Any], None], progress: bool
) -> None:
    """Call ``done(place, executed notebook)`` for each order. The first failure stops the rest."""
    from tqdm.auto import tqdm

    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    started: list[Any] = []
    environment = _environment(settings)
    # Drawing uses one core, so a second notebook keeps the others busy meanwhile.
    pool = ThreadPoolExecutor(min(cores(), int(settings.get("RUMMY_WORKERS") or 4)))
    futures = {pool.submit(_execute, order, environment, started): place for place, order in enumerate(orders)}
    try:
        with tqdm(total=len(orders), unit=" report", leave=False, disable=None if progress else True) as bar:
            for future in as_completed(futures):
                done(futures[future], future.result())
                bar.update()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while not all(future.done() for future in futures):
            for manager in started:
                with suppress(AttributeError, psutil.Error):  # it has not started yet, or has ended
                    psutil.Process(manager.provisioner.process.pid).kill()
            time.sleep(0.1)
