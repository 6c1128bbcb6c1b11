"""All reports are replaced, or none is."""

import os
import shutil

import pytest

import rummy
from rummy.reports.running import staging
from tests.helpers import contents


@pytest.fixture
def targets(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "old.txt").write_text(name)
    return [tmp_path / name for name in "acb"]


def swap(targets):
    with staging.staged(targets[0].parent, targets) as places:
        for place in places:
            place.mkdir(parents=True)
            (place / "new.txt").write_text("new")


@pytest.mark.parametrize("failing", range(5))
def test_a_swap_that_fails_or_is_killed_at_any_step_leaves_the_old_reports(targets, tmp_path, monkeypatch, failing):
    before, renames, rename, killed = contents(tmp_path), [], os.rename, tmp_path.with_name(f"killed{failing}")

    def flaky(*paths):
        renames.append(paths)
        if len(renames) == failing + 1:
            shutil.copytree(tmp_path, killed)  # what a kill at this moment would leave
            raise PermissionError(13, "In use")
        rename(*paths)

    monkeypatch.setattr(os, "rename", flaky)
    with pytest.raises(rummy.RummyError, match="No report was changed"):
        swap(targets)
    staging.clear_abandoned(killed)
    assert contents(tmp_path) == contents(killed) == before and sorted(os.listdir(killed)) == ["a", "b"]


def test_a_run_that_is_still_going_is_not_cleared(tmp_path):
    with staging.staged(tmp_path, [tmp_path / "a"]) as (place,):
        place.mkdir(parents=True)
        staging.clear_abandoned(tmp_path)
    assert os.listdir(tmp_path) == ["a"]
