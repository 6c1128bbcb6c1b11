from copy import deepcopy

import pytest

from rummy.reports.running import execution


@pytest.fixture
def no_kernel(tmp_path, monkeypatch):
    """Work in an empty folder, and take the outputs stored in a notebook for those of running it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        execution, "execute_all", lambda specs, *_, **__: [deepcopy(spec.prepared.notebook) for spec in specs]
    )
