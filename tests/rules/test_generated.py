"""The files that are generated from the definitions of the rules."""

import pytest

from rummy import load_rules
from rummy.core.settings import written
from scripts.generate import generated_files
from tests.helpers import ROOT


def test_the_generated_files_are_current():
    stale = [path.name for path, text in generated_files() if path.read_text(encoding="utf-8") != text]
    assert not stale, f"Out of date: {', '.join(stale)}. Run: python run.py generate"


@pytest.mark.parametrize("game", ["hula", "rummikub"])
def test_every_rule_is_in_the_manual_and_its_preset(game):
    manual, preset = ((ROOT / name).read_text(encoding="utf-8") for name in ("docs/rules.md", f"data/rules/{game}.yml"))
    for key, rule in load_rules(game).settings().items():
        assert f"| `{key}` | {written(rule.default)} | {rule.kind} | {rule.meaning} | {rule.korean} |" in manual
        assert f"# {rule.meaning} ({rule.kind})\n{key}: " in preset
