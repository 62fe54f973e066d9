import gc
import os
from functools import cache
from pathlib import Path

import httpcore2
import pytest
from django.db.backends.base.operations import BaseDatabaseOperations
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from afterword.cli.main import app
from tests.support.flush import flush_past_triggers
from tests.support.judge import ScriptedJudge

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

BaseDatabaseOperations.execute_sql_flush = flush_past_triggers

# Tests open thousands of HTTP clients, and each would take 20 ms to read the system's certificates.
httpcore2.default_ssl_context = cache(httpcore2.default_ssl_context)

# At the default of 700 allocations, collecting garbage takes a sixth of the time.
gc.set_threshold(50_000)

SHARED = Path(__file__).parents[2] / "shared"

# A developer's own installation, judge and keys stay out of the tests.
for name in [name for name in os.environ if name.startswith("AFTERWORD_")]:
    del os.environ[name]
# Only the tests of topics may download and load the embedding model. Servers that tests start inherit this.
os.environ["AFTERWORD_TOPICS"] = "off"


def pytest_collection_finish():
    gc.freeze()  # What has been imported stays, so the collector need not look at it again.


@pytest.fixture(scope="session")
def shared():
    """The folder of public data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the public data is not beside this checkout")
    return SHARED


@pytest.fixture
def judge(monkeypatch):
    """A scripted judge, which the environment names."""
    with ScriptedJudge() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("afterword.judge.retry.FIRST_DELAY", 0.0001)


@pytest.fixture
def afterword(quick_retries):
    """Runs the command in this process. The result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, **options):
        return CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False, **options)

    return run
