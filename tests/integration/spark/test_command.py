"""The CLI runs the Spark and DuckDB phases together or separately, with the same validation."""

import subprocess
import sys

import pandas as pd
import pytest

import churnline
from churnline.engine.spark.session import open_spark_session
from support import billing_exports, simulated
from support.command import build, get_build_error, run_command
from support.database import Database, assert_same_results, assert_same_rows

SETTINGS = "events: log\nsubscriptions: periods.csv\nalgorithm: logistic\nlabel_days: 60\n"


@pytest.fixture(scope="module")
def settings_file(module_directory):
    """Write events partitioned by event_type in subdirectories, and subscriptions as CSV."""
    subscriptions, events = simulated.create_business()
    subscriptions.to_csv(module_directory / "periods.csv", index=False)
    events["event_at"] = events["event_at"].dt.as_unit("us")
    for year, rows in events.groupby(events["event_at"].dt.year):
        rows.to_parquet(module_directory / "log" / f"year {year}", partition_cols=["event_type"])
    (module_directory / "shop.yml").write_text(SETTINGS)
    return module_directory / "shop.yml"


@pytest.fixture(scope="module")
def duckdb_build(settings_file):
    return build(settings_file.parent, settings_file, out="alone.duckdb")


def test_spark_build_matches_duckdb_and_prints_only_the_summary(
    master, settings_file, duckdb_build, tmp_path
):
    command = [sys.executable, "-m", "churnline", "build", settings_file, "--spark", master]
    working_directory = tmp_path / "run=1" / "my shop 50%20"
    working_directory.mkdir(parents=True)
    completed_process = subprocess.run(
        command, cwd=working_directory, capture_output=True, text=True, check=False
    )
    assert (completed_process.returncode, completed_process.stderr) == (0, "")
    assert completed_process.stdout.split("Wrote")[0] == duckdb_build.stdout.split("Wrote")[0]
    assert sorted(tmp_path.rglob("*")) == [
        working_directory.parent,
        working_directory,
        working_directory / "churnline.duckdb",
    ]
    database = Database(working_directory / "churnline.duckdb")
    assert_same_results(database, duckdb_build)
    assert_same_rows(
        *(
            result.fetch_frame("from churnline__input_coverage")
            for result in (database, duckdb_build)
        )
    )


def test_panel_and_build_run_separately_and_panel_output_is_replaced(
    master, settings_file, duckdb_build, tmp_path
):
    panel, model_flag = tmp_path / "panel", f"--model-file={tmp_path / 'model.skops'}"
    exit_code, stdout, message = run_command(
        "panel", settings_file, "--spark", master, "--out", panel
    )
    assert exit_code == 0, message
    assert (
        f"has {duckdb_build.fetch_value('select count(*) from churnline__cohorts'):,} rows"
        in stdout
    )
    assert_same_results(build(tmp_path, settings_file, model_flag, panel=panel), duckdb_build)

    assert (
        run_command(
            "panel", settings_file, model_flag, "--score-only", "--spark", master, "--out", panel
        )[0]
        == 0
    )
    scored = build(tmp_path, settings_file, model_flag, "--score-only", panel=panel)
    live_query = "select customer_id, score from churnline__scores where split = 'live' order by 1"
    assert scored.fetch_rows(live_query) == duckdb_build.fetch_rows(live_query)

    (panel / "notes.txt").write_text("mine")
    exit_code, _, message = run_command("panel", settings_file, "--spark", master, "--out", panel)
    assert (exit_code, (panel / "notes.txt").read_text()) == (2, "mine")
    assert "was not modified" in message


def test_path_with_glob_characters_is_rejected(master, settings_file, tmp_path):
    (tmp_path / "[old]").mkdir()
    assert "reads [ in a path as a pattern" in get_build_error(
        tmp_path / "[old]", settings_file, "--spark", master
    )


def inject_invalid_date(events):
    dates = events["event_at"].astype(str).mask(events.index == 5, "soon")
    return {"events": events.assign(event_at=dates)}


def inject_nanosecond_outlier_date(events):
    dates = events["event_at"].mask(events.index == 5, "2099-01-01")
    return {"events": events.assign(event_at=dates.dt.as_unit("ns"))}


def inject_duplicate_key(events):
    extra = events.head(1).rename(columns={"event_at": "prediction_date"})
    return {"events": events, "extra_features": extra.loc[[0, 0]]}


@pytest.mark.parametrize(
    ("inject_error", "expected_message"),
    [
        (inject_invalid_date, 'For example, a row (customer_id c1), which contains "soon".'),
        (inject_nanosecond_outlier_date, "1 outlier row(s) long after regular activity ends"),
        (inject_duplicate_key, "2 rows with a duplicate key. For example, two rows both have"),
    ],
)
def test_invalid_input_produces_one_error_message(master, tmp_path, inject_error, expected_message):
    files = {}
    for name, rows in inject_error(simulated.create_business()[1]).items():
        files[name] = tmp_path / f"{name}.parquet"
        rows.to_parquet(files[name], index=False)
    assert expected_message in get_build_error(tmp_path, "--spark", master, **files)


def test_build_leaves_an_active_spark_session_untouched(tmp_path):
    with open_spark_session("local[1]", tmp_path) as session:
        with pytest.raises(churnline.BadInputError, match="already has a Spark session"):
            churnline.build(events=simulated.create_business(50)[1], spark="local[1]")
        assert session.range(3).count() == 3
        assert session.catalog.listTables() == []


def test_spark_reads_successive_json_exports_with_a_billing_system(master, tmp_path):
    subscriptions = billing_exports.create_subscriptions(700)
    settings = billing_exports.create_settings("stripe json", tmp_path, subscriptions)
    settings |= {"subscriptions": tmp_path / "exports", "algorithm": "logistic"}
    settings["subscriptions"].mkdir()
    for day in pd.date_range(end=billing_exports.TODAY, periods=4, freq="60D"):
        objects = billing_exports.create_stripe_objects(subscriptions, day)
        billing_exports.write_pages(settings["subscriptions"] / str(day.date()), objects, "stripe")
    assert_same_results(
        build(tmp_path, out="spark.duckdb", spark=master, **settings), build(tmp_path, **settings)
    )
