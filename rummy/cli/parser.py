"""The commands and their flags. This imports nothing heavy, so that help is instant."""

import argparse
import re
from typing import Any, NoReturn

import rummy
from rummy.core.errors import RummyError, nearest

_RULES = "a preset's name (see: rummy rules) or a YAML file"
_BOT = "a name, name(key=value, ...), or path/to/file.py:Name"
_SHARED: dict[str, dict[str, Any]] = {
    "--set": {"action": "append", "default": [], "metavar": "KEY=VALUE", "help": "change one rule; may repeat"},
    "--games": {"metavar": "N", "help": "how many; 1e6 and 1_000_000 work"},
    "--seed": {"metavar": "S", "help": "the same seed gives the same games (default 1)"},
    "--samples": {"metavar": "N", "help": "how many to sample"},
    "--workers": {"metavar": "N", "help": "threads (default: all cores)"},
    "--scheduler": {"dest": "client", "metavar": "ADDRESS", "help": "run on this Dask cluster"},
    "--json": {"action": "store_true", "help": "print one JSON object"},
}
_PLAYING = "--set --games --seed --workers --scheduler --json"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if wrong := re.search(r"invalid choice: '(.*)' \(choose from (.*)\)", message):
            message = f"Unknown command {wrong[1]!r}. {nearest(wrong[1], re.findall(r'[a-z]+', wrong[2]))}"
        raise RummyError(f"{message[0].upper()}{message[1:].rstrip('.')}. See: {self.prog} --help")


def build() -> tuple[argparse.ArgumentParser, dict[str, _Parser]]:
    top = _Parser(prog="rummy", description="Answers about Hula and Rummikub, under any house rules.")
    top.add_argument("--version", action="version", version=f"rummy-lab {rummy.__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, does: str, shared: str) -> Any:
        parser = commands.add_parser(name, help=does, description=f"{does[0].upper()}{does[1:]}.", allow_abbrev=False)
        for flag in shared.split():
            parser.add_argument(flag, **_SHARED[flag])
        return parser.add_argument

    add = command("report", "run the notebooks and write the reports", _PLAYING)
    add(
        "names",
        nargs="*",
        metavar="NAME",
        help="a report or an .ipynb file (default: the main four)",
    )
    add("--all", action="store_true", help="write every bundled report, not only the main ones")
    add("--rules", help=f"{_RULES} (default: both games)")
    add("--out", metavar="DIR", help="default: reports, or reports/ko for Korean")
    add("--quick", action="store_true", help="few games, wide intervals")
    add("--check", action="store_true", help="recompute the reports in DIR, change nothing, and exit 1 if any moved")
    add("--update", action="store_true", help="write the reports in DIR again, each as it was first asked for")
    add("--lang", help="en or ko")
    add("--param", action="append", default=[], metavar="KEY=VALUE", help="another parameter of the notebook")

    add = command("init", "start your own repository, with rules, a notebook and a GitHub workflow", "--set --json")
    add("folder", metavar="DIR", help="where to write it; no file is overwritten")
    add("--rules", default="hula", help=f"{_RULES} (default: hula)")
    add("--source", metavar="URL[@REF]", help="the lab's git repository (default: where this copy came from)")

    add = command("site", "copy the reports' pages and what they link to, without the notebooks, to publish", "--json")
    add("folder", nargs="?", default="reports", metavar="DIR", help="where the reports are (default: reports)")
    add("--out", default="_site", metavar="DIR", help="a new folder (default: _site)")

    add = command("rules", "show the rules in force, or list the presets", "--set --json")
    add("rules", nargs="?", metavar="RULES", help=_RULES)
    add("--save", metavar="FILE", help="write them as a commented file to edit")
    add("--schema", action="store_true", help="print the JSON Schema of rule files")

    add = command(
        "odds", "the chance that a hand or rack holds an opening meld", "--set --samples --seed --workers --json"
    )
    add("rules", metavar="RULES", help=_RULES)
    add("--cards", metavar="N", help="cards or tiles held (default: the deal)")
    add("--hand", "--rack", metavar="CARDS", help="your own: the chance that it can open within 1, 2, 3... draws")
    add("--draws", metavar="N", help="with --hand, the most draws to count (default 8)")

    add = command("simulate", "play games", _PLAYING)
    add("rules", metavar="RULES", help=_RULES)
    add("--bot", action="append", default=[], help=f"{_BOT}; one for every seat, or one a seat (default: steady)")
    add("--out", metavar="FILE", help="write a row for each game and seat, as .parquet or .csv")
    add("--transcripts", metavar="FILE", help="write every move, as JSON Lines")
    add("--resume", action="store_true", help="carry on an unfinished run to these files")

    add = command("compare", "A's payoff and score minus B's, on the same deals and seats", _PLAYING)
    add("rules", metavar="RULES", help=_RULES)
    add("a", metavar="A", help=_BOT)
    add("b", metavar="B", help="another bot")
    add("--matches", action="store_true", help="play whole matches, which --games then counts")
    add(
        "--field",
        action="append",
        default=[],
        metavar="BOT",
        help="for all other seats, or one a seat (default: steady)",
    )
    add("--precision", metavar="SIZE", help="play until the payoff's interval is this narrow, either way")

    add = command("challenge", "search for the strategy that gains most at a table of one bot", _PLAYING)
    add("rules", metavar="RULES", help=_RULES)
    add("--field", metavar="BOT", default="master", help=f"{_BOT} (default: master)")

    add = command("diff", "which rules differ, and what that does to the game", _PLAYING)
    add("a", metavar="A", help=_RULES)
    add("b", metavar="B", help="other rules; --set changes these")
    add("--bot", help=f"{_BOT}, for every seat (default: steady)")
    add("--matches", action="store_true", help="play whole matches, which --games then counts")
    add("--out", metavar="DIR", help="write it as a report")

    add = command("solve", "the best Rummikub move", "--set --json")
    add("rules", nargs="?", default="rummikub", metavar="RULES", help=_RULES)
    add("--rack", required=True, metavar="TILES", help="like 'R10 B10 J K2'")
    add("--table", metavar="SETS", help="like 'B1 B2 B3 | R7 O7 K7', or loose tiles in any order")
    add("--opening", action="store_true", help="you have not opened yet")
    add("--maximise", "--maximize", metavar="WHAT", help="tiles (the default) or points")

    add = command("advise", "rank the moves of a position by payoff", "--set --samples --seed --json")
    add("rules", nargs="?", metavar="RULES", help=f"{_RULES} (default: hula, or with --rack rummikub)")
    add("--hand", metavar="CARDS", help="in Hula, like 'AS 7H 10D QC JK'")
    add("--rack", metavar="TILES", help="in Rummikub, like 'R10 B10 J K2'")
    add("--opening", action="store_true", default=None, help="in Rummikub: you have not opened yet")
    add("--opened", metavar="ANSWERS", help="in Rummikub: whether each opponent has opened, like yes,no,yes")
    add("--sets", metavar="N", help="in Rummikub: the most sets of the table that you can take apart in a turn")
    add("--tiles", metavar="N", help="in Rummikub: the most tiles that you can lay in a turn")
    add(
        "--field",
        action="append",
        default=[],
        help="in Rummikub: a bot for all opponents, or one each (default: master; with limits, a player like you)",
    )
    add("--table", metavar="MELDS", help="like '7H | 2S 3S 4S'")
    add("--discards", "--discard", "--top", metavar="CARDS", help="the pile, or its end, with the top card last")
    add("--opponents", metavar="SIZES", help="their hand sizes, in turn order after you, like 7,4,2")
    add("--turn", metavar="N", help="your own turn, from 1")
    add("--stock", metavar="N", help="cards in the stock")
    add("--drawn", action="store_true", default=None, help="the hand includes the card just drawn")
    add(
        "--totals",
        metavar="POINTS",
        help="in a match: yours, then the others' in turn order, like 130,50,95,110; payoffs at other stakes",
    )
    add("--rounds-left", metavar="N", help="in a match: 1 if this round is the last")
    add("--seat", metavar="N", help="in a match under starter=next: 0 if you started this round")

    add = command("play", "play Hula at a table of bots, in this terminal", "--set")
    add("rules", nargs="?", default="hula", metavar="RULES", help=_RULES)
    add("--bot", action="append", default=[], help=f"{_BOT}; one for all others, or one each (default: master)")
    add("--seed", metavar="S", help="the same seed gives the same deals (default: new ones)")
    add("--transcripts", metavar="FILE", help="keep the finished rounds in this new file, as JSON Lines")
    add("--lang", help="en or ko")

    add = command("review", "grade one seat's choices in a round of Hula", "--samples --json")
    add("file", metavar="FILE", help="transcripts, a .parquet run, or what you remember, typed one turn a line")
    add("--game", metavar="N", help="its number, from 0 (default: the first)")
    add("--seat", metavar="N", help="from 0 (default: yours, or else 0)")
    add("--bot", action="append", default=[], help="the bots again, if a .parquet run was of your own strategy")
    add("--seed", metavar="S", help="for the samples of the hidden cards (default 1)")
    add("--lang", help="en or ko")

    add = command(
        "train", "fit master to these rules, and keep the result if it is better", "--set --seed --workers --json"
    )
    add("rules", metavar="RULES", help=_RULES)
    add("--rounds", metavar="N", help="of self-play, a few seconds each (default 200)")

    add = command("replay", "print one game, move by move", "--set --seed --json")
    add("source", metavar="SOURCE", help="rules, a file of transcripts, or a .parquet run")
    add("--game", metavar="N", help="its number (default: the first)")
    add("--bot", action="append", default=[], help=f"{_BOT}; as for simulate")

    add = command("lab", "open JupyterLab on editable copies of the notebooks; other flags go to JupyterLab", "")
    add("folder", nargs="?", default="rummy-lab", metavar="DIR", help="where the copies are (default: rummy-lab)")
    add("--copy-only", action="store_true", help="make the copies, but do not start JupyterLab")
    add("--port", metavar="N", help="JupyterLab's port")
    return top, commands.choices


def parse(arguments: list[str]) -> argparse.Namespace:
    top, commands = build()
    if "--totals" in arguments[:-1]:  # argparse would take "-20,5" for a flag
        place = arguments.index("--totals")
        arguments = [*arguments[:place], "=".join(arguments[place : place + 2]), *arguments[place + 2 :]]
    if not arguments or arguments[0] not in commands:
        top.parse_args(arguments or ["--help"])
        top.error("name a command")
    parser = commands[arguments[0]]
    options, extra = parser.parse_known_intermixed_args(arguments[1:])
    if extra and arguments[0] != "lab":
        flags = re.findall(r"\[?(--[a-z-]+)", parser.format_usage())
        hint = nearest(extra[0], flags) if extra[0].startswith("-") else "Put quotes round a value that has spaces."
        parser.error(f"unexpected {extra[0]!r}. {hint}")
    options.command, options.extra = arguments[0], extra
    return options
