"""Choose the stored reports that ``--check`` and ``--update`` run again, and refuse those that would come out wrong."""

import json
import os
import shlex
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.language import LANGUAGES
from rummy.core.settings import several
from rummy.game.networks import own_folder, shipped_folder
from rummy.reports.parameters import as_parameter, sample_parameters, settings_in
from rummy.reports.running.records import Record, all_records_in, from_record, successor_of
from rummy.reports.running.report_spec import Names, ReportSpec, notebook_of, rules_source
from rummy.rules.loading import RulesLike, parse_overrides

_FLAGS = ("games", "seed", "lang")  # the parameters that have a flag of their own


def _typed(value: Any) -> str:
    if isinstance(value, Path):
        return os.path.relpath(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _command(spec: ReportSpec, folder: Path) -> str:
    """Return the command that writes this report into ``folder``."""
    words = ["rummy", "report", _typed(spec.notebook)]
    if spec.rules is not None:  # rules that were given in Python have no file
        words += ["--rules", "RULES" if isinstance(spec.rules, dict) else _typed(spec.rules)]
    for key, value in spec.overrides.items():
        words += ["--set", f"{key}={_typed(value)}"]
    for key, value in spec.parameters.items():
        words += [f"--{key}", _typed(value)] if key in _FLAGS else ["--param", f"{key}={_typed(value)}"]
    return shlex.join([*words, "--out", _typed(folder.parent)])


def _hidden_edits(spec: ReportSpec, record: Record, given_again: Collection[str]) -> Iterator[str]:
    """Yield a sentence for each value in the user's files that a recorded flag may be hiding an edit of."""
    if isinstance(spec.rules, Path) and not spec.rules.exists():  # which the caller reports
        return
    earlier = record.get("replaced", {})
    for name, (file, value, asked) in spec.prepared.replaced.items():
        if file is None or name in given_again or value in (asked, earlier.get(name)):
            continue
        clash = f"{name} is {value} in {_typed(file)}, but a recorded flag makes it {asked}."
        if name in earlier:
            yield f"{clash} When the report was written, the flag replaced {earlier[name]}."
        # An older record does not say what was replaced. These flags only chose the run, so they are trusted.
        elif name not in (*_FLAGS, "rules", "quick"):
            yield f"{clash} The record does not say which is the newer."


def _refuse_missing_weights(record: Record, folder: Path) -> None:
    for name in record.get("weights", []):
        if not any((place / f"{name}.npz").is_file() for place in (shipped_folder(), own_folder())):
            command = _command(from_record(record, folder), folder)
            raise RummyError(
                f"{folder} was played with the network {name}, which is missing. Copy {name}.npz to {own_folder()} "
                f"from the machine that trained it. To do without it, run: {command}"
            )


def _chosen(names: Names, root: Path) -> dict[Path, Record]:
    """Return, by folder, the records of the named reports, or of all, in ``root`` and in its language folders."""
    parents = (root, *(root / language for language in LANGUAGES))
    stored = {parent / name: record for parent in parents for name, record in all_records_in(parent).items()}
    known = [folder.name for folder in stored]
    wanted = {str(each) if each in known else ReportSpec(notebook_of(each)).name for each in several(names)}
    missing = ", ".join(sorted(wanted - {*known, *map(successor_of, stored.values())}))
    if missing or not stored:
        fix = "Run rummy report first, or name the folder with --out."
        raise RummyError(f"{root} holds no {missing or 'reports'} to run again. {fix}")
    chosen = {}
    for folder, record in stored.items():
        successor = successor_of(record)
        if wanted and wanted.isdisjoint([folder.name, successor]):
            continue
        if successor and folder.with_name(successor) in stored:  # which keeps its own rules
            advice = f"{folder} is retired, and only its successor, {successor}, is run. You can delete the old folder."
            warnings.warn(advice, stacklevel=1)
            chosen[folder.with_name(successor)] = stored[folder.with_name(successor)]
        else:
            chosen[folder] = record
    return chosen


def _question(spec: ReportSpec) -> tuple[Any, ...]:
    """Return what must be the same for two retired reports to become one. Their sample sizes may differ."""
    return spec.rules, spec.overrides, spec.parameters.get("rules"), settings_in(spec.parameters)


def stored_specs(
    names: Names,
    root: Path,
    rules: RulesLike | None,
    overrides: Mapping[str, Any] | None,
    games: float | None,
    seed: int | None,
    needs_weights: bool = True,
) -> dict[Path, ReportSpec]:
    """Return, by folder, the specs that run the reports in ``root`` and their translations again.

    The rules, overrides, games and seed, where given, replace what was recorded. A retired report gives the spec and
    the folder of its successor.
    """
    changes, sample = as_parameter(parse_overrides(overrides), "overrides"), sample_parameters(games, seed)
    given_again = [*changes, *sample] if rules is None else [*changes, *sample, "rules"]
    specs: dict[Path, ReportSpec] = {}
    origins: dict[Path, Path] = {}
    refusals = []
    for folder, record in _chosen(names, root).items():
        if needs_weights:
            _refuse_missing_weights(record, folder)
        spec = from_record(record, folder)
        spec = replace(
            spec,
            rules=spec.rules if rules is None else rules_source(rules),
            overrides=spec.overrides | changes,
            parameters=spec.parameters | sample,
        )
        target = folder.with_name(successor_of(record) or folder.name)
        first = origins.setdefault(target, folder)
        if _question(specs.setdefault(target, spec)) != _question(spec):
            raise RummyError(
                f"{first} and {folder} are retired. Their successor is {target.name}, but their rules differ. "
                f"Choose one to go on from, like: rummy report {first.name} --update --out {shlex.quote(_typed(root))}"
            )
        if edits := list(_hidden_edits(spec, record, given_again)):
            refusals.append("\n  ".join([f"{folder}:", *edits, _command(spec, folder)]))
    if refusals:
        fix = "Run each command as it is to keep the flag's value, or without that flag to use the file's."
        raise RummyError(
            "\n".join(["A flag that a report was written with would hide a value in your files.", *refusals, fix])
        )
    return specs
