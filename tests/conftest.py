import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

os.environ.setdefault("SCIPY_ARRAY_API", "1")  # or scikit-learn skips one of its checks

# Hypothesis also draws constants from whichever of our modules a worker has imported, which no seed fixes.
if hasattr(providers, "_get_local_constants"):
    providers._get_local_constants = providers.Constants

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is installed, a skip would hide a test that no longer runs."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("WEKASECO_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped although WEKASECO_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def weka_home(tmp_path_factory):
    """A fresh WEKA_HOME after `wekaseco plugin install`."""
    from helpers import require_javac, run_cli

    require_javac()
    home = tmp_path_factory.mktemp("weka-home")
    done = run_cli("plugin", "install", env={**os.environ, "WEKA_HOME": str(home)})
    assert done.returncode == 0, done.stderr
    return home
