"""A strategy is its code, what it imports and its attributes: to the loader, to labels and to a resumed run."""

import pickle
import random
import subprocess
import sys
import warnings
from collections import defaultdict

import numpy as np
import pytest

import rummy
from rummy.game.player import Player
from rummy.simulation.lineup import Lineup
from rummy.simulation.repeatability import UnrepeatableWarning
from rummy.simulation.strategy_files import from_command_line
from rummy.storage.checkpoints import identity
from tests.helpers import strategy_folder

OWN = """
from rummy.hula import Steady

class Flag(Steady):
    def __init__(self, hold=True, turns=(), label="a", share=0.5):
        self.hold, self.turns, self.label, self.share = hold, turns, label, share

class Patient(Steady):
    wait = 1

    def should_register(self, view):
        return view.turn > self.wait

class Broken(Steady):
    def __init__(self):
        self.size = 1 / 0
"""


class Waits(rummy.hula.Steady):
    def __init__(self, turns):
        self.turns = turns

    def should_register(self, view):
        return view.turn > self.turns[0]


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    return lambda call: f"{tmp_path / 'own.py'}:{call}"


@pytest.mark.parametrize("late", ["", "import params", "params = __import__('params')"])
def test_two_folders_each_have_their_own_neighbours(tmp_path, cli, late):
    first, second = (strategy_folder(tmp_path / name, wait, late) for name, wait in (("v1", 0), ("v2", 4)))
    code, out, _ = cli("compare", "hula", second, first, "--games", 200)
    true = rummy.compare("hula", Waits([4]), Waits([0]), games=200)
    assert code == 0 and out.splitlines()[1:3] == str(true).replace("Waits(turns=[0])", "Mine #2").splitlines()[1:3]
    assert true.gain_high < -5
    assert "Mine #1" in out and "Mine #2" in out and "params" not in sys.modules


@pytest.mark.parametrize("late", ["", "import params", "params = __import__('params')"])
def test_a_run_does_not_resume_after_a_neighbour_changed(tmp_path, cli, late):
    bot, path = strategy_folder(tmp_path / "v1", 0, late), tmp_path / "run.parquet"
    command = ["simulate", "hula", "--bot", bot, "--games", 20, "--out", path]
    assert cli(*command)[0] == cli(*command, "--resume")[0] == 0
    strategy_folder(tmp_path / "v1", 4, late)
    code, _, err = cli(*command, "--resume")
    assert code == 2 and "what it imports has changed" in err


def test_an_annotated_class_has_one_identity_in_another_process_and_folder(tmp_path):
    script = (
        "import sys; from rummy.simulation.strategy_files import from_command_line; "
        "print(from_command_line(sys.argv[1]).identity)"
    )
    there = subprocess.check_output([sys.executable, "-c", script, strategy_folder(tmp_path / "a", 2)], text=True)
    assert there.strip() == from_command_line(strategy_folder(tmp_path / "b", 2)).identity


@pytest.mark.parametrize("make", [lambda n: [n], lambda n: {0: n}, lambda n: np.array([n] + [0] * 5000)])
def test_attributes_of_any_kind_tell_two_bots_apart(make):
    same, other = ([Waits(make(0)), Waits(make(turn)), "steady", "steady"] for turn in (0, 4))
    assert identity(Lineup.of("hula", same, 1), 1) != identity(Lineup.of("hula", other, 1), 1)
    assert [rummy.simulate("hula", bots, 2).bot.nunique() for bots in (same, other)] == [2, 3]


def test_two_settings_of_one_class_are_named_by_what_differs():
    assert "Waits(turns=[4]) minus Waits(turns=[0])" in str(rummy.compare("hula", Waits([4]), Waits([0]), games=8))


@pytest.mark.parametrize(
    ("call", "attribute", "value"),
    [
        ("Flag(hold=False)", "hold", False),
        ("Flag(hold=no)", "hold", False),
        ("Flag(False)", "hold", False),
        ("Flag(turns=[1, 2], hold=None)", "turns", [1, 2]),
        ("Flag(label=False)", "label", False),
        ("Flag(label=7)", "label", "7"),
        ("Flag(label='a, b')", "label", "a, b"),
        ("Flag(share=1e-2)", "share", 0.01),
        ("Patient(wait=3)", "wait", 3),
    ],
)
def test_an_argument_arrives_as_python_would_read_it(own, call, attribute, value):
    read = getattr(from_command_line(own(call)).strategy, attribute)
    assert (type(read), read) == (type(value), value)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("Broken", "ZeroDivisionError: division by zero (in __init__"),
        ("Patient(wiat=3)", "Did you mean 'wait'"),
        ("Patient(wait=soon)", "wait"),
        ("Flag(hold=perhaps)", "hold"),
        ("Flag(turns=[open('x', 'w')])", "Write it as in Python"),
        ("Flag(turns=1/2)", "no sums"),
        ("Flag(turns=Flase)", "Write it as in Python"),
        ("Flag(other=1)", "Give its arguments"),
    ],
)
def test_a_bot_that_cannot_be_made_says_why(own, cli, call, reason):
    code, _, err = cli("simulate", "hula", "--bot", own(call), "--games", 1)
    assert code == 2 and reason in err and "Traceback" not in err


def test_a_helper_may_be_named_like_a_decision():
    class Counting(rummy.hula.Steady):
        def discards_seen(self, view):
            return view.turn

        def discard(self, view):
            return super().discard(view) if self.discards_seen(view) else None

    assert rummy.compare("hula", Counting, "steady", games=8).difference == 0


def test_each_game_finds_a_table_as_it_was_made_however_it_is_changed():
    class Appending(rummy.hula.Steady):
        def __init__(self):
            self.table = list(range(1000))

        def discard(self, view):
            list.append(self.table, view.turn)
            assert self.table[1000:] == list(range(1, view.turn + 1))
            return super().discard(view)

    assert rummy.compare("hula", Appending, "steady", games=8).difference == 0


def test_annotations_do_not_change_a_fingerprint():
    class Annotated(rummy.hula.Steady):
        wait: int = 1

    before = Player(Annotated()).identity
    assert Annotated.__annotations__ == {"wait": int}  # newer Pythons work this out now, and keep it on the class
    assert Player(Annotated()).identity == before


def test_a_run_takes_a_fingerprint_before_its_games_and_one_after(monkeypatch, tmp_path):
    taken, take = [], Player.take_fingerprint
    monkeypatch.setattr(Player, "take_fingerprint", lambda self: taken.append(self.label) or take(self))
    rummy.simulate("hula", Waits([1]), 200, out=tmp_path / "run.parquet")
    assert taken == ["Waits"] * 2


@pytest.mark.parametrize("kind", ["set", "factory"])
def test_a_large_table_carries_nothing_from_game_to_game(kind):
    class Drawing(rummy.hula.Steady):
        def __init__(self):
            self.made = 0
            self.table = set(range(300)) if kind == "set" else defaultdict(self.new, dict.fromkeys(range(1, 300), 0))

        def new(self):
            self.made += 1
            return self.made - 1

        def should_register(self, view):
            assert (self.table.pop() if kind == "set" else self.table[0]) <= view.turn
            return kind == "factory" or pickle.loads(pickle.dumps(self.table)) == self.table

    assert rummy.compare("hula", Drawing, "steady", games=8).difference == 0


def test_a_label_or_a_swept_value_does_not_cut_a_bot_off_from_its_own_methods():
    class Bound(rummy.hula.Steady):
        def __init__(self, wait):
            self.wait, self.seen, self.tick = wait, 0, self._label

        def _label(self):
            self.seen += 1
            return self.wait

        _neighbours = _account = _shown = _given = _named = _attributes = _label  # any private name is the user's

        def should_register(self, view):
            return self.tick() < self.seen

    other = type("Other", (Bound,), {})
    expected = rummy.compare("hula", Bound(1), other(2), games=40)
    assert rummy.compare("hula", Bound(1), Bound(2), games=40).gain == expected.gain != 0
    swept = rummy.sweep("hula", {"wait": [1]}, Bound(2), baseline=other(2), field="steady", games=40)
    assert rummy.Estimate.at(swept, measure="payoff").value == pytest.approx(expected.gain)


def test_reading_the_view_is_no_call_of_a_misspelt_decision():
    methods = {"discards": lambda self, view: view.hand[0], "should_stop": lambda self, seen: not seen.discards}
    with pytest.raises(rummy.RummyError, match="Did you mean 'discard'"):
        rummy.simulate("hula", type("Typo", (rummy.hula.Steady,), methods), 1)


def test_chance_in_init_is_noticed():
    with pytest.warns(UnrepeatableWarning, match="as it was made"):
        rummy.simulate(
            "hula", type("Loose", (Waits,), {"__init__": lambda self: Waits.__init__(self, [random.random()])}), 1
        )


class Shared(rummy.hula.Steady):
    calls = 0

    def should_register(self, view):
        Shared.calls += 1
        return Shared.calls % 2


@pytest.mark.parametrize(
    ("method", "complaint"),
    [
        (lambda self, view: random.random() < 0.5, "Use view.random"),
        (lambda self, view: np.random.random() < 0.5, "Use view.random"),
        (Shared.should_register, "changed a value on its class"),
        (lambda self, view: view.random.random() < 0.5, None),
    ],
)
def test_a_run_that_cannot_be_repeated_says_so(method, complaint):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rummy.simulate("hula", type("Loose", (rummy.hula.Steady,), {"should_register": method}), 20)
    said = [str(each.message) for each in caught if each.category is UnrepeatableWarning]
    assert [complaint in each for each in said] == [True] * bool(complaint)


def test_a_changed_bot_does_not_pass_for_the_one_in_a_saved_run(tmp_path, cli):
    bot, path = strategy_folder(tmp_path, 0), tmp_path / "run.parquet"
    assert cli("simulate", "hula", "--bot", bot, "--games", 5, "--out", path)[0] == 0
    assert cli("replay", path, "--game", 3, "--bot", bot)[0] == 0
    strategy_folder(tmp_path, 4)
    assert "scores otherwise" in cli("replay", path, "--game", 3, "--bot", bot)[2]
    with pytest.raises(rummy.RummyError, match="scores otherwise"):
        rummy.replay(rummy.load_run(path), 3, bots=from_command_line(bot))
