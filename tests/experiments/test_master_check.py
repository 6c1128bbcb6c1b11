import json
import re

import pytest

import rummy
from rummy.coach.practice_session import PracticeSession
from rummy.experiments import master_check, trials
from rummy.experiments.master_check import coaching_note, master_warning
from rummy.game import networks
from rummy.hula.master.training.fitting import Fit
from rummy.reports.page import prose
from rummy.rules.loading import parse_overrides

RULES = rummy.load_rules("hoola", players=3, lone_seven=False)
HAND = "AS 2C 5S 6S 7H 10D KC"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("RUMMY_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("RUMMY_RESULTS_DIR", str(tmp_path / "results"))


def spoil(rules):
    """Give the user a network for these rules that was never trained, and return its bot."""
    network = Fit("table", None, 1e-3, 1).network
    network.save(networks.own_folder())
    networks.pointer(rules).write_text(network.name)
    return f"master(weights={network.name})"


def test_the_check_is_played_once_for_each_network_and_never_for_a_preset(monkeypatch):
    played, batches = [], trials.in_batches
    monkeypatch.setattr(trials, "in_batches", lambda *given: played.append(1) or batches(*given))
    assert master_warning(rummy.load_rules("hoola")) == "" and not played
    assert master_warning(RULES) == coaching_note(RULES) == "" and len(played) == 1
    spoil(RULES)
    assert coaching_note(RULES) == coaching_note(RULES) != master_warning(RULES) == "" and len(played) == 2


def test_the_command_trains_exactly_these_rules():
    spoil(RULES)
    preset, changes = re.search(r"`rummy train (\w+) --set (.*)`", coaching_note(RULES)).groups()
    named = rummy.load_rules(preset, **parse_overrides(changes.split(" --set ")))
    assert networks.pointer(named) == networks.pointer(RULES)


def test_advice_reviews_and_hints_name_the_trained_network_and_carry_the_warning(cli):
    bot, warning = spoil(RULES), coaching_note(RULES)
    advice = rummy.advise(RULES, hand=HAND, samples=20)
    assert bot == f"master(weights={advice.weights})" and bot in advice.warning
    assert "beats it by" in advice.warning and advice.warning in repr(advice)
    assert eval(re.search(r"`rummy.train\((.*)\)`", advice.warning)[1]) == RULES
    flags = ["hoola", "--set", "players=3", "--set", "lone_seven=false"]
    assert json.loads(cli("advise", *flags, "--hand", HAND, "--samples", 20, "--json")[1])["warning"] == warning

    found = rummy.review(rummy.replay(RULES, 0), samples=4)
    assert warning in repr(found) and warning in found._repr_html_()
    assert "믿지 마세요" in repr(rummy.review(rummy.replay(RULES, 0), samples=4, lang="ko"))
    assert warning in PracticeSession(RULES, "steady", 1).hint_text("draw")


def test_a_report_warns_of_the_shipped_master(monkeypatch):
    shown = []
    monkeypatch.setattr(master_check, "_gains_over_master", lambda *_: {"steady": rummy.Estimate(5, 4, 6, 100)})
    monkeypatch.setattr(prose, "display", lambda data, metadata, **_: shown.append(metadata["rummy"]))
    monkeypatch.setattr("rummy.reports.page.start.remember", lambda: None)
    rummy.reports.start({"rules": RULES}, "hula")
    assert shown[-1]["warning"] == master_warning(RULES) != ""


def test_a_network_trained_for_hula_is_not_rummikubs():
    spoil(rummy.load_rules("hula"))
    assert coaching_note(rummy.load_rules("rummikub")) == ""


def test_a_rummikub_master_that_loses_is_told_no_command(monkeypatch):
    rules = rummy.load_rules("rummikub", players=2, jokers=1)
    assert master_warning(rules) == ""
    monkeypatch.setattr(master_check, "_gains_over_master", lambda *_: {"steady": rummy.Estimate(5, 4, 6, 100)})
    assert "`steady` beats it" in master_warning(rules) and "train" not in master_warning(rules)
