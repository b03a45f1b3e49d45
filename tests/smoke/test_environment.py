"""The system time zone and the user's dbt configuration do not affect a build."""

import os
import subprocess
import sys

import pytest

import churnline
from churnline.engine import dbt_runner, project
from support import simulated
from support.database import Database
from support.histories import parse_day

BUILD_SCRIPT = """
import os, churnline
before = dict(os.environ)
churnline.build(events="events.csv", out="churnline.duckdb")
assert dict(os.environ) == before, os.environ.keys() - before.keys()
"""


@pytest.fixture(scope="module")
def process(module_directory):
    """A default build in a new process, which has not imported dbt yet."""
    _, events = simulated.create_business(200)
    events.loc[len(events)] = ["west", parse_day("02-10"), "order", 1]
    working_directory = module_directory / "work"
    (working_directory / ".dbt").mkdir(parents=True)
    rows = events.to_csv(index=False) + "west,2026-02-28 20:00-08:00,order,1\n"
    (working_directory / "events.csv").write_text(rows)
    (module_directory / ".env").write_text("DBT_EMPTY=true\nDBT_TARGET=prod\nSHOP_PASSWORD=x\n")
    (working_directory / ".dbt" / "user_settings.yml").write_text(
        "flags: {empty: true, target: prod}"
    )
    environment = {
        "TZ": "America/Los_Angeles",
        "HOME": str(working_directory),
        "DBT_PROFILE": "shop",
    }
    command = [sys.executable, "-W", "error::FutureWarning", "-c", BUILD_SCRIPT]
    return subprocess.run(
        command,
        cwd=working_directory,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )


@pytest.fixture
def database(process, module_directory):
    assert process.returncode == 0, process.stderr
    return Database(module_directory / "work" / "churnline.duckdb")


@pytest.mark.slow
def test_dotenv_and_user_settings_are_ignored_and_not_exported(database):
    assert database.fetch_value("select count(*) from churnline__contact_list") > 0
    assert [path.name for path in (database.path.parent / ".dbt").iterdir()] == [
        "user_settings.yml"
    ]


@pytest.mark.slow
def test_default_build_prints_no_warning(process):
    assert (process.returncode, process.stdout, process.stderr) == (0, "", "")


@pytest.mark.slow
def test_run_info_has_the_installed_version(database):
    assert database.fetch_value("select version from churnline__run_info") == churnline.__version__


@pytest.mark.slow
def test_system_time_zone_is_ignored(database):
    query = "select events_7d from churnline__features where customer_id = 'west'"
    assert database.fetch_value(f"{query} and prediction_date = '2026-03-01'") == 0


@pytest.mark.slow
@pytest.mark.parametrize("flags", [["--empty"], ["--exclude", "stg_churnline__scores+"]])
def test_empty_or_partial_run_is_not_published(tmp_path, monkeypatch, flags):
    def invoke_with_flags(arguments, manifest=None):
        return dbt_runner.invoke_dbt([*arguments, *(flags if manifest else [])], manifest)

    monkeypatch.setattr(project, "invoke_dbt", invoke_with_flags)
    with pytest.raises(churnline.ChurnlineError, match="empty or unbuilt"):
        churnline.build(scores=simulated.create_scores(), out=tmp_path / "churnline.duckdb")
    assert list(tmp_path.iterdir()) == []
