"""One function for each command: call the package, and word the result. Each imports only what it needs."""

import json
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import rummy
from rummy.cli.colour import in_colour
from rummy.core.errors import RummyError
from rummy.core.files import as_path, check_new
from rummy.core.language import speaking
from rummy.core.settings import written
from rummy.core.terminal import text_columns
from rummy.rules.definitions import Rules
from rummy.rules.glossary import GROUPS
from rummy.rules.loading import describe, differences, load_rules, parse_overrides, presets

_RUN_FLAGS = ("games", "seed", "workers", "client")


class Outcome(NamedTuple):
    text: str
    data: dict[str, Any]
    status: int = 0


def _rules(options: Namespace, name: str = "rules") -> Rules:
    return load_rules(getattr(options, name), **parse_overrides(options.set))


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    """The flags that were used, so that every default lives in the package."""
    return {name: getattr(options, name) for name in names if getattr(options, name) is not None}


def _bots(texts: Iterable[str]) -> list[Any]:
    from rummy.simulation.strategy_files import from_command_line

    return [from_command_line(text) for text in texts]


def _assumptions(bots: Iterable[str]) -> str:
    if any("fallible" in bot for bot in bots):
        return "\nfallible's time model is an assumption, not a measurement."
    return ""


def _check(names: list[str], arguments: dict[str, Any]) -> Outcome:
    found = rummy.reports.check_reports(names, **arguments)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(summary, "a", encoding="utf-8") as file:
                file.write(f"## Rummy Lab reports\n\n{found.to_markdown()}\n\n")
        except OSError as error:  # the check's own result matters more
            warnings.warn(f"Cannot write GITHUB_STEP_SUMMARY, {summary}: {error.strerror}.", stacklevel=1)
    return Outcome(found.to_text(), found.to_dict(), int(bool(found)))


def report(options: Namespace) -> Outcome:
    # nbformat imports jsonschema, which would spend over a second on this optional grammar that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from rummy.reports.parameters import typed_parameters
    from rummy.reports.running.index import index_path
    from rummy.reports.running.pages import PAGE
    from rummy.reports.running.writing import update_reports

    arguments = _given(options, "rules", "out", *_RUN_FLAGS)
    arguments["overrides"] = parse_overrides(options.set)
    if options.check and options.update:
        raise RummyError("--check changes nothing, and --update writes the reports. Choose one.")
    if options.check or options.update:
        if options.param or (options.update and options.quick):
            flag = "--param" if options.param else "--quick"
            raise RummyError(f"Each report is run with its recorded parameters. Leave out {flag}.")
        if options.lang == "ko" and options.out is None:
            arguments["out"] = Path("reports", "ko")
    if options.check:
        return _check(options.names, arguments)
    if options.update:
        folders = update_reports(options.names, **arguments)
    else:
        extra = {"quick": options.quick, "parameters": typed_parameters(options.param), **_given(options, "lang")}
        folders = rummy.reports.write_reports(options.names, all_reports=options.all, **arguments, **extra)
    lines = [
        *(f"Wrote {folder}" for folder in folders),
        f"Open {folders[0] / PAGE if len(folders) == 1 else index_path(folders[0].parent, 'index.html')}",
    ]
    return Outcome("\n".join(lines), {"reports": list(map(str, folders))})


def init(options: Namespace) -> Outcome:
    from rummy.reports.requirement import VARIABLE, is_address, requirement
    from rummy.reports.scaffold import write_repository

    if is_address(options.folder):
        raise RummyError(
            "That is a git address, and init needs a folder. Clone your repository and name its folder. "
            "The lab's own address goes after --source."
        )
    folder = as_path("The folder", options.folder)
    chosen, pin = _rules(options), requirement(options.source)
    wrote, kept = write_repository(folder, chosen, pin)
    lines = [f"Wrote {path}" for path in wrote] + [f"Kept your own {path}" for path in kept]
    if folder / "requirements.txt" in kept:
        lines.append(f"The workflow installs requirements.txt, so that needs a line like: {pin}")
    for name in dict.fromkeys(VARIABLE.findall(pin)):
        lines.append(f"pip reads {name} from the environment. For CI, add a repository secret called {name}.")
    if folder / "rules.yml" in kept and options.set:
        lines.append("--set was not applied, since rules.yml was kept. Edit that file instead.")
    if folder / ".gitignore" in kept:
        lines.append("Have .gitignore leave out .venv/, reports/**/*.html and reports/**/*.ipynb.")
    lines.append(f"Next, in {folder}: rummy report notebooks/our-table.ipynb --rules rules.yml")
    return Outcome("\n".join(lines), {"wrote": list(map(str, wrote)), "kept": list(map(str, kept)), "requirement": pin})


def site(options: Namespace) -> Outcome:
    from rummy.reports.site import copy_site

    copies = copy_site(as_path("The folder", options.folder), as_path("--out", options.out))
    return Outcome(f"Copied {len(copies)} files to {options.out}", {"files": list(map(str, copies))})


def rules(options: Namespace) -> Outcome:
    from rummy.rules.writing import save_rules, schema

    if options.schema:
        return Outcome(json.dumps(schema(), indent=1), schema())
    if options.rules is None:
        if options.set or options.save:
            raise RummyError("Name the rules to start from, like: rummy rules hula --save mine.yml")
        loaded = {name: load_rules(name) for name in presets()}
        changed = {name: differences(load_rules(each.game), each) for name, each in loaded.items()}
        rows = [
            (name, ", ".join(f"{key}={written(new)}" for key, (_, new) in keys.items()) or "the defaults")
            for name, keys in changed.items()
        ]
        return Outcome(text_columns(rows), {"presets": list(loaded)})
    chosen = _rules(options)
    if options.save:
        return Outcome(f"Wrote {save_rules(chosen, options.save)}", chosen.to_dict())
    groups, settings = GROUPS[chosen.game], chosen.settings()
    lines = iter(
        text_columns(
            (f"  {key}", written(getattr(chosen, key)), f"{settings[key].meaning} ({settings[key].kind}; {term})")
            for terms in groups.values()
            for key, term in terms.items()
        ).splitlines()
    )
    table = "".join("\n".join([f"\n{heading}", *(next(lines) for _ in terms), ""]) for heading, terms in groups.items())
    return Outcome(f"{describe(chosen)}\n{table}".rstrip(), chosen.to_dict())


def odds(options: Namespace) -> Outcome:
    from rummy.experiments.odds import HandOdds

    chosen = _rules(options)
    found = rummy.opening_odds(chosen, **_given(options, "cards", "hand", "draws", "samples", "seed", "workers"))
    if isinstance(found, HandOdds):
        return Outcome(repr(found), asdict(found) | {"within": found.within.to_dict("records")})
    opens = f"{found.cards} {'cards hold a meld' if chosen.game == 'hula' else 'tiles can open'}"
    if found.exact:
        count = f"exactly {found.favourable:,} of {found.total:,}"
        text = f"{opens} {found.probability:.4%} of the time: {count}."
    else:
        sample = f"95% interval {found.low:.2%} to {found.high:.2%}; a sample of {found.total:,} racks"
        text = f"{opens} {found.probability:.2%} of the time ({sample}, seed {options.seed or 1})."
    return Outcome(text, asdict(found))


def simulate(options: Namespace) -> Outcome:
    from rummy.stats.estimate import SHAKY, Estimate

    chosen, arguments = _rules(options), _given(options, "out", "transcripts", "resume", *_RUN_FLAGS)
    totals = rummy.simulate(chosen, _bots(options.bot) or "steady", totals=True, **arguments)
    endings = [(name, f"{n:,}", f"{Estimate.share(n, totals.games):%}") for name, n in totals.endings.items()]
    seats = [
        (
            seat,
            bot,
            f"{totals.estimate('payoff', seat):+}",
            totals.estimate("score", seat),
            f"{Estimate.share(wins, totals.games):%}",
        )
        for seat, (bot, wins) in enumerate(zip(totals.bots, totals.wins, strict=True))
    ]
    heading = f"{totals.games:,} games of {describe(chosen)}, seed {totals.seed}, 95% intervals"
    tables = (
        text_columns([("Ending", "Games", "Share"), *endings]),
        text_columns([("Seat", "Bot", f"Mean payoff, in {chosen.unit}", "Mean score", "Wins"), *seats]),
    )
    note = f"\n{SHAKY}" if totals.shaky else ""
    files = "".join(f"\nWrote {file}" for file in (options.out, options.transcripts) if file)
    return Outcome("\n\n".join([heading, *tables]) + note + _assumptions(totals.bots) + files, asdict(totals))


def compare(options: Namespace) -> Outcome:
    a, b = _bots([options.a, options.b])
    found = rummy.compare(
        _rules(options), a, b, _bots(options.field) or "steady", **_given(options, "precision", "matches", *_RUN_FLAGS)
    )
    data = {key: value for key, value in asdict(found).items() if key != "rows"}
    return Outcome(repr(found) + _assumptions([found.a, found.b, found.field]), data)


def challenge(options: Namespace) -> Outcome:
    found = rummy.challenge(_rules(options), _bots([options.field])[0], **_given(options, *_RUN_FLAGS))
    return Outcome(repr(found) + _assumptions([found.field]), asdict(found))


def diff(options: Namespace) -> Outcome:
    first, second, arguments = load_rules(options.a), _rules(options, "b"), _given(options, *_RUN_FLAGS)
    if options.out:
        from rummy.reports.parameters import as_parameter
        from rummy.simulation.lineup import read_bot

        differences(first, second)
        table = {"bot": read_bot(first.game, options.bot or "steady").label, "whole_matches": options.matches}
        arguments |= {
            "rules": options.b,
            "overrides": parse_overrides(options.set),
            "parameters": {"baseline": as_parameter(first), "both_sides": False, **table},
        }
        (folder,) = rummy.reports.write_reports("rule-diff", out=options.out, **arguments)
        return Outcome(f"Wrote {folder}", {"reports": [str(folder)]})
    (bot,) = _bots([options.bot or "steady"])
    found = rummy.diff(first, second, bot=bot, matches=options.matches, **arguments)
    data = asdict(found) | {"effects": found.effects.to_dict("records")}
    return Outcome(repr(found) + _assumptions([found.bot]), data)


def solve(options: Namespace) -> Outcome:
    move = rummy.solve(_rules(options), **_given(options, "rack", "table", "opening", "maximise"))
    return Outcome(in_colour(move), asdict(move))


def advise(options: Namespace) -> Outcome:
    position = _given(options, "hand", "rack", "table", "discards", "opponents", "turn", "stock", "drawn")
    position |= _given(options, "opening", "opened", "sets", "tiles")
    position["field"] = _bots(options.field) or None
    options.rules = options.rules or ("hula" if options.rack is None else "rummikub")
    advice = rummy.advise(
        _rules(options), **position, **_given(options, "totals", "rounds_left", "seat", "samples", "seed")
    )
    return Outcome(repr(advice), asdict(advice) | {"moves": advice.moves.to_dict("records")})


def train(options: Namespace) -> Outcome:
    found = rummy.train(_rules(options), **_given(options, "rounds", "seed", "workers"))
    return Outcome(repr(found), asdict(found))


def replay(options: Namespace) -> Outcome:
    from rummy.storage.game_lookup import holds_games

    if (options.set or options.seed is not None) and holds_games(as_path("SOURCE", options.source)):
        if options.set:
            raise RummyError(f"{options.source} holds its own rules. Leave out --set.")
        warnings.warn(f"{options.source} holds its own seed, so --seed changes nothing.", stacklevel=1)
    source = _rules(options, "source") if options.set else options.source
    game = rummy.replay(source, bots=_bots(options.bot) or None, **_given(options, "game", "seed"))
    return Outcome(in_colour(game), game.transcript)


def play(options: Namespace) -> Outcome:
    chosen, path = _rules(options), options.transcripts and as_path("--transcripts", options.transcripts)
    if path:
        check_new(path)
    from rummy.cli.terminal import play_in_terminal
    from rummy.coach.practice_session import PracticeSession

    with speaking(options.lang):
        return Outcome(
            play_in_terminal(PracticeSession(chosen, _bots(options.bot) or "master", options.seed), path), {}
        )


def review(options: Namespace) -> Outcome:
    asked = _given(options, "game", "seat", "samples", "seed", "lang")
    found = rummy.review(Path(options.file), bots=_bots(options.bot) or None, **asked)
    tables = {name: getattr(found, name).to_dict("records") for name in ("decisions", "totals")}
    return Outcome(in_colour(found), asdict(found) | tables)


def lab(options: Namespace) -> Outcome:
    from rummy.reports.lab import copy_notebooks, open_lab

    folder = as_path("The folder", options.folder)
    text = f"Copied {len(copy_notebooks(folder))} notebooks to {folder}; any that were there are as you left them."
    if options.copy_only:
        return Outcome(text, {})
    print(text, flush=True)
    return Outcome(
        "JupyterLab has stopped.",
        {},
        open_lab(folder, [*options.extra, *([f"--port={options.port}"] if options.port else [])]),
    )
