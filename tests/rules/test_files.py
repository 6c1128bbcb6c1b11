import json
from contextlib import suppress

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rummy import RummyError, load_rules
from rummy.rules.glossary import GROUPS
from rummy.rules.loading import differences, presets
from rummy.rules.writing import as_yaml, schema
from tests.helpers import ROOT, random_rules

CLEAN = "extends: hula\n# 우리 집 규칙\nhand_size: 10\nlone_seven: false\nace: high_or_low\n"
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "notepad": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "cp949": CLEAN.encode("cp949"),
    "json": json.dumps(yaml.safe_load(CLEAN), indent="\t").encode(),
    "json with a comment": f"// ours\n{json.dumps(yaml.safe_load(CLEAN))}".encode(),
    "capitals": CLEAN.upper().encode(),
    "hyphens": CLEAN.replace("_", "-").encode(),
    "spaces": CLEAN.replace("_", " ").encode(),
    "quoted": CLEAN.replace("10", '"10"').encode(),
    "no": CLEAN.replace("false", "no").encode(),
    "not octal": CLEAN.replace("10", "010").encode(),
    "tabs": CLEAN.replace(": ", ":\t").encode(),
    "no space": CLEAN.replace(": ", ":").encode(),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("rules") / "mine.yml"


@pytest.fixture(scope="module")
def validator():
    return jsonschema.Draft7Validator(schema())


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it(file, form):
    file.write_bytes(SAVED[form])
    assert load_rules(file) == load_rules("hula", hand_size=10, lone_seven=False, ace="high_or_low")


@pytest.mark.parametrize("length", ["short", "long"])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Anna’s table", "cp1252"),
        ("Crème brûlée", "cp1252"),
        ("Größe", "cp1252"),
        ("Conceição", "cp1252"),
        ("우리 집", "cp949"),
        ("준", "cp949"),
        ("금요일 밤 7♠", "cp949"),
        ("우리 집 7♠", "utf-16"),
        ("우리 집 7♠", "utf-16-le"),
        ("우리 집 7♠", "utf-16-be"),
        ("Anna", "utf-16-le"),
        ("7♠", "utf-8"),
        ("−5", "utf-8"),
        ("Größe", "utf-8"),
        ("Q♣K♠", "utf-8"),
        ("Mina✨", "utf-8"),
        ("Club🎉🎉", "utf-8"),
        ("Anna’s table", "utf-8-sig"),
    ],
)
def test_a_name_is_read_right_in_each_encoding(file, name, encoding, length):
    rules = load_rules({"extends": "hula", "name": name, "jokers": 2})
    text = as_yaml(rules) if length == "long" else f"extends: hula\nname: {name}\njokers: 2\n"
    file.write_bytes(text.encode(encoding))
    assert (load_rules(file).name, load_rules(file)) == (name, rules)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("👩\u200d🎨 Club", "👩\u200d🎨 Club"),
        (json.dumps("👩\u200d🎨 Club"), "👩\u200d🎨 Club"),
        ("Club\u200d\u200b", "Club"),
        ("null", "mine"),
        ('""', "mine"),
        ('"null"', "null"),
    ],
)
def test_a_name_keeps_its_emoji_and_an_empty_one_is_the_files(file, typed, name):
    file.write_text(f"extends: hula\nname: {typed}\n", encoding="utf-8")
    assert load_rules(file).name == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: hula\njokers: 1\nJokers: 2", "line 3: jokers is already set on line 2"),
        ("extends: hula\njokres: 1", "line 2: .*jokres.*Did you mean 'jokers'"),
        ("extends: mine.yml", "line 1: the file starts from itself"),
        ("extends: hula\nplayers: 3.5", "line 2: .*whole number.*3 or 4"),
        ("extends: hula\nace: hihg_or_low", "line 2: .*Did you mean 'high_or_low'"),
        ("extends: hula\nplayers: 6\nhand_size: 10", "line 3: .*no stock.*players=5"),
        ("extends: rummikub\ncopies: 1\njokers: 0", "line 2: .*no pool"),
        ("extends: hula\nthrower_pays: true\nplayers: 3", "line 2: thrower_pays needs"),
        ("extends: hula-places\nstakes: win", "line 2: thrower_pays needs"),
        ("players: 3", "Add 'extends: hula' or 'extends: rummikub'"),
        ("extends: hula\njokers: null", "line 2: jokers must be a number"),
        ("extends: hula\njokers:\nplayers: 3", "line 2"),
        ("format: 2\nextends: hula", "Upgrade"),
        ("", "no complete rules"),
        ("#" * 100_001, "over the limit"),
        ("a: " + "[" * 5000, "no lists"),
        ("a: &a 1\n" + "b: *a\n" * 200, "over 100"),
        ("extends: !!python/object/apply:os.getcwd []", "no lists"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_file_is_refused_with_its_line_and_the_fix(file, text, message):
    file.write_text(text, encoding="utf-8")
    with pytest.raises(RummyError, match=message):
        load_rules(file)


@given(
    st.sampled_from(["hula", "rummikub"]),
    st.integers(0, 10**6),
    st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=40),
)
def test_rules_read_back_and_fit_the_schema(file, validator, game, seed, name):
    rules = load_rules({**random_rules(game, seed).to_dict(), "name": name})
    file.write_text(as_yaml(rules), encoding="utf-8-sig")  # without a mark, noise like "A¡" may pass for CP949
    assert load_rules(file) == rules and load_rules(file).name == (name if name not in presets() else "mine")
    validator.validate(yaml.safe_load(as_yaml(rules)))


@given(
    st.binary()
    | st.text().map(str.encode)
    | st.text("extnds: hula\n[]{}&*!|>'\"#-=?").map(lambda text: f"game: hula\n{text}".encode())
)
def test_any_file_gives_rules_or_our_own_error(file, data):
    file.write_bytes(data)
    with suppress(RummyError):
        assert load_rules(file).players


def test_the_presets():
    changes = {
        name: {key: new for key, (_, new) in differences(type(load_rules(name))(), load_rules(name)).items()}
        for name in presets()
    }
    hoola = {
        "seven_points": 14,
        "seven_multiplier": 1,
        "stop_below": 11,
        "special_turn": "any",
        "thank_you": "anyone",
        "thank_you_layoff": False,
        "thank_you_lone_seven": False,
        "lone_seven_grows": "run_or_set",
    }
    casual = {"stakes": "win", "ace": "high_or_low", "stop_below": 11, "four_sevens": False, "special_turn": "never"}
    casual |= {"reshuffles": 5, "lone_seven_grows": "run_or_set"}
    casual |= dict.fromkeys(["thank_you_layoff", "thank_you_lone_seven", "thank_you_upcard"], False)
    assert all("source" in path.read_text(encoding="utf-8").lower() for path in presets().values())
    assert changes == {
        "hula": {},
        "hula-jokers": {"jokers": 2},
        "hoola": hoola,
        "hula-casual": casual,
        "hula-places": {"stakes": "places", "thrower_pays": True, "special_multiplier": 4},
        "rummikub": {},
        "rummikub-worlds": {"joker_penalty": 100, "turn_seconds": 40},
        "rummikub-international": {"joker_penalty": 30, "blocked_scoring": "difference"},
        "rummikub-six": {"players": 6, "copies": 3, "jokers": 4},
        "rummikub-retail": {
            "joker_penalty": 30,
            "blocked_scoring": "difference",
            "stakes": "win",
            "match_tie": "points",
        },
        "rummikub-tournament": {
            "joker_penalty": 100,
            "turn_seconds": 40,
            "unopened_penalty": 100,
            "empty_pool": "last_turn",
        },
    }


def test_the_schema_accepts_the_presets_and_can_refuse(validator):
    assert all(validator.is_valid(yaml.safe_load(path.read_text(encoding="utf-8"))) for path in presets().values())
    assert not any(
        map(validator.is_valid, [{"extends": "hula", "jokers": 3}, {"jokres": 1}, {"game": "hula", "copies": 2}])
    )
    assert not validator.is_valid({"game": "rummikub", "extends": "hoola"})


@pytest.mark.parametrize("game", GROUPS)
def test_every_key_is_in_one_group(game):
    assert sorted(key for group in GROUPS[game].values() for key in group) == sorted(load_rules(game).settings())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("payout", "stakes"),
        ("땡큐박", "thrower_pays"),
        ("독박", "thrower_pays"),
        ("스톱박", "failed_stop_multiplier"),
        ("jokres", "jokers"),
    ],
)
def test_a_wrong_key_is_matched_against_a_players_words(typed, meant):
    with pytest.raises(RummyError, match=f"Did you mean '{meant}'"):
        load_rules("hula", **{typed: 1})


@pytest.mark.parametrize("key", ["pure_hula_multiplier", "decks"])
def test_a_rule_that_no_key_covers_points_to_the_manual(key):
    with pytest.raises(RummyError, match="Your own scoring") as refusal:
        load_rules("hula", **{key: 2})
    manual = (ROOT / "docs" / "house-rules.md").read_text(encoding="utf-8")
    assert "Did you mean" not in str(refusal.value)
    assert "## Your own scoring" in manual and "## What cannot be modelled" in manual
