import pytest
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
