import numpy as np
import pytest

from rummy import load_rules
from rummy.hula.engine.scoring import hand_score
from rummy.hula.engine.state import RULES
from rummy.hula.text.notation import pick, read_places
from rummy.rules.definitions import as_numbers


@pytest.mark.parametrize(
    ("hand", "registered", "changes", "score"),
    [
        ("7S 7H KD JK", False, {}, 648),
        ("7S 7H KD JK", False, {"penalty_stacking": "largest"}, 108),
        ("7S 7H 7D", True, {}, 126),
        ("7S 7H 7D", True, {"penalty_growth": "exponential"}, 168),
        ("7S 7H", True, {"seven_multiplier": 1, "seven_points": 14}, 28),
        ("JK JK", False, {}, 0),
        ("JK JK", True, {"joker_points": 10}, 120),
    ],
)
def test_scores_worked_out_on_paper(hand, registered, changes, score):
    rules = np.array([as_numbers(load_rules("hula-jokers", **changes))], RULES)[0]
    assert hand_score(rules, pick(read_places(hand), -1, ""), registered) == score
