import json
import subprocess
import sys

import pytest

import rummy

STRATEGY = """
from rummy.hula import Steady

class Loud(Steady):
    def discard(self, view):
        print("thinking")
        return view.hand[0]
"""


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("rules hoola --set jokers=1 --set Hand-Size=8", "game jokers hand_size failed_stop_others"),
        ("odds hula --cards 8", "probability low high exact favourable total"),
        ("odds rummikub --samples 1e4", "probability low high exact"),
        ("simulate rummikub --games 1_0", "games endings mean_score mean_payoff"),
        ("compare hula hoarder(give_up=4) steady --field beginner --games 1e2", "difference low high games"),
        (
            "compare hula-places random steady --field beginner --field counter --field steady --games 50",
            "gain gain_low",
        ),
        ("solve --rack R10,B10,J,K2 --opening", "played table points"),
        ("solve rummikub-six --rack B4 --table B1,B2,B3|R4,O4,K4 --maximise points", "played table points"),
        ("advise hula --hand AS,2S,9H --samples 100", "moves assumed"),
        ("advise hula-places --hand AS,2S,9H --samples 100 --totals -3,1,2,0 --rounds-left 2", "moves reason"),
        ("diff rummikub rummikub-worlds --games 1000", "rules effects"),
        ("replay hoola --game 5 --seed 2", "events scores"),
    ],
)
def test_json_is_one_object_and_text_is_text(cli, line, keys):
    code, out, _ = cli(*line.split(), "--json")
    assert code == 0 and set(keys.split()) <= json.loads(out).keys()
    code, out, _ = cli(*line.split())
    assert code == 0 and out.strip() and "{" not in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("simulat hula", "'simulate'"),
        ("simulate hula --gmaes 5", "'--games'"),
        ("simulate hulaa", "'hula'"),
        ("simulate hula --set jokres=1", "'jokers'"),
        ("simulate hula --set jokers", "KEY=VALUE"),
        ("simulate hula --set players=7", "nearest is 6"),
        ("simulate hula --bot stedy", "'steady'"),
        ("simulate hula --bot fallible", "Unknown hula bot"),
        ("simulate hula --bot hoarder(giveup=1)", "'give_up'"),
        ("simulate hula --bot steady --bot random", "2 bots were given for 4 players"),
        ("simulate hula --bot missing.py:Bot", "no file"),
        ("simulate hula --games 0", "from 1"),
        ("simulate hula --games 2.5", "whole number"),
        ("simulate hula --games nan", "must be a number"),
        ("simulate hula --seed -1", "seed must be"),
        ("simulate hula --out games.xlsx", ".parquet or .csv"),
        ("simulate hula --resume", "--out"),
        ("odds hula --cards 53", "from 0 to 52"),
        ("solve hula --rack R1", "advise"),
        ("advise rummikub --hand AS", "Give your rack"),
        ("advise hula --rack R1", "Give your hand"),
        ("advise", "Give your hand"),
        ("odds hula --draws 2", "Give the hand"),
        ("odds hula --hand AS,AS", "only once"),
        ("play rummikub", "for Hula"),
        ("play --bot steady --bot steady", "set players=3"),
        ("review nothing.txt", "Cannot read"),
        ("diff hula rummikub", "two games"),
        ("replay missing.jsonl", "Cannot read"),
        ("report opening-ods", "'opening-odds'"),
        ("report --set jokres=2", "'jokers'"),
        ("report --rules hula --lang fr", "en, ko"),
        ("report opening-odds --param gmaes=1", "'games'"),
        ("report opening-odds --param ace=low", "--set ace="),
        ("rules hula --set thrower_pays=true", "stakes"),
        ("report --check", "no reports"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, tmp_path, monkeypatch, line, said):
    monkeypatch.chdir(tmp_path)
    code, out, err = cli(*line.split())
    assert (code, out) == (2, "") and said in err and not list(tmp_path.iterdir())


def test_a_strategy_file_may_print(cli, tmp_path):
    (tmp_path / "my bot.py").write_text(STRATEGY)
    code, out, err = cli("compare", "hula", f"{tmp_path / 'my bot.py'}:Loud", "steady", "--games", 50, "--json")
    assert code == 0 and json.loads(out)["winner"] == "steady" and "thinking" in err


def test_saved_rules_open_and_are_never_overwritten(cli, tmp_path):
    path = tmp_path / "mine.yml"
    assert cli("rules", "hoola", "--set", "jokers=1", "--save", path)[0] == 0
    assert cli("rules", "hula", "--save", path)[0] == 2
    assert cli("rules", path, "--save", tmp_path / "copy.yml")[0] == 0
    assert rummy.load_rules(tmp_path / "copy.yml").name == "copy"
    assert rummy.load_rules(path) == rummy.load_rules("hoola", jokers=1) and "# Seats" in path.read_text()


def test_tiles_are_in_colour_in_a_terminal(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[91;1;4mR1" in cli("solve", "--rack", "R1 R2 R3")[1]


def test_the_lab_keeps_a_users_edits(cli, tmp_path):
    (tmp_path / "first-steps.ipynb").write_text("mine")
    assert cli("lab", tmp_path, "--copy-only")[0] == 0
    assert (tmp_path / "first-steps.ipynb").read_text() == "mine" and (tmp_path / "explorer.ipynb").exists()


@pytest.mark.parametrize(
    ("line", "unneeded"),
    [("rules hula", "numba numpy pandas"), ("simulate hula --games 9", "rummy.rummikub.turns dask distributed pandas")],
)
def test_only_what_is_needed_is_imported(line, unneeded):
    code = f"import sys; from rummy.cli.main import main; main({line.split()}); "
    code += f"print(set({unneeded.split()}) & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.endswith("set()\n")
