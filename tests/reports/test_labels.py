"""A result labels its own plots, tables and sentences."""

import io
import json

import pandas as pd
import pytest
from matplotlib import pyplot

import rummy
from rummy import Estimate, plots
from rummy.plots.labels import label
from rummy.reports import figure, table, text
from rummy.reports.page import exhibits, prose
from rummy.reports.page.explanations import explain_figure, explain_table


@pytest.fixture
def shown(monkeypatch):
    """Collect the outputs that a notebook would hold."""
    outputs = {}

    def display(data, display_id=None, **_):
        outputs[display_id or len(outputs)] = data

    monkeypatch.setattr(prose, "display", display)
    monkeypatch.setattr(exhibits, "display", display)
    monkeypatch.setattr(exhibits, "update_display", display)
    yield outputs.values()
    pyplot.close("all")


def hoarding(rules="hula", waits=(1, 3), **options):
    return rummy.sweep(rules, {"give_up": waits}, "hoarder(hold=sevens)", baseline="steady", games=200, **options)


def test_a_figure_takes_its_labels_and_its_numbers_from_the_result(shown):
    costs = hoarding(rummy.load_rules("hula", stakes="places"), measures=["payoff"])
    ax = plots.lines(costs, x="give_up")
    figure(ax, "by-turns")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("turns held", "gain a round, in stakes")
    _, note = shown
    assert note["text/markdown"] == "*From 200 deals.*"
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(note["text/csv"])), costs, check_dtype=False)


def test_shares_are_percentages_unless_the_caller_says_otherwise(shown):
    ends = rummy.sweep("hula", {"bot": ["beginner"]}, measures=["exhausted"], games=200)
    ax = plots.bars(ends, y="bot")
    assert (ax.get_xlabel(), ax.get_yticklabels()[0].get_text()) == ("rounds that run out", "beginners")
    assert ax.texts[0].get_text() == f"{Estimate.at(ends):about%}"
    written = plots.bars(ends, y="bot", percent=False).texts[0].get_text()
    assert float(written) == pytest.approx(ends.value.item(), abs=0.01)
    assert "%" not in plots.bars(ends.assign(value=100 * ends.value), y="bot").texts[0].get_text()
    table(ends, "ends")
    assert f"| beginners | {Estimate.at(ends):%} |\n\n*From 200 rounds.*" in list(shown)[-1]["text/markdown"]


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("tactician(sets=1, tiles=12)", "players who take up to 1 set apart"),
        ("tactician(sets=2,tiles=12)", "players who take up to 2 sets apart"),
        ("tactician(sets=2, tiles=5)", "tacticians (sets=2, tiles=5)"),
        ("Mine(a=1)", "Mine(a=1)"),
    ],
)
def test_a_bot_is_named_in_a_players_words(bot, words):
    assert label(hoarding(), "bot", bot) == words


def test_only_the_bots_units_and_intervals_that_are_shown_are_explained(shown):
    costs = hoarding(rummy.load_rules("hula", stakes="places"), measures=["payoff", "won"])
    in_table = " ".join(explain_table(costs))
    assert all(words in in_table for words in ["In Hula, steady players", "A stake is", "+1%", "Brackets"])
    wins = costs.query("measure == 'won'")
    lines, bars = (" ".join(explain_figure(plot(wins, "give_up").figure)) for plot in (plots.lines, plots.bars))
    assert "band" in lines and "band" not in bars and "black line" in bars and "stake" not in lines + bars
    assert explain_table(Estimate.table({"exact": Estimate(0.5, 0.5, 0.5, 9)}, "kind")) == []


def test_a_score_that_is_no_difference_is_not_labelled_as_one(shown):
    own = rummy.sweep("hula", {}, "hoarder", field="steady", games=50)
    table(own, "own")
    assert f"| your score | {Estimate.at(own, measure='score')} |" in list(shown)[-1]["text/markdown"]
    renamed = rummy.sweep("hula", {"players": [3]}, measures={"payoff": "turns"}, games=50)
    assert plots.lines(renamed, x="players").get_ylabel() == "payoff"


@pytest.mark.parametrize(
    ("stack", "caption"), [(rummy.combine, "*turns held: 3*"), (pd.concat, "*give up: 3*")], ids=["combine", "concat"]
)
def test_a_table_states_a_key_that_has_one_value(shown, stack, caption):
    grids = [{"hold": hold, "give_up": [1, 3]} for hold in ["sevens", "melds"]]
    costs = stack([rummy.sweep("hula", grid, "hoarder", baseline="steady", games=50) for grid in grids])
    table(costs[costs.give_up == 3], "usual", columns="measure", style="+")
    first, _, header, _, row, *_ = list(shown)[-1]["text/markdown"].splitlines()
    cost = Estimate.at(costs, hold="sevens", give_up=3, measure="payoff")
    assert (first, header.count("|")) == (caption, 4)
    assert row.split(" | ")[1] == f"{cost:+}".replace("-", "−")


def test_a_table_replaces_the_numbers_that_a_figure_of_its_name_kept_unasked(shown):
    costs = hoarding()
    figure(plots.lines(costs.query("measure == 'payoff'"), x="give_up"), "costs")
    table(costs, "costs", columns="measure")
    assert [each["text/csv"].count("\n") for each in shown if "text/csv" in each] == [5]


def test_a_sentence_takes_its_facts_from_the_result():
    costs = hoarding(rummy.load_rules("hula", players=5, stakes="places"), measures=["payoff"])
    late = costs.query("give_up == 3")
    verdict = Estimate.at(late).verdict("stakes")
    assert verdict.startswith("costs")
    assert text("{players} players, {give_up} turns: {estimate:verdict}", late) == f"5 players, 3 turns: {verdict}"
    assert text("{give_up} turns, in {unit}", costs.iloc[0]) == "1 turn, in stakes"
    with pytest.raises(rummy.RummyError, match="2 values of give_up"):
        text("{give_up} turns", costs)


def test_combined_results_keep_only_what_is_true_of_them_all():
    both = rummy.combine([hoarding(), hoarding(rummy.load_rules("hula", jokers=2, stakes="places"))])
    assert len(both) == 8 and text("{players}", both) == "4"
    for field in "jokers", "unit":
        with pytest.raises(rummy.RummyError, match=f"Give its value: {field}"):
            text(f"{{{field}}}", both)
    with pytest.raises(rummy.RummyError, match="needs a unit"):
        text("{gain:verdict}", both, gain=Estimate(1, 0.5, 2, 9))
    with pytest.raises(rummy.RummyError, match="'give_up'"):
        rummy.combine([both, rummy.sweep("hula", {}, games=9)])


def test_the_record_is_small_and_survives_a_parquet_file(tmp_path):
    found = rummy.sweep("hula", {"players": [3, 4]}, measures={1: "won", 2: "turns"}, games=20)
    found.to_parquet(tmp_path / "found.parquet")
    assert pd.read_parquet(tmp_path / "found.parquet").attrs == found.attrs
    assert len(json.dumps(found.attrs)) < 2000 and "players" not in found.attrs["experiment"]["rules"]


def test_a_pivot_keeps_the_name_of_its_columns_and_a_large_number_its_digits(shown):
    rows = pd.DataFrame({"seat": 0, "players": [3, 4, 5], "sum": [1234567.0, -999999.7, 1 / 3]})
    table(rows.pivot(index="seat", columns="players", values="sum"), "one")
    table(rows.pivot(index="seat", columns="players"), "two")
    one, two = shown
    assert one["text/markdown"].startswith("| seat | players: 3 | players: 4 | players: 5 |")
    assert "| 0 | 1234567 | -1000000 | 0.333333 |" in one["text/markdown"]
    assert two["text/csv"].startswith("seat,sum players: 3,sum players: 4,")


def test_a_verdict_can_follow_an_action():
    costs = hoarding()
    verdicts = [text("Holding {gain:verdict}", costs, gain=Estimate(*ends, 9)) for ends in [(0, -1, 1), (0, 0, 0)]]
    assert verdicts == ["Holding makes no clear difference", "Holding changes nothing"]
