import pytest

import rummy
from rummy.experiments import result_cache
from rummy.experiments.trials import Trial

BY = {"sevens": rummy.bands("sevens_dealt", 1), "strays": rummy.bands("strays_dealt", [0, 4, 5])}


def gains(by):
    return rummy.sweep("hula", {}, "hoarder", baseline="steady", measures="payoff", by=by, games=300)


def test_bands_split_a_paired_sweep_and_leave_out_the_rows_below_the_first():
    rows = rummy.compare("hula", "hoarder", "steady", games=300, rows=True).rows.query("sevens_dealt > 0")
    expected = [rows.query(each).gain.mean() for each in ("strays_dealt < 4", "strays_dealt == 4", "strays_dealt > 4")]
    found = gains(BY)
    assert found.strays.tolist() == ["0–3", "4", "5+"] and set(found.sevens) == {"1+"}
    assert found.value.tolist() == pytest.approx(expected)


def test_a_sweep_by_bands_is_remembered(monkeypatch, tmp_path):
    monkeypatch.setenv("RUMMY_RESULTS_DIR", str(tmp_path))
    monkeypatch.setattr(result_cache, "_on", True)
    first = gains(BY)
    assert not gains(BY | {"sevens": rummy.bands("sevens_dealt", 2)}).value.equals(first.value)
    monkeypatch.delattr(Trial, "batches")
    assert gains(BY).equals(first)


@pytest.mark.parametrize("column", ["seven_dealt", "score"])
def test_a_paired_sweep_takes_bands_only_of_what_was_dealt(column):
    with pytest.raises(rummy.RummyError, match="sevens_dealt"):
        gains({"band": rummy.bands(column, 1)})
