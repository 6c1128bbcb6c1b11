"""``python run.py test`` gives pytest the tier that was asked for."""

import pytest

import run


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ([], ["-m", "not slow"]),
        (["tests/hula", "-x"], ["-m", "not slow", "tests/hula", "-x"]),
        (["--slow", "-x"], ["-m", "slow", "-x"]),
        (["--all", "-x"], ["-x"]),
        (["tests/test_docs.py"], ["tests/test_docs.py"]),
        (["tests/test_docs.py::test_samples_run"], ["tests/test_docs.py::test_samples_run"]),
        (["tests/test_docs.py", "--slow"], ["-m", "slow", "tests/test_docs.py"]),
    ],
)
def test_the_tier(typed, passed):
    assert run.choose_tier(tuple(typed)) == passed
