"""Benchmark the panel on local Spark and on DuckDB, assert equality and report shuffle size."""

import json
import os
import tempfile
from pathlib import Path

import duckdb

import simulated_files
from measure import run_churnline, run_dbt
from support.cluster import configure_local_cluster

DIFFERENCES_QUERY = """
    with spark as (select * exclude (churnline_origin) from read_parquet(?)),
    alone as (select * exclude (churnline_origin) from churnline__panel)
    select (select count(*) from spark), count(*)
    from ((from spark except all from alone) union all (from alone except all from spark))
"""


def sum_shuffle_bytes(event_logs: Path) -> int:
    lines = (line for log in event_logs.iterdir() for line in log.read_text().splitlines())
    return sum(
        event["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"]
        for event in map(json.loads, lines)
        if "Task Metrics" in event
    )


def benchmark_panel(event_count: int, input_directory: Path, directory: Path) -> list[str]:
    source, log_directory, panel = (
        simulated_files.write_events(input_directory, event_count, 25),
        directory / "logs",
        directory / "panel",
    )
    log_directory.mkdir()
    options = {
        "spark.sql.shuffle.partitions": 16,
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": log_directory,
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    master = configure_local_cluster(directory, 4096, options)
    spark_run = run_churnline("panel", "--events", source, "--spark", master, "--out", panel)
    shuffle_bytes, panel_bytes = (
        sum_shuffle_bytes(log_directory),
        sum(file.stat().st_size for file in panel.iterdir()),
    )

    database = directory / "alone.duckdb"
    duckdb_run = run_dbt(database, "run", "--select", "+churnline__panel", events=f"'{source}'")
    with duckdb.connect(database, read_only=True) as connection:
        [(row_count, difference_count)] = connection.execute(
            DIFFERENCES_QUERY, [f"{panel}/*.parquet"]
        ).fetchall()
    assert difference_count == 0
    return [
        *(f"{count:,}" for count in (event_count, row_count)),
        *(f"{size / 1e6:,.0f} MB" for size in (panel_bytes, shuffle_bytes)),
        *(f"{run.seconds:.0f} s" for run in (spark_run, duckdb_run)),
    ]


def main() -> None:
    print("| Events | Panel rows | Panel | Shuffled | Spark | DuckDB |")
    print("|---" * 6 + "|")
    for event_count in (2_000_000, 20_000_000):
        with tempfile.TemporaryDirectory() as directory:
            input_directory = Path(os.environ.get("CHURNLINE_BENCH", directory))
            print(
                f"| {' | '.join(benchmark_panel(event_count, input_directory, Path(directory)))} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
