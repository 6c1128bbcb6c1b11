from itertools import combinations

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import rummy
from rummy import plots

TABLE = rummy.Estimate.table(
    {
        (bot, n): rummy.Estimate(n * size, n * size - 1, n * size + 2, 9)
        for bot, size in [("a", 1), ("b", -3)]
        for n in (3, 1)
    },
    "bot",
    "turns",
)


def test_plots_draw_the_numbers_on_the_axes_that_they_are_given():
    left, middle, right = Figure().subplots(1, 3)
    assert plots.lines(TABLE, x="turns", ax=left) is left
    assert [line.get_xydata().tolist() for line in left.lines[:2]] == [[[1, 1], [3, 3]], [[1, -3], [3, -9]]]
    assert plots.bars(TABLE, y="turns", ax=middle) is middle
    assert [bar.get_width() for bar in middle.patches] == [3, 1, -9, -3]
    assert middle.collections[0].get_segments()[0][:, 0].tolist() == [2, 5]
    assert plots.heatmap(TABLE, "bot", "turns", ax=right) is right
    assert [text.get_text() for text in right.texts] == ["+3", "+1?", "−9.0", "−3"]


def test_a_change_in_a_share_is_signed_and_in_100():
    changes = rummy.Estimate.table(
        {"up": rummy.Estimate(0.5, 0.49, 0.51, 9), "down": rummy.Estimate(-0.2, -0.21, -0.19, 9)}, "way"
    )
    left, middle, right = Figure().subplots(1, 3)
    plots.lines(changes, x="way", percent=True, ax=left)
    plots.bars(changes, y="way", percent=True, ax=middle)
    plots.heatmap(changes.assign(row="all"), "row", "way", percent=True, ax=right)
    for axis in left.yaxis, middle.xaxis:
        assert [axis.get_major_formatter()(at) for at in (-0.2, 1e-17, 0.5)] == ["−20\nin 100", "0", "+50\nin 100"]
    assert [text.get_text() for text in middle.texts] == ["+50", "−20"]
    assert [text.get_text() for text in right.texts] == ["+50\nin 100", "−20\nin 100"]


@pytest.mark.parametrize("columns", [3, 7, 14])
def test_a_heatmap_of_plain_shares_has_no_sign_and_nothing_overprinted(columns):
    shares = {(row, f"a long name {n}"): rummy.Estimate.share(n**row, 3000) for row in (1, 3) for n in range(columns)}
    ax = plots.heatmap(rummy.Estimate.table(shares, "row", "name"), "row", "name", percent=True)
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in (*ax.texts, *ax.get_xticklabels(), *ax.get_yticklabels())]
    pyplot.close(ax.figure)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert not any(set("+?") & set(text.get_text()) or text.get_size() < 9 for text in ax.texts)


@pytest.mark.parametrize(
    ("table", "options", "said"),
    [
        (TABLE, {"x": "turn"}, "Did you mean 'turns'"),
        (TABLE, {"x": "turns", "by": "turns"}, "bot"),
        (TABLE[:0], {"x": "turns"}, "nothing"),
    ],
)
def test_a_table_that_cannot_be_drawn_says_why(table, options, said):
    with pytest.raises(rummy.RummyError, match=said):
        plots.lines(table, **options)


@pytest.mark.filterwarnings("ignore:Left out")
def test_a_cell_that_was_left_out_is_a_gap():
    grid = {"stakes": ["scores", "win", "places"], "thrower_pays": [False, True]}
    table = rummy.sweep("hula", grid, measures="turns", games=20)
    lines = plots.lines(table, x="stakes", ax=Figure().subplots()).lines
    assert [[value != value for value in line.get_ydata()] for line in lines[:2]] == [[False] * 3, [False, True, False]]
    assert len(plots.heatmap(table, "stakes", "thrower_pays", ax=Figure().subplots()).texts) == 5
