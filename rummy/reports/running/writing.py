"""``write_reports``: the main job."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rummy.core.errors import RummyError, quoted
from rummy.core.files import as_path, check_writable
from rummy.core.language import LANGUAGE
from rummy.core.settings import GAMES, SEED, WORKERS, is_on, several
from rummy.reports.parameters import as_parameter
from rummy.reports.running.execution import execute_all
from rummy.reports.running.index import write_index
from rummy.reports.running.records import RECORD, records_in
from rummy.reports.running.rendering import render
from rummy.reports.running.report_spec import ReportSpec, default_reports, notebook_of, source_of
from rummy.reports.running.staging import clear_abandoned, staged
from rummy.rules.loading import RulesLike, parse_overrides
from rummy.simulation.cluster import connected

Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def listed(names: Names) -> list[str | Path]:
    return list(dict.fromkeys(map(notebook_of, several(names))))


def chosen_parameters(games: float | None, seed: int | None) -> dict[str, Any]:
    given = {"games": (GAMES, games), "seed": (SEED, seed)}
    return {name: kind.read(name, value) for name, (kind, value) in given.items() if value is not None}


def run_orders(
    orders: Sequence[ReportSpec],
    folders: Sequence[tuple[Path, Path]],
    workers: int | None,
    client: Any,
    progress: bool,
    memory: Path | None = None,
) -> None:
    """``folders`` are, for each order, where to write now and where the report belongs."""
    address = None
    if client is not None:
        with connected(client) as cluster:
            address = cluster.scheduler.address
    threads = None if workers is None else WORKERS.read("workers", workers)
    settings = {"RUMMY_WORKERS": threads, "RUMMY_SCHEDULER": address, "RUMMY_RESULTS_DIR": memory}
    if progress:
        print("Running the notebooks. The first run also compiles the engines, for about a minute.", file=sys.stderr)
    execute_all(orders, settings, lambda place, notebook: render(notebook, orders[place], *folders[place]), progress)


def _check_home(home: Path, order: ReportSpec) -> None:
    if home.exists() and not (home / RECORD).exists() and (home.is_file() or any(home.iterdir())):
        raise RummyError(f"{home} exists and is not a report. Choose another folder with --out.")
    if home.resolve() == order.path.resolve().parent:
        raise RummyError(f"The report would replace {order.path}. Copy the notebook out of {home} first.")


def write_reports(
    names: Names = (),
    *,
    rules: RulesLike | None = None,
    overrides: Mapping[str, Any] | None = None,
    games: float | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    quick: bool = False,
    lang: str = "en",
    parameters: Mapping[str, Any] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> list[Path]:
    """Run reports by name, or notebooks by path, and return their folders. By default: all, for both games.

    ``games`` scales every sample. ``parameters`` are further notebook parameters. Nothing in ``out`` changes unless
    every notebook succeeds.

    >>> [folder.name for folder in write_reports("rule-diff", games=40, out="ours", progress=False)]
    ['rule-diff']
    """
    if not isinstance(parameters, Mapping | None):
        raise RummyError(f"parameters must be a dict of names and values, not {quoted(parameters)}.")
    language, changes = LANGUAGE.read("lang", lang), as_parameter(parse_overrides(overrides), "overrides")
    given = chosen_parameters(games, seed) | {key: as_parameter(each, key) for key, each in (parameters or {}).items()}
    given |= {"lang": language} if language != "en" else {}
    notebooks = listed(names) or default_reports(rules, changes)
    orders = [ReportSpec(notebook, source_of(rules), changes, given, is_on("quick", quick)) for notebook in notebooks]
    folder = as_path("out", out) if out is not None else Path("reports", "" if language == "en" else language)
    homes = [folder / order.name for order in orders]
    if len(set(homes)) < len(homes):
        raise RummyError("Two of these notebooks have the same name, so their reports would too. Rename one.")
    for order, home in zip(orders, homes, strict=True):
        order.job  # noqa: B018 (bad input is refused before anything is written)
        _check_home(home, order)
    check_writable(folder / "README.md")
    clear_abandoned(folder)
    records_in(folder)
    with staged(folder, homes) as places:
        run_orders(orders, list(zip(places, homes, strict=True)), workers, client, progress)
    write_index(folder)
    return homes
