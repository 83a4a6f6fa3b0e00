import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from simulator.support.startup import collect_less_often
from tests.support.postgres import running_server

collect_less_often()
# The tests already fill the processors, and NumPy's idle threads would spin on them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """All that is imported by now stays to the end, so the garbage collector need not walk it."""
    gc.freeze()


@pytest.fixture(autouse=True)
def no_settings_of_the_user(monkeypatch, tmp_path):
    """Otherwise a developer's own default agent or key could make a test call a paid model."""
    for name in list(os.environ):
        if name.startswith(("SIMULATOR_", "OPENAI_", "AZURE_OPENAI_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def _postgres_of_this_process():
    with running_server() as server:
        yield server


@pytest.fixture
def postgres(_postgres_of_this_process):
    """A running server, which the test may stop."""
    _postgres_of_this_process.start()
    return _postgres_of_this_process


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    """Runs a test on both back ends, as the `db` of a Workspace: None, then a URL."""
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None
