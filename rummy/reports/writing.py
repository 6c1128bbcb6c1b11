"""``write_reports``: the main job."""

import os
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.files import check_writable
from rummy.core.values import GAMES, SEED, WORKERS, Choice
from rummy.reports.execution import execute_all
from rummy.reports.index import records_in, write_index
from rummy.reports.language import LANGUAGES
from rummy.reports.orders import (
    QUICK_GAMES,
    RECORD,
    REPORTS,
    TRANSLATED,
    Order,
    default_reports,
    notebook_of,
    read_record,
    source_of,
)
from rummy.reports.parameters import declared
from rummy.reports.rendering import render
from rummy.rules.loading import RulesLike, load_both, parse_overrides

Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def listed(names: Names) -> list[str | Path]:
    return list(dict.fromkeys(map(notebook_of, [names] if isinstance(names, str | os.PathLike) else names)))


def chosen_parameters(games: float | None, seed: int | None) -> dict[str, Any]:
    given = {"games": (GAMES, games), "seed": (SEED, seed)}
    return {name: kind.read(name, value) for name, (kind, value) in given.items() if value is not None}


def run_orders(
    orders: Sequence[Order],
    folders: Sequence[tuple[Path, Path]],
    workers: int | None,
    client: Any,
    progress: bool,
    memory: Path | None = None,
) -> None:
    """``folders`` are, for each order, where to write now and where the report belongs."""
    for order in orders:
        order.resolve()  # bad input is refused before anything runs
    address = None
    if client is not None:
        from rummy.play.cluster import connected

        with connected(client) as cluster:
            address = cluster.scheduler.address
    threads = None if workers is None else WORKERS.read("workers", workers)

    def done(place: int, notebook: Any) -> None:
        from tqdm.auto import tqdm

        render(notebook, orders[place], *folders[place])
        if progress:
            tqdm.write(f"Ran {orders[place].name}", file=sys.stderr)

    if progress:
        print(
            "Running the notebooks. The first run also compiles the engines, which takes a minute or two.",
            file=sys.stderr,
        )
    execute_all(
        orders, {"RUMMY_WORKERS": threads, "RUMMY_SCHEDULER": address, "RUMMY_RESULTS_DIR": memory}, done, progress
    )


def _check_home(home: Path, order: Order) -> None:
    if home.exists() and not (home / RECORD).exists() and (home.is_file() or any(home.iterdir())):
        raise RummyError(f"{home} exists and is not a report. Choose another folder with --out.")
    if home.resolve() == order.path.resolve().parent:
        raise RummyError(f"The report would replace {order.path}. Copy the notebook out of {home} first.")


def _put_in_place(new: Path, home: Path) -> None:
    """Files that a user added to the earlier report are carried over."""
    old = new.with_name(f".old-{new.name}")
    if home.exists():
        ours = {RECORD, *read_record(home)["files"]} if (home / RECORD).exists() else set()
        for path in home.iterdir():
            if path.name not in ours and not (new / path.name).exists():
                (shutil.copytree if path.is_dir() else shutil.copy2)(path, new / path.name)
        home.rename(old)
    try:
        new.rename(home)
    except BaseException:
        if old.exists():
            old.rename(home)
        raise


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
    """
    language, changes = Choice(LANGUAGES).read("lang", lang), parse_overrides(overrides)
    if rules is not None:
        load_both(rules, changes)
    given = chosen_parameters(games, seed) | dict(parameters or {}) | ({"lang": language} if language != "en" else {})
    orders = []
    for notebook in listed(names) or default_reports(rules, changes, language):
        if language != "en" and notebook in REPORTS and notebook not in TRANSLATED:
            raise RummyError(f"{notebook} is in English only. These are translated: {', '.join(TRANSLATED)}.")
        small = {"games": QUICK_GAMES} if quick and "games" in declared(Order(notebook).read()) else {}
        orders.append(Order(notebook, source_of(rules), changes, small | given))
    folder = Path(out).expanduser() if out is not None else Path("reports", "" if language == "en" else language)
    homes = [folder / order.name for order in orders]
    if len(set(homes)) < len(homes):
        raise RummyError("Two of these notebooks have the same name, so their reports would too. Rename one.")
    for order, home in zip(orders, homes, strict=True):
        order.resolve()
        _check_home(home, order)
    check_writable(folder / "README.md")
    records_in(folder)
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder) as staging:
        folders = [(Path(staging, home.name), home) for home in homes]
        run_orders(orders, folders, workers, client, progress)
        for new, home in folders:
            _put_in_place(new, home)
    write_index(folder)
    return homes
