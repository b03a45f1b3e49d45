"""The root project under the dbt CLI: the demo, the history table and CI commands."""

import json
from importlib.metadata import version

import duckdb
import pandas as pd
import pytest

from churnline.errors import BadInputError
from churnline.training import fits
from support import simulated
from support.command import run_command
from support.database import Database, assert_same_results, assert_same_rows
from support.plain_dbt import create_input_tables, run_dbt

SUBSCRIPTIONS, EVENTS = simulated.create_business(5)
TRIAL = pd.DataFrame({"customer_id": ["c1"], "arm": "holdout", "is_churned": 0})
CUSTOMERS = simulated.create_customers(5)
BUILDS = {
    "scores": (
        {"scores": simulated.create_scores(5), "suppress": TRIAL, "campaigns": TRIAL},
        {"churn_rate": 0.1},
    ),
    "customers": ({"customers": CUSTOMERS}, {"analyses": "all", "resampling": "smote"}),
    "score_only": ({"customers": CUSTOMERS}, {"score_only": True}),
    "panel": ({"panel": CUSTOMERS.assign(prediction_date="2026-01-01")}, {}),
    "events": ({"events": EVENTS, "campaigns": TRIAL}, {"analyses": "all"}),
    "subscriptions": ({"subscriptions": SUBSCRIPTIONS}, {"complete_before": "2026-06-01"}),
    "campaigns": ({"campaigns": TRIAL}, {}),
}


@pytest.mark.parametrize(("tables", "settings"), BUILDS.values(), ids=BUILDS)
def test_compile_and_empty_run_do_not_modify_the_model_file(tmp_path, tables, settings):
    model_file = tmp_path / "model.skops"
    model_file.write_text("in use")
    settings = settings | {name: f"given_{name}" for name in tables}
    if tables.keys() - {"scores", "campaigns", "suppress"}:
        settings["model_file"] = str(model_file)
    run_dbt(tmp_path, "compile", **settings)

    database = Database(tmp_path / "churnline.duckdb")
    with duckdb.connect(database.path) as connection:
        create_input_tables(
            connection, {name: rows.head(0).astype("string") for name, rows in tables.items()}
        )
    run_dbt(tmp_path, "run", "--empty", **settings)
    assert database.fetch_rows("from churnline__findings") == []
    assert database.fetch_value("select not bool_or(is_current) from churnline__build_status")
    assert model_file.read_text() == "in use"


def test_dbt_build_builds_the_demo(tmp_path):
    results = run_dbt(tmp_path, "build", demo_customers=1200, algorithm="logistic", split_repeats=1)
    assert {"test", "unit_test"} <= {result.node.resource_type for result in results}
    demo = Database(tmp_path / "churnline.duckdb")
    assert demo.fetch_rows("select is_simulated, version, inputs from churnline__run_info") == [
        (True, version("churnline"), "subscriptions, events, attributes, campaigns")
    ]
    assert (
        demo.fetch_value("select roc_auc from churnline__model_metrics where split = 'test'") > 0.65
    )

    catalog = run_dbt(tmp_path, "docs", "generate", demo_customers=1200)
    manifest = json.loads((tmp_path / "target" / "manifest.json").read_text())
    assert {
        key for key in manifest["nodes"] if key.startswith("model.churnline.churnline__")
    } <= set(catalog.nodes)
    assert "doc.churnline.__churnline__" in manifest["docs"]
    assert len(manifest["exposures"]) == 3


def test_history_table_survives_empty_runs_and_full_refresh(tmp_path):
    settings = {"scores": f"'{tmp_path}/scores.parquet'", "history": True}
    for last_month, flags in [
        (1, ["run"]),
        (1, ["run", "--empty"]),
        (2, ["build", "--full-refresh"]),
    ]:
        simulated.create_dated_scores(last_month).astype({"is_churned": float}).to_parquet(
            tmp_path / "scores.parquet"
        )
        run_dbt(tmp_path, *flags, **settings)
    database = Database(tmp_path / "churnline.duckdb")
    assert database.fetch_column("select distinct status from churnline__track_record") == [
        "closed"
    ]
    query = "select count(distinct run_id), count(distinct customer_id) from churnline_history"
    assert database.fetch_rows(query) == [(2, 400)]
    run_dbt(
        tmp_path,
        "run-operation",
        "churnline.forget",
        "--args",
        "{customer_ids: [c1, c2]}",
        **settings,
    )
    run_dbt(tmp_path, "run-operation", "churnline.prune", "--args", "{keep: 1}", **settings)
    assert database.fetch_rows(query) == [(1, 398)]


def test_staged_builds_match_a_single_build_and_only_score_fits(tmp_path, monkeypatch):
    settings = {"demo_customers": 800, "algorithm": "logistic", "analyses": "none"}
    run_dbt(tmp_path / "whole", "build", **settings)
    stages = ["prepare", "score", "evaluate", "act"]
    for stage in stages:
        selection = ["--selector", stage, "--resource-type", "model", "seed"]
        with monkeypatch.context() as patch:
            if stage != "score":
                patch.delattr(fits, "fit_model")
            results = run_dbt(tmp_path / "staged", "build", *selection, **settings)
        assert {tag for result in results for tag in result.node.tags} == {"churnline", stage}
    run_dbt(
        tmp_path / "staged", "run", "--exclude", *(f"tag:{stage}" for stage in stages), **settings
    )

    single_build, staged_build = (
        Database(tmp_path / name / "churnline.duckdb") for name in ("whole", "staged")
    )
    assert_same_results(staged_build, single_build)
    assert_same_rows(
        *(
            database.fetch_frame("from churnline__reasons")
            for database in (staged_build, single_build)
        )
    )
    assert staged_build.fetch_value("select bool_and(is_current) from churnline__build_status")


def test_exported_list_is_excluded_measured_and_never_pruned(tmp_path):
    settings = {"scores": f"'{tmp_path}/scores.parquet'", "history": True, "label_days": 20}
    database = Database(tmp_path / "churnline.duckdb")
    list_query = "select customer_id from churnline__contact_list where scenario = 'miss_5x'"

    def run_build(last_month, **variables):
        rows = simulated.create_dated_scores(last_month).astype({"is_churned": float})
        rows.to_parquet(tmp_path / "scores.parquet")
        run_dbt(tmp_path, "run", **settings, **variables)

    def export_list():
        path = tmp_path / "calls.csv"
        exit_code, _, message = run_command(
            "export", "contact_list", database.path, "--scenario=miss_5x", "--out", path
        )
        assert exit_code == 0, message
        return path.read_text()

    run_build(1)
    listed_ids, exported = set(database.fetch_column(list_query)), export_list()
    assert set(database.fetch_column("select customer_id from churnline_launches")) == listed_ids
    run_id = database.fetch_value("select distinct run_id from churnline_history")

    run_build(1)
    assert not set(database.fetch_column(list_query)) & listed_ids
    assert database.fetch_findings("launches_not_measured")
    assert export_list() == exported
    with pytest.raises(BadInputError, match="churnline_campaigns"):
        run_build(2)

    run_build(2, campaigns="{{ churnline.launches() }}")
    assert database.fetch_column(
        "select run_id from churnline__track_record where measured_saving is not null"
    ) == [run_id]
    run_dbt(tmp_path, "run-operation", "churnline.prune", "--args", "{keep: 1}", **settings)
    run_ids = database.fetch_column("select distinct run_id from churnline_history order by 1")
    assert (len(run_ids), run_ids[0]) == (2, run_id)
