"""``write_reports``, which runs notebooks and stores their reports."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import nbformat

from rummy.core.errors import RummyError, quoted
from rummy.core.files import as_path, check_writable
from rummy.core.language import LANGUAGE
from rummy.core.settings import is_on
from rummy.reports.parameters import as_parameter, sample_parameters, with_scoring_file
from rummy.reports.running import execution
from rummy.reports.running.index import report_menu, write_index
from rummy.reports.running.notebook_export import NotebookExport
from rummy.reports.running.pages import PAGE, render_page
from rummy.reports.running.records import RECORD, make_record, records_in
from rummy.reports.running.report_spec import (
    Names,
    ReportSpec,
    default_reports,
    notebooks_of,
    refuse_unused_settings,
    rules_source,
)
from rummy.reports.running.rerunning import stored_specs
from rummy.reports.running.staging import clear_abandoned, staged
from rummy.rules.loading import RulesLike, parse_overrides


def export_report(notebook: Any, spec: ReportSpec, scratch: Path, destination: Path) -> None:
    """Write an executed notebook's report into ``scratch``, linked as from ``destination``, and print warnings."""
    export = NotebookExport(notebook, spec.path.parent, spec.language)
    markdown = "\n\n".join(block.markdown for block in export.first_screen.blocks) + "\n"
    html = "\n\n".join(block.html for block in export.first_screen.blocks)
    title = export.title or spec.name
    menu = report_menu(destination, spec.language)
    files = {
        **export.files,
        "README.md": markdown.encode(),
        PAGE: render_page(html, title, spec.language, export.files, menu).encode(),
        f"{spec.name}.ipynb": nbformat.writes(notebook).encode(),
    }
    record = make_record(spec, export, title, sorted(files), destination)
    files[RECORD] = (json.dumps(record, indent=1, ensure_ascii=False) + "\n").encode()
    scratch.mkdir(parents=True)
    for name, content in files.items():
        (scratch / name).write_bytes(content)
    for warning in export.warnings:
        print(f"Warning: {spec.path.name}, {warning}", file=sys.stderr)


def _check_destination(folder: Path, spec: ReportSpec) -> None:
    if folder.exists() and not (folder / RECORD).exists() and (folder.is_file() or any(folder.iterdir())):
        raise RummyError(f"{folder} exists and is not a report. Choose another folder with --out.")
    if folder.resolve() == spec.path.resolve().parent:
        raise RummyError(f"The report would replace {spec.path}. Copy the notebook out of {folder} first.")


def _write(specs: dict[Path, ReportSpec], workers: int | None, client: Any, progress: bool) -> list[Path]:
    """Run the specs, and write each one's report into its folder. Return the folders."""
    roots = dict.fromkeys(folder.parent for folder in specs)
    for folder, spec in specs.items():
        spec.prepared  # noqa: B018 (this refuses bad input before anything is written)
        _check_destination(folder, spec)
    for root in roots:
        check_writable(root / "README.md")
        clear_abandoned(root)
        records_in(root)  # a damaged record would otherwise stop the index, after all the work
    notebooks = execution.execute_all(list(specs.values()), workers, client, progress, show_answers=progress)
    executed = dict(zip(specs, notebooks, strict=True))
    with ExitStack() as stack:
        for root in roots:
            folders = [folder for folder in specs if folder.parent == root]
            for folder, scratch in zip(folders, stack.enter_context(staged(root, folders)), strict=True):
                export_report(executed[folder], specs[folder], scratch, folder)
    for root in roots:
        write_index(root)
    return list(specs)


def update_reports(
    names: Names = (),
    *,
    out: str | os.PathLike[str] = "reports",
    rules: RulesLike | None = None,
    overrides: Mapping[str, Any] | None = None,
    games: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    client: Any = None,
) -> list[Path]:
    """Write stored reports again from their records. The arguments are those of ``check_reports``."""
    return _write(stored_specs(names, as_path("out", out), rules, overrides, games, seed), workers, client, True)


def write_reports(
    names: Names = (),
    *,
    rules: RulesLike | None = None,
    overrides: Mapping[str, Any] | None = None,
    games: float | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    quick: bool = False,
    all_reports: bool = False,
    lang: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> list[Path]:
    """Run notebooks and write a report of each. No report changes unless every notebook succeeds.

    Args:
        names: Names of bundled reports, or paths of notebooks. By default, the main reports that suit the rules.
        rules: A preset's name, a rule file, a mapping or a rule set. By default each notebook keeps its own.
        overrides: Changes to the rules, like ``{"players": 5}``.
        games: The sample size, from which a notebook scales its experiments.
        seed: The random seed.
        out: The folder for the reports and their index. The default is ``reports``, or ``reports/ko`` for Korean.
        quick: Whether to play only 4,000 games, if ``games`` is not given.
        all_reports: Whether to write every bundled report that suits the rules, besides any that are named.
        lang: The language of the reports, ``"en"`` or ``"ko"``. By default each notebook keeps its own.
        parameters: Values for other names in the notebooks' parameters cells.
        workers: The number of threads that play. By default, one for each core.
        client: A Dask client, or a scheduler's address, to play on a cluster.
        progress: Whether to show progress on stderr, and each answer on stdout. Warnings are shown either way.

    Returns:
        The folder of each report.

    Raises:
        RummyError: If an argument is bad, a notebook lacks a parameter or fails, or a folder cannot be replaced.

    >>> [folder.name for folder in write_reports("rule-diff", games=40, out="ours", progress=False)]
    ['rule-diff']
    """
    if not isinstance(parameters, Mapping | None):
        raise RummyError(f"parameters must be a dict of names and values, not {quoted(parameters)}.")
    language = LANGUAGE.read("lang", "en" if lang is None else lang)
    changes = as_parameter(parse_overrides(overrides), "overrides")
    given = sample_parameters(games, seed)
    for key, value in (parameters or {}).items():
        given[key] = as_parameter(value, key)
    given = with_scoring_file(given, Path.resolve)
    if lang is not None:
        given["lang"] = language
    notebooks = notebooks_of(names)
    if is_on("all_reports", all_reports) or not notebooks:
        notebooks = list(dict.fromkeys([*notebooks, *default_reports(rules, changes, all_reports)]))
    specs = [ReportSpec(notebook, rules_source(rules), changes, given, is_on("quick", quick)) for notebook in notebooks]
    for key in parameters or {}:
        takers = [spec.name for spec in specs if key in spec.default_code]
        if 0 < len(takers) < len(specs):
            raise RummyError(f"Of these reports, only {' and '.join(takers)} can take {key}. Name only those.")
    refuse_unused_settings(specs)
    root = as_path("out", out) if out is not None else Path("reports", "" if language == "en" else language)
    destinations = [root / spec.name for spec in specs]
    if len(set(destinations)) < len(destinations):
        raise RummyError("Two of these notebooks have the same name, so their reports would too. Rename one.")
    return _write(dict(zip(destinations, specs, strict=True)), workers, client, progress)
