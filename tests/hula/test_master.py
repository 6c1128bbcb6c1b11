"""The learned player: its play, its search, its weights and its training."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest

import rummy
from benchmarks import master as benchmark
from benchmarks import master_weakness
from benchmarks.rule_space import SPACE
from rummy.game.networks import own_folder as data_folder
from rummy.game.networks import pointer, read
from rummy.game.player import Player
from rummy.hula import Master
from rummy.hula.engine.state import FAILED_STOP, STATE
from rummy.hula.master import beliefs, inputs, networks
from rummy.hula.master.candidates import options_of
from rummy.hula.master.search import Sampler
from rummy.hula.master.training.batches import play_batch
from rummy.hula.master.training.fitting import Fit
from rummy.hula.master.training.loop import Schedule, follow
from rummy.hula.text.position_parser import read_position
from rummy.simulation.lineup import Lineup
from rummy.storage.transcripts import read_transcripts, record_games
from tests.helpers import FIXTURES, ROOT, other_values, random_rules, round_keys, transcripts
from tests.naive.hula import Referee, every_laydown, most_playable, physical

HULA = rummy.load_rules("hula")


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RUMMY_DATA_DIR", str(tmp_path / "data"))
    return data_folder()


@pytest.fixture
def other_weights(own_folder):
    """A poor network, as if it had been trained for the default rules."""
    network = Fit("table", None, 1e-3, 1).network
    network.save(own_folder)
    return network


@pytest.mark.parametrize(("rules", "deals"), [("hula", 25_000), ("hula-casual", 10_000), ("hula-places", 15_000)])
def test_a_master_beats_a_counter(rules, deals):
    assert rummy.compare(rules, "master", "counter", games=deals, seed=5).gain_low > 0


@pytest.mark.parametrize("seed", range(12))
def test_every_way_to_lay_down_is_offered_and_no_other(seed):
    rules = rummy.load_rules(
        random_rules("hula", seed), hand_size=6, jokers=seed % 3, stakes="table", thrower_pays=False
    )
    search, checked = Sampler(rules, networks.shipped(rules)), []

    def check(at):
        hand, registered = at.hands[at.actor], bool(at.opened[at.actor])
        if not at.taken:
            table, sizes = [list(meld) for meld in at.table], [1] * (rules.players - 1)
            position = read_position(rules, hand, table, None, sizes, 3, 0, True)
            offered = {tuple(sorted(each.laid)) for each in options_of(position, search, False)}
            possible = every_laydown(at.rules, hand, at.table, registered)
            ways_out = {cards for cards in possible if cards and len(cards) >= len(hand) - 1}
            assert offered - ways_out == possible - ways_out and bool(offered & ways_out) == bool(ways_out)
            checked.append(len(possible))

    for transcript in transcripts(rules, "random", 3, seed):
        Referee(transcript, check)
    assert max(checked) > 1


@pytest.mark.parametrize("bot", ["master", "master(hold=never)"])
def test_the_held_columns_say_what_the_referee_sees(bot):
    rules, kept = rummy.load_rules("hula", jokers=1), np.zeros((60, 4), bool)

    class Watching(Referee):
        def discard(self, event):
            hand = list((Counter(self.hands[self.actor]) - Counter([event["card"]])).elements())
            kept[game, self.actor] |= most_playable(self.rules, hand, self.table, self.opened[self.actor]) > 0
            super().discard(event)

    for game, transcript in enumerate(transcripts(rules, bot, 60)):  # noqa: B007
        Watching(transcript)
    said = rummy.simulate(rules, bot, 60).held_back.to_numpy().reshape(60, 4)
    assert (said >= kept).all() and (said == kept).mean() > 0.97  # the card thrown may have been part of a meld
    assert said.any() == (bot == "master")


def test_a_master_made_to_hoard_keeps_its_sevens():
    for game in transcripts(HULA, "master(hold=sevens, give_up=99)", 100):
        last_draw = max(place for place, event in enumerate(game["events"]) if event["do"] in ("draw", "take"))
        played = [card for event in game["events"][:last_draw] for card in event.get("cards", [])]
        assert not any(physical(card).startswith("7") for card in played)


def test_a_master_waits_for_a_high_hand():
    rules = rummy.load_rules("hula")
    position = read_position(rules, "KS KH QD QC JS JH KD 2C", None, None, None, 1, None, True)
    assert options_of(position, Sampler(rules, networks.shipped(rules)), False)[0].candidate.move == "hold, discard 2C"


def test_a_subclass_that_only_echoes_plays_as_a_master_and_one_that_overrules_is_obeyed():
    class Echo(Master):
        def should_register(self, view):
            return super().should_register(view)

        def hold_back(self, view):
            return super().hold_back(view)

    class Eager(Master):
        def should_register(self, view):
            return True

    plain, echo, eager, steady = (rummy.simulate(HULA, bot, 200) for bot in ("master", Echo, Eager, "steady"))
    assert plain.score.equals(echo.score)
    first = [games.query("seat == 0").opened_turn.eq(1).fillna(False).sum() for games in (plain, eager, steady)]
    assert first[0] < first[1] == pytest.approx(first[2], abs=3)


def test_a_search_changes_some_moves_the_same_way_on_any_number_of_threads():
    bots = ["master(search=200)", *["steady"] * 3]
    one, two = (rummy.simulate(HULA, bots, 40, workers=n).score for n in (1, 2))
    assert one.equals(two) and not one.equals(rummy.simulate(HULA, ["master", *bots[1:]], 40).score)


@pytest.mark.slow
def test_the_benchmark_runs_and_seeing_every_hand_gains():
    assert benchmark.search_gain("hula", "steady", 32, 200, peeks=True).low > 0
    assert "hula-places" in benchmark.grid(6) and "| counter |" in master_weakness.random_rules(2, 60)
    assert master_weakness.trained_challenger(HULA, 1).network != networks.shipped(HULA)


@pytest.mark.filterwarnings("ignore:overflow encountered")
@pytest.mark.parametrize("discards", ["", "KD 8S"])
def test_imagined_cards_agree_with_what_is_seen(discards):
    rules = rummy.load_rules("hula-jokers")
    position = read_position(rules, "AS 3H 9D", "7H | 2C JK 4C", discards, "7 5 2", 4, 9, None)
    search, world, sums = Sampler(rules, networks.shipped(rules)), np.zeros(1, STATE)[0], []
    options_of(position, search, False)
    for key in range(20):
        world["chance"]["key"] = key
        beliefs.sample_world(world, search.known, search.factors)
        hands, view = world["hands"][:4].tolist(), world["public"]
        cards = np.r_[world["deck"][:9], view["pile"][: view["pile_size"]]].tolist()
        places = [*hands, int(view["laid"]), *(1 << card for card in cards)]
        assert [hand.bit_count() for hand in hands] == [3, 7, 5, 2] and hands[0] == position.hand
        assert sum(place.bit_count() for place in places) == sum(places).bit_count() == 54
        sums.append(sum(card % 16 + 1 for card in range(61) if hands[3] >> card & 1))
    assert np.mean(sums) < 11  # two cards at random would make 14; a player who has had three turns keeps low ones


@pytest.mark.filterwarnings("ignore:Rash changed a value")  # it collects positions
def test_a_stop_fails_as_often_in_advice_as_at_a_table_of_masters():
    """The search is told only what a person would type, and the games know the real hands."""
    asked, rules = [], rummy.load_rules("hula")

    class Rash(Master):
        def should_stop(self, view):
            asked.append(view)
            return True

    games = rummy.simulate(rules, [Rash, *["master"] * 3], 4000).query("seat == 0")
    failed = games.ending[(games.turns % 4 == 1) & games.ending.isin(["stop", "failed_stop"])] == "failed_stop"
    search, chances = Sampler(rules, networks.shipped(rules)), []
    for number, view in enumerate(asked):
        typed = view.hand, view.table, view.discards[-1:], view.hand_sizes[1:], view.turn, view.stock_size, False
        (stop,) = (
            each.trial for each in options_of(read_position(rules, *typed), search, False) if each.action == "stop"
        )
        chances.append((search.outcomes(np.array([stop]), range(8), number)["ending"] == FAILED_STOP).mean())
    gap = rummy.Estimate.of(np.array(chances) - failed.to_numpy(), range(len(chances)))
    assert failed.mean() > 0.3 and -0.06 < gap.low < gap.high < 0.06


def test_the_fullest_lay_down_is_offered_however_many_there_are():
    position = {"hand": "JK JK 7H 8H 9H 6S 7S KD", "table": "2C 3C 4C | 9D 10D JD | QS KS AS"}
    advice = rummy.advise("hula-jokers", **position, samples=2)
    assert len(advice.moves.laid[0]) == 8 and "too many ways" in str(advice)


def test_a_view_knows_when_taking_goes_out():
    seen = []

    class Noting(rummy.hula.Beginner):
        def should_take(self, view):
            seen.append(view.out_by_taking)
            return True

    for game in range(25):
        seen.clear()
        events = rummy.replay("hula-jokers", game, bots=Noting).transcript
        by_taking = [each["do"] for each in events["events"] if each["do"] in ("draw", "take")][-1] == "take"
        assert sum(seen) == (by_taking and events["ending"] in ("out", "hula"))


def test_a_seed_gives_the_masters_games_that_it_gave():
    for game in read_transcripts(FIXTURES / "master.jsonl"):
        lineup = Lineup.of(game["rules"], game["bots"], game["seed"], game["weights"])
        assert record_games(lineup, range(game["game"], game["game"] + 1))[0][0]["events"] == game["events"]


def test_shipped_weights_are_small_and_named_for_their_numbers():
    files = list((ROOT / "data" / "master").glob("*.npz"))
    assert all(file.stat().st_size < 300_000 and read(file).name == file.stem for file in files)
    for stakes, family in networks.FAMILIES.items():
        assert networks.shipped(rummy.load_rules("hoola", stakes=stakes)).family == family
    assert networks.shipped(HULA) == networks.shipped(rummy.load_rules("hoola"))


def test_trained_weights_play_only_where_they_are_named(tmp_path, other_weights):
    file, lines = tmp_path / "run.parquet", tmp_path / "run.jsonl"
    rummy.simulate(HULA, ["steady", "master"] * 2, 20, out=file, transcripts=lines)
    run, shipped = rummy.load_run(file), networks.shipped(HULA).name
    stored = [json.loads(line) for line in lines.read_text().splitlines()]
    assert run.attrs["weights"] == stored[0]["weights"] == [None, shipped] * 2
    trained = f"master(weights={other_weights.name})"
    rummy.remember()
    try:
        before = rummy.compare(HULA, "master", "steady", games=50, rows=True).rows
        remembered = rummy.compare(HULA, "master", "steady", games=50)
        pointer(HULA).write_text(other_weights.name)
        assert rummy.compare(HULA, trained, "steady", games=50).gain != remembered.gain
    finally:
        rummy.remember(False)
    assert rummy.simulate(HULA, "master", 1).attrs["weights"] == [shipped] * 4
    assert [rummy.replay(file, game).transcript for game in range(20)] == stored
    named = rummy.replay(file, bots=trained).transcript
    assert named["weights"] == [other_weights.name] * 4
    assert all(rummy.replay(row).transcript["scores"][row.seat] == row.score_a for _, row in before[:12].iterrows())
    with pytest.raises(rummy.RummyError, match="weights was"):
        rummy.simulate(HULA, ["steady", trained] * 2, 20, out=file, resume=True)


def test_missing_and_damaged_weights_are_named(tmp_path, own_folder, other_weights):
    rummy.simulate(HULA, f"master(weights={other_weights.name})", 2, out=tmp_path / "run.parquet")
    file = own_folder / f"{other_weights.name}.npz"
    shutil.move(file, own_folder / "table-00000000.npz")
    with pytest.raises(rummy.RummyError, match=f"Copy {file.name} to"):
        rummy.replay(tmp_path / "run.parquet")
    with pytest.raises(rummy.RummyError, match="damaged"):
        rummy.simulate(HULA, "master(weights=table-00000000)", 1)
    with pytest.raises(rummy.RummyError, match="letters, digits and dashes"):
        rummy.simulate(HULA, "master(weights=../x)", 1)


def test_the_whole_number_network_chooses_as_the_fitted_one_does():
    network = networks.shipped(HULA)
    lesson = play_batch(rummy.load_rules("hoola", jokers=1), network, [Player(Master(), network)] * 3, 1, 2000, 1)
    values, starts = (
        Fit("table", network, 1e-3, 1)._model.predict(lesson.inputs),
        np.cumsum(lesson.sizes) - lesson.sizes,
    )
    assert (np.maximum.reduceat(values, starts) - values[starts]).max() < 0.01  # the move that was made comes first


@pytest.mark.slow
def test_training_depends_on_its_seed_and_not_on_the_workers():
    def trained(seed, workers):
        return list(follow(Schedule(1, masters=0, samples=(1, 1)), "table", None, lambda _: HULA, seed, workers))

    assert trained(1, 1) == trained(1, 2) != trained(2, 2)


@pytest.mark.slow
def test_train_keeps_only_what_is_clearly_better(cli, other_weights):
    code, out, _ = cli("train", "hula", "--set", "jokers=1", "--rounds", 1, "--json")
    assert code == 0 and not json.loads(out)["kept"]
    assert not pointer(rummy.load_rules("hula", jokers=1)).exists()
    pointer(HULA).write_text(other_weights.name)
    found = rummy.train(HULA, rounds=4)
    assert found.kept and found.earlier == other_weights.name and found.gain.low > 0
    assert f"master(weights={found.weights})" == found.bot and found.bot in repr(found)
    assert rummy.simulate(HULA, "master", 1).attrs["weights"][0] == networks.shipped(HULA).name
    assert cli("train", "rummikub")[0] == 2


def test_a_masters_choices_are_the_moves_of_its_games():
    choices = rummy.master_choices(HULA, 30, seed=4)
    stops = choices.query("question == 'stop' and yes and loss == 0").game.tolist()
    games = rummy.simulate(HULA, "master", 30, seed=4).query("seat == 0")
    assert stops == games.game[games.ending.isin(["stop", "failed_stop"])].tolist() != []
    assert (choices.loss >= 0).all() and set(choices.question) == {"stop", "take", "lay down", "discard"}


@pytest.mark.parametrize("key", round_keys("hula"))
def test_the_shipped_networks_read_every_rule(key):
    """A new rule fails here until it has inputs, and the networks have been trained on them."""
    rules = rummy.load_rules("hula", stakes="places") if key == "thrower_pays" else HULA
    values = [value for value in [*SPACE[key], *other_values(rules, key)] if rules.allows(**{key: value})]
    far = max(values, key=lambda value: value != getattr(rules, key))
    picks = set(inputs.of_rules(rummy.load_rules(rules, **{key: far}))) - set(inputs.of_rules(rules))
    rows = networks.shipped(rummy.load_rules(rules, **{key: far})).layers["rows"]
    assert len(rows) == len(inputs.UNITS) and any(rows[number].any() for number, _ in picks)


@pytest.mark.parametrize(
    "changes",
    [
        {"players": 6, "hand_size": 8, "stakes": "places"},
        {"players": 5, "hand_size": 10, "stakes": "scores"},
        {"low_hand": 50},
        {"score_cap": 20},
    ],
)
def test_a_master_is_not_behind_a_beginner_under_odd_rules(changes):
    rules = rummy.load_rules("hula", **changes)
    assert rummy.compare(rules, "master", "beginner", "beginner", games=1500, seed=5).gain_high > 0


@pytest.mark.slow
def test_train_refuses_rules_that_leave_no_choice(cli, own_folder):
    code, _, err = cli("train", "hula", "--set", "special_turn=any", "--set", "high_hand=0", "--set", "thank_you=never")
    assert code == 2 and "nothing to train" in err


@pytest.mark.slow
def test_an_interrupted_training_goes_on_from_its_last_round(cli, own_folder, monkeypatch):
    starts = []

    def interrupted(schedule, family, start, *others):
        starts.append((schedule.rounds, start.name))
        yield Fit(family, None, 1e-3, len(starts)).network
        if len(starts) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr("rummy.hula.master.training.loop.follow", interrupted)
    code, _, err = cli("train", "hula", "--rounds", 2)
    assert code == 130 and "same command" in err and "--resume" not in err
    code, _, err = cli("train", "hula", "--rounds", 2)
    assert code == 0 and "from round 1" in err and not list(own_folder.rglob("*.npz"))
    assert starts == [(2, networks.shipped(HULA).name), (1, Fit("table", None, 1e-3, 1).network.name)]
