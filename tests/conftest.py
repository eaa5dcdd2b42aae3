import sys

import pytest

from tracer.runtime.owner import Runtime, runtime, using


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the progress of whoever runs it, or finds their models."""
    monkeypatch.setenv("TRACER_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path_factory.getbasetemp() / "no models"))


@pytest.fixture(autouse=True)
def own_runtime():
    """No test sees what another has cached. Workers are slow to start, so those are lent."""
    fresh = Runtime()
    fresh.workers = runtime().workers
    with using(fresh):
        yield
    fresh.workers = {}
    fresh.clear()


@pytest.fixture(autouse=True)
def no_app_left_open(own_home, own_runtime):
    yield
    if student := sys.modules.get("student"):
        student.close_all()
