"""Spark and DuckDB produce equal results from the same models and inputs."""

from functools import partial

import duckdb
import pytest

from churnline.engine.spark.session import open_spark_session
from churnline.settings import HISTORY_INPUTS, read_settings_file
from support import billing_exports, businesses
from support.command import EXAMPLES, build, get_public_data
from support.database import assert_same_results, assert_same_rows
from support.plain_dbt import run_dbt


def get_online_retail_settings(directory):
    settings = read_settings_file(EXAMPLES / "online_retail.yml")
    return settings | {"events": get_public_data("online_retail.parquet")}


def write_billing_export(export, directory):
    subscriptions = billing_exports.create_subscriptions(700)
    settings = billing_exports.create_settings(export, directory, subscriptions)
    for name in ("subscriptions", "exchange_rates"):
        settings[name].to_parquet(directory / f"{name}.parquet", coerce_timestamps="us")
        settings[name] = directory / f"{name}.parquet"
    return settings | {"algorithm": "logistic", "time_zone": "Asia/Tokyo"}


@pytest.fixture(scope="module")
def spark(master, module_directory):
    with open_spark_session(master, module_directory / "warehouse") as session:
        yield session


@pytest.mark.parametrize(
    "create_settings",
    [
        businesses.write_demo,
        get_online_retail_settings,
        businesses.write_messy_events,
        businesses.write_messy_subscriptions,
        *(
            pytest.param(partial(write_billing_export, export), id=export)
            for export in ("stripe snapshot", "fivetran lines", "other csv")
        ),
    ],
)
def test_spark_results_match_duckdb(spark, create_settings, module_directory, tmp_path):
    settings = create_settings(tmp_path)
    duckdb_build = build(tmp_path, out="alone.duckdb", **settings)

    spark.sql("drop schema if exists churnline cascade")
    sources = {name: f"parquet.`{settings[name]}`" for name in HISTORY_INPUTS if name in settings}
    other_settings = {name: value for name, value in settings.items() if name not in HISTORY_INPUTS}
    dbt_vars = {name: str(value) for name, value in other_settings.items()}
    results = run_dbt(tmp_path, "build", "--target", "spark", **sources, **dbt_vars)

    public_models = {
        result.node.name for result in results if result.node.name.startswith("churnline__")
    }
    assert {"churnline__cohorts", "churnline__features", "churnline__cohort_audit"} < public_models
    for name in public_models - {"churnline__panel"}:
        spark.table(f"churnline.{name}").write.parquet(str(tmp_path / name))
        spark_rows = duckdb.read_parquet(f"{tmp_path}/{name}/*.parquet").df()
        assert_same_rows(spark_rows, duckdb_build.fetch_frame(f"from {name}"))

    panel = module_directory / "warehouse" / "churnline.db" / "churnline__panel"
    assert_same_results(
        build(tmp_path, out="halves.duckdb", panel=panel, **other_settings), duckdb_build
    )


def test_cluster_has_two_executors(spark):
    # getExecutorInfos() includes the driver.
    assert len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) == 3
