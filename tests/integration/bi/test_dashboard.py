"""Serves examples/dashboard with dbt-charts on loopback. Run it with `make test-bi`."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

from support import simulated
from support.command import EXAMPLES, build


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(EXAMPLES / "dashboard", tmp_path / "dashboard")


@pytest.fixture
def page_fetcher(project):
    build(project, scores=simulated.create_scores())
    with socket.create_server(("127.0.0.1", 0)) as probe_socket:
        port = probe_socket.getsockname()[1]
    command = [os.environ["DCT"], "serve", "--host", "127.0.0.1", "--port", str(port), "--no-cache"]
    server = subprocess.Popen(command, cwd=project, env={**os.environ, "DO_NOT_TRACK": "1"})

    def fetch_page(scenario):
        url = f"http://127.0.0.1:{port}/cutoffs/?scenario={scenario}"
        for _ in range(60):
            with suppress(OSError):
                return build_opener(ProxyHandler({})).open(url).read().decode()
            time.sleep(0.5)
        pytest.fail("The dashboard did not answer.")

    yield fetch_page
    server.terminate()
    server.wait()


def test_dashboard_filters_by_scenario_and_shows_rebuilt_data(project, page_fetcher):
    assert "Total cost at each cutoff" in page_fetcher("miss_5x")

    rebuilt_database = build(project, scores=simulated.create_scores(row_count=600, seed=1))
    built_at = rebuilt_database.fetch_value("select built_at from churnline__run_info")
    for scenario, cost in rebuilt_database.fetch_rows(
        "select scenario, total_cost from churnline__recommendations"
    ):
        html = page_fetcher(scenario)
        assert f"{built_at:%Y-%m-%d %H:%M:%S} UTC" in html
        assert f">{cost:,.0f}<" in html
