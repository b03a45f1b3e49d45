"""Runs sqlfluff on every model. Each compiles only against a build that switches it on."""

import gc
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb

from churnline.engine.dbt_runner import invoke_dbt

# Other inputs, cut from the demo's tables.
TABLES = """
    create table lint_panel as
    select * from churnline__features
    join (select * exclude (split, unused_reason) from churnline__cohorts)
        using (customer_id, prediction_date)
    where is_churned is not null;
    create table lint_customers as
    select distinct on (customer_id) * exclude (prediction_date) from lint_panel;
    create table lint_scores as select *, 'north' as manager from churnline__scores
    where score is not null;
    create table lint_owners as select 'north' as owner, 10 as capacity;
    create table lint_contacts (customer_id varchar, contacted_at date, status varchar);
    create table lint_extra_features as
    select customer_id, prediction_date, tenure_days from lint_panel;
    create table lint_subscriptions as select *, 10 as mrr from demo_churnline__subscriptions;
    create table lint_chargebee as
    select *, customer_id as id, ended_at as cancelled_at, 'USD' as currency_code,
        if(ended_at is null, 'active', 'cancelled') as status
    from lint_subscriptions;
    create table lint_exchange_rates as select 'USD' as currency, 1 as rate;
    create table lint_events as from demo_churnline__events;
    create table lint_event_files (file varchar, columns varchar, has_types boolean);
    create table lint_campaigns as from demo_churnline__campaigns;
    create table lint_suppress as select customer_id from lint_customers limit 5;
"""
DATABASE = "churnline.duckdb"
# Frequent garbage collection over dbt's manifest would take much of sqlfluff's time.
SQLFLUFF = "import gc; gc.set_threshold(500_000); from sqlfluff.cli.commands import cli; cli()"
DEMO = {"analyses": "all", "split_repeats": "1", "fail_on": "no_gap", "history": "true"}
OTHER_BUILDS = [
    {
        "scores": "lint_scores",
        "suppress": "lint_suppress",
        "owner_column": "manager",
        "owners": "lint_owners",
        "contacts": "lint_contacts",
    },
    {"customers": "lint_customers"},
    {"panel": "lint_panel"},
    {
        "subscriptions": "lint_chargebee",
        "billing_system": "chargebee",
        "exchange_rates": "lint_exchange_rates",
        "complete_before": "2026-07-01",
    },
    {
        "subscriptions": "lint_subscriptions",
        "events": "lint_events",
        "mrr_column": "mrr",
        "contraction_share": "0.5",
    },
    {
        "events": "lint_events",
        "extra_features": "lint_extra_features",
        "campaigns": "lint_campaigns",
        "event_files": "lint_event_files",
    },
    {"events": "lint_events", "extra_features": "lint_extra_features", "score_only": "true"},
]


def build_models(directory: Path, settings: dict[str, str]) -> set[str]:
    """Builds into `directory`, with a sqlfluff configuration. Returns the paths of the models."""
    quick = {"algorithm": "logistic", "analyses": "none", "demo_customers": "1200"}
    settings = quick | settings | {"model_file": str(directory.parent / "model.skops")}
    variables = {f"churnline_{name}": value for name, value in settings.items()}
    lines = [f"{name} = {value}" for name, value in variables.items()]
    (directory / "sqlfluff.cfg").write_text("\n".join(["[sqlfluff:templater:dbt:context]", *lines]))
    os.environ["CHURNLINE_DATABASE"] = str(directory / DATABASE)
    options = ["--target-path", str(directory), "--vars", json.dumps(variables)]
    results = invoke_dbt(["build", "--resource-type", "model", "seed", *options])
    return {result.node.original_file_path for result in results}


def run_sqlfluff(directory: Path, paths: set[str]) -> int:
    """Lints `paths` against the build in `directory`, and returns sqlfluff's exit status."""
    command = [sys.executable, "-c", SQLFLUFF, *(sys.argv[1:] or ["lint"])]
    return subprocess.call(
        [*command, "--config", directory / "sqlfluff.cfg", *sorted(paths)],
        env=os.environ | {"CHURNLINE_DATABASE": str(directory / DATABASE)},
    )


def main() -> int:
    gc.set_threshold(5_000_000)
    remaining = {str(path) for path in Path("models").rglob("*.sql")}
    jobs = []
    with tempfile.TemporaryDirectory() as root, ThreadPoolExecutor(os.cpu_count()) as pool:
        inputs = Path(root, DATABASE)
        for index, settings in enumerate([DEMO, *OTHER_BUILDS]):
            # sqlfluff locks its database, so each build has a copy.
            directory = Path(root, str(index))
            directory.mkdir()
            if settings is not DEMO:
                shutil.copy(inputs, directory)
            paths = build_models(directory, settings) & remaining
            if settings is DEMO:
                with duckdb.connect(shutil.copy(directory / DATABASE, inputs)) as connection:
                    connection.execute(TABLES)
            if paths:
                jobs.append(pool.submit(run_sqlfluff, directory, paths))
            remaining -= paths
    for path in sorted(remaining):
        print(f"None of these builds enables {path}, so it was not linted.")
    return int(any(job.result() for job in jobs) or bool(remaining))


if __name__ == "__main__":
    sys.exit(main())
