import gc
import os
import tempfile

import pytest
from hypothesis import settings

os.environ.setdefault("MPLBACKEND", "Agg")
# The tests start about a hundred Pythons, side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.pop("GITHUB_STEP_SUMMARY", None)  # or the tests' own checks would be written there
_OWN_WEIGHTS = tempfile.TemporaryDirectory(prefix="rummy-test-")  # what the user has trained must not change a test
os.environ["RUMMY_DATA_DIR"] = _OWN_WEIGHTS.name
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk all the libraries


@pytest.fixture
def cli(capsys):
    """Run the command in this process. Returns (exit code, stdout, stderr)."""
    from rummy.cli.main import main

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run
