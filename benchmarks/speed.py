"""Benchmark churnline against equivalent standalone scripts, and assert that the outputs match.

Pass case names to run only those cases. CHURNLINE_BENCH is a directory that caches the inputs.
"""

import json
import math
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import simulated_files
from measure import (
    Measurement,
    measure_command,
    measure_query_seconds,
    run_churnline,
    run_dbt,
    run_peer,
)
from support.command import ROOT, get_public_data
from support.database import Database

TableRow = tuple[str, object, object, str]

COSTS = "scenario,customer_value,contact_cost,save_rate,incentive_cost\noffer,200,1,0.3,10\n"
EVENTS_PER_CUSTOMER = {"sparse": 25, "busy": 200}
COUNTS_TIMING_SCRIPT = """
import sys, time, pandas
from sklearn.metrics import confusion_matrix_at_thresholds
table = pandas.read_parquet(sys.argv[1])
started = time.perf_counter()
confusion_matrix_at_thresholds(table["is_churned"].to_numpy(), table["score"].to_numpy())
print(time.perf_counter() - started)
"""
DASHBOARD_RELATIONS = [
    *("churnline__recommendations", "churnline__policies", "churnline__cost_curve"),
    *("churnline__break_even_ranges", "churnline__cutoff_by_ratio", "churnline__sensitivity"),
    *("churnline__model_metrics", "churnline__calibration_bins", "churnline__curve_points"),
    *("churnline_best_cutoff(7, 1)", "churnline_cost_at(0.123, 7, 1)"),
]


def format_comparison(workload: str, measurement: Measurement, baseline: Measurement) -> TableRow:
    return workload, measurement, baseline, f"{baseline.seconds / measurement.seconds:.2f}"


def build_scores(directory: Path, row_count: int) -> tuple[Measurement, Database]:
    (directory / "costs.csv").write_text(COSTS)
    output_path, source = (
        directory / f"scores_{row_count}.duckdb",
        simulated_files.write_scores(directory, row_count),
    )
    options = ["--costs", directory / "costs.csv", "--cost-ratios", "2,5", "--out", output_path]
    return run_churnline("build", "--scores", source, *options), Database(output_path)


def benchmark_scores(directory: Path) -> Iterator[TableRow]:
    build_scores(directory, 10_000)
    measurement, database = build_scores(directory, 10_000_000)
    metrics = database.fetch_frame("""
        select roc_auc, average_precision, expected_max_profit_per_customer as empc,
            (select count(cutoff) from churnline__confusion_counts) as cutoffs
        from churnline__model_metrics, churnline__expected_profit
    """).iloc[0]
    for name in ("sklearn", "numpy"):
        baseline = run_peer(f"scores_{name}", simulated_files.write_scores(directory, 10_000_000))
        for metric, value in json.loads(baseline.stdout).items():
            assert math.isclose(metrics[metric], value, rel_tol=1e-5), (metric, value)
        yield format_comparison(f"10 million scores, against {name}", measurement, baseline)

    for relation in DASHBOARD_RELATIONS:
        large = measure_query_seconds(database.path, f"from {relation}")
        small = measure_query_seconds(directory / "scores_10000.duckdb", f"from {relation}")
        workload = f"`{relation}`, against 10 thousand scores"
        yield workload, f"{1000 * large:.1f} ms", f"{1000 * small:.1f} ms", f"{small / large:.2f}"


def sum_model_seconds(directory: Path, model_pattern: str) -> float:
    """Return the total execution time of models matching `model_pattern` in the last dbt run."""
    results = json.loads((directory / ROOT.name / "run_results.json").read_text())["results"]
    return sum(
        result["execution_time"]
        for result in results
        if re.search(model_pattern, result["unique_id"])
    )


def benchmark_counts(directory: Path) -> Iterator[TableRow]:
    source, database = simulated_files.write_scores(directory, 10_000_000), directory / "dbt.duckdb"
    run_dbt(database, "run", "--select", "+int_churnline__roc_convex_hull", scores=f"'{source}'")
    model_seconds = sum_model_seconds(directory, "split_sizes|count_steps|hull")
    sklearn_seconds = float(
        measure_command(sys.executable, "-c", COUNTS_TIMING_SCRIPT, source).stdout
    )
    yield (
        "Counts and hull alone, stored",
        f"{model_seconds:.1f} s",
        f"{sklearn_seconds:.1f} s",
        f"{sklearn_seconds / model_seconds:.2f}",
    )


def benchmark_events(directory: Path) -> Iterator[TableRow]:
    output_path = directory / "events.duckdb"
    options = ["--model-file", directory / "churn.model", "--out", output_path]
    small, source = (
        simulated_files.write_events(directory, row_count, 40) for row_count in (40_000, 60_000_000)
    )
    warm_manifest_cache("--events", small, *options)
    measurement, baseline = (
        run_churnline("build", "--events", source, *options),
        run_peer("events_polars", source),
    )
    [(cost, row_count, churners)] = Database(output_path).fetch_rows("""
        select cost_per_customer, scored_rows, churners
        from churnline__recommendations, churnline__model_metrics
        where scenario = 'miss_5x' and split = 'test'
    """)
    metrics = json.loads(baseline.stdout)
    assert (row_count, churners) == (metrics["test_rows"], metrics["churners"])
    workload = (
        f"60 million events to a list, against polars (cost {cost / metrics['cost'] - 1:+.1%})"
    )
    yield format_comparison(workload, measurement, baseline)

    live_query = "select count(*), sum(score) from churnline__scores where split = 'live'"
    [expected] = Database(output_path).fetch_rows(live_query)
    # Warm the manifest cache with --score-only, so that the model file is not overwritten.
    run_churnline("build", "--events", small, *options, "--score-only")
    scoring = run_churnline("build", "--events", source, *options, "--score-only")
    assert all(
        map(math.isclose, Database(output_path).fetch_rows(live_query)[0], expected, strict=True)
    )
    yield format_comparison(
        f"Scoring only its {expected[0]:,} customers, against that build", scoring, measurement
    )


def warm_manifest_cache(*options: object) -> None:
    """Run a build to populate the dbt manifest cache."""
    run_churnline("build", *options, "--algorithm", "logistic")


def benchmark_history(directory: Path) -> Iterator[TableRow]:
    history_directory, source = (
        directory / "history",
        simulated_files.write_events(directory, 60_000_000, 40),
    )
    shutil.rmtree(history_directory, ignore_errors=True)
    options = ["build", "--events", source, "--out", directory / "events.duckdb"]
    run_churnline(*options, "--history", history_directory)
    simulated_files.write_earlier_runs(history_directory, 52)
    measurement, baseline = (
        run_churnline(*options, "--history", history_directory),
        run_churnline(*options),
    )
    yield format_comparison(
        "With 52 earlier runs of its customers, against none", measurement, baseline
    )


def benchmark_plan(directory: Path) -> Iterator[TableRow]:
    offers = pd.DataFrame(
        {"scenario": list("abcde"), "customer_value": 200, "contact_cost": [0.5, 2, 5, 12, 30]}
        | {"save_rate": [0.03, 0.1, 0.2, 0.35, 0.5], "max_flagged": [None, None, 2e5, 5e4, 1e4]}
    )
    source, costs = (
        simulated_files.write_customers(directory, 1_200_000, 10, 200_000),
        directory / "plan.csv",
    )
    options = ["--costs", costs, "--out", directory / "plan.duckdb"]
    offers.to_csv(costs, index=False)
    warm_manifest_cache("--customers", simulated_files.write_customers(directory, 500, 2), *options)
    baseline = run_churnline("build", "--customers", source, *options)
    dbt_run = run_dbt(directory / "dbt.duckdb", "run", customers=f"'{source}'", costs=f"'{costs}'")
    seconds = sum_model_seconds(directory, "reason|wording")
    yield "Reasons for a million customers, within their `dbt run`", f"{seconds:.1f} s", dbt_run, ""
    offers.assign(plan="all", plan_budget=1.5e6).to_csv(costs, index=False)
    measurement = run_churnline("build", "--customers", source, *options)
    yield format_comparison(
        "A plan of five offers for them, against five lists alone", measurement, baseline
    )


def benchmark_startup(directory: Path) -> Iterator[TableRow]:
    project = directory / "one_model"
    (project / "models").mkdir(parents=True, exist_ok=True)
    (project / "models" / "one.sql").write_text("select 1 as one")
    (project / "dbt_project.yml").write_text(
        "name: one\nprofile: churnline\nflags: {send_anonymous_usage_stats: false}"
    )
    arguments = [
        "--scores",
        get_public_data("iranian_scores.csv"),
        "--out",
        directory / "small.duckdb",
    ]
    measurement = min(
        (run_churnline("build", *arguments) for _ in range(3)), key=lambda run: run.seconds
    )
    baseline = run_dbt(project / "one.duckdb", "build", project=project)
    yield format_comparison("946 scores, against a one-model `dbt build`", measurement, baseline)


def benchmark_scaling(directory: Path) -> Iterator[TableRow]:
    large, small = (
        build_scores(directory, row_count)[0] for row_count in (100_000_000, 10_000_000)
    )
    yield format_comparison("100 million scores, against 10 million", large, small)
    warm_manifest_cache(
        "--events",
        simulated_files.write_events(directory, 40_000, 40),
        "--out",
        directory / "events.duckdb",
    )
    for kind, per_customer in EVENTS_PER_CUSTOMER.items():
        large, small = (
            run_churnline("build", "--events", source, "--out", directory / "events.duckdb")
            for source in (
                simulated_files.write_events(directory, row_count, per_customer)
                for row_count in (200_000_000, 20_000_000)
            )
        )
        yield format_comparison(f"200 million events, {kind}, against 20 million", large, small)


def benchmark_other_features(directory: Path) -> Iterator[TableRow]:
    """Benchmark features that have no peer against the same build without the feature."""
    output_path = directory / "other.duckdb"
    run_churnline("build", "--analyses", "none", "--algorithm", "logistic", "--out", output_path)
    for customers in (3_000, 30_000):
        options = ["build", "--demo-customers", customers, "--out", output_path, "--analyses"]
        baseline = run_churnline(*options, "none", "--algorithm", "boosting")
        for analysis in ("backtest", "splits", "importance", "survival", "uplift"):
            measurement = run_churnline(*options, analysis, "--algorithm", "boosting")
            yield format_comparison(
                f"Demo of {customers:,} with `{analysis}`, against none", measurement, baseline
            )
        yield (
            "Its report",
            run_churnline("report", output_path, "--out", directory / "report.html"),
            "",
            "",
        )
        yield (
            "Its scores, as CSV",
            run_churnline("export", "scores", output_path, "--out", directory / "x.csv"),
            "",
            "",
        )

    run_churnline(
        "build",
        "--customers",
        simulated_files.write_customers(directory, 500, 2),
        "--out",
        output_path,
    )
    for row_count, column_count in [(1_000_000, 20), (3_000, 600)]:
        source = simulated_files.write_customers(directory, row_count, column_count)
        measurement = run_churnline(
            "build", "--customers", source, "--algorithm", "boosting", "--out", output_path
        )
        yield f"{row_count:,} customers with {column_count} columns, as CSV", measurement, "", ""

    for row_count, suffix in [(200_000, "xlsx"), (10_000_000, "csv")]:
        parquet = simulated_files.write_scores(directory, row_count)
        source = parquet.with_suffix(f".{suffix}")
        if suffix == "xlsx":
            pd.read_parquet(parquet).to_excel(source, index=False)
        else:
            simulated_files.write_scores(directory, row_count, suffix)
        measurement, baseline = (
            run_churnline("build", "--scores", file, "--out", output_path)
            for file in (source, parquet)
        )
        yield format_comparison(
            f"{row_count:,} scores as {suffix}, against Parquet", measurement, baseline
        )


def benchmark_messy_log(directory: Path) -> Iterator[TableRow]:
    """Benchmark an unsorted log with text ids and six event types, via the CLI and dbt."""
    parquet, csv = (
        simulated_files.write_messy_events(directory, kind) for kind in ("parquet", "csv")
    )
    output_path = directory / "untidy.duckdb"
    run_churnline(
        "build",
        "--events",
        simulated_files.write_events(directory, 30_000, 30),
        "--out",
        output_path,
    )
    baseline = run_churnline("build", "--events", parquet, "--out", output_path)
    yield format_comparison(
        "An untidy log as CSV, against Parquet",
        run_churnline("build", "--events", csv, "--out", output_path),
        baseline,
    )
    yield format_comparison(
        "The same by `dbt build`, against the command",
        run_dbt(output_path, "build", events=f"'{parquet}'"),
        baseline,
    )
    for relation in ("cohorts", "features", "scores", "cost_per_cutoff", "contact_list"):
        seconds = measure_query_seconds(
            output_path, f"select max(columns(*)) from churnline__{relation}"
        )
        yield f"Reading all of its `churnline__{relation}`", f"{seconds:.2f} s", "", ""


def benchmark_invoices(directory: Path) -> Iterator[TableRow]:
    options = ["--mrr-column", "mrr", "--complete-before", "2026-07-01"]
    options += ["--out", directory / "invoices.duckdb"]
    warm_manifest_cache(
        "--subscriptions", simulated_files.write_invoices(directory, 1000), *options
    )
    large, small = (
        run_churnline(
            "build", "--subscriptions", simulated_files.write_invoices(directory, count), *options
        )
        for count in (300_000, 30_000)
    )
    yield format_comparison("4 million invoices, against a tenth", large, small)


def main(names: list[str]) -> None:
    cases = {
        "events": benchmark_events,
        "scores": benchmark_scores,
        "counts": benchmark_counts,
        "start_up": benchmark_startup,
        "plan": benchmark_plan,
        "history": benchmark_history,
        "everything_else": benchmark_other_features,
        "untidy_log": benchmark_messy_log,
        "invoices": benchmark_invoices,
        "scale": benchmark_scaling,
    }
    print("| Work | churnline | Peer | Times as fast |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(os.environ.get("CHURNLINE_BENCH", temporary_directory))
        for name, case in cases.items():
            if name in names or not names:
                for row in case(directory):
                    print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
