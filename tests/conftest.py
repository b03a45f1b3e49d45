import os
from pathlib import Path

import pytest

# Test processes run concurrently, and each would otherwise start a thread per core.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def manifest_cache_directory(pytestconfig):
    """Share the dbt manifest cache between workers and runs. Its key is the project's contents."""
    os.environ["XDG_CACHE_HOME"] = str(pytestconfig.cache.mkdir("manifests"))


@pytest.fixture(scope="session", autouse=True)
def dbt_overhead_patches():
    # Imported here, so that xdist's controller does not import dbt.
    from support.dbt_overhead import reduce_dbt_overhead

    reduce_dbt_overhead()


@pytest.fixture(scope="module")
def module_directory(tmp_path_factory):
    """A directory for the builds that a module's tests share."""
    return tmp_path_factory.mktemp("shared")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Report skipped tests as failures when CHURNLINE_NO_SKIPS is set, as it is in CI."""
    report = yield
    if report.skipped and os.environ.get("CHURNLINE_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = str(report.longrepr)
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).with_name("integration")):
            item.add_marker(pytest.mark.slow)
