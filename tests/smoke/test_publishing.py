"""The published database is complete and portable, and preserves user-created objects."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pandas as pd
import pytest

from support import simulated
from support.command import build, get_build_error

CUSTOMERS = simulated.create_customers().astype({"is_churned": float})
CUSTOMERS.loc[:49, "is_churned"] = None


@pytest.fixture(scope="module")
def original(module_directory):
    return build(module_directory, customers=CUSTOMERS, algorithm="logistic")


@pytest.fixture
def published(original, tmp_path):
    return shutil.copy(original.path, tmp_path / "churnline.duckdb")


@contextmanager
def open_in_subprocess(path, read_only):
    """Hold `path` open in a subprocess, and yield a function that counts its score rows."""
    script = f"""
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only={read_only})
for _ in sys.stdin:
    print(connection.execute("select count(*) from churnline__scores").fetchall()[0][0], flush=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as process:

        def count_scores():
            print(file=process.stdin, flush=True)
            return int(process.stdout.readline())

        count_scores()
        yield count_scores


def test_views_and_macros_work_after_renaming_the_database(original, tmp_path):
    renamed = shutil.copy(original.path, tmp_path / "q3 results.db")
    views = original.fetch_column("select view_name from duckdb_views() where not internal")
    macros = ["churnline_best_cutoff(5, 1)", "churnline_cost_at(0.3, 5, 1)"]
    with (
        duckdb.connect() as attached_connection,
        duckdb.connect(shutil.copy(renamed, tmp_path / "b.db")) as direct_connection,
    ):
        attached_connection.execute(f"attach '{renamed}' as other (read_only)")
        for view in views:
            expected = original.fetch_rows(f"from {view} order by all")
            assert direct_connection.execute(f"from {view} order by all").fetchall() == expected
            assert (
                attached_connection.execute(f"from other.{view} order by all").fetchall()
                == expected
            )
        # DuckDB resolves a macro's tables in the caller's database, not in the macro's.
        attached_connection.execute("use other")
        for macro in macros:
            expected = original.fetch_rows(f"from {macro} order by all")
            assert direct_connection.execute(f"from {macro} order by all").fetchall() == expected
            assert attached_connection.execute(f"from {macro} order by all").fetchall() == expected


@pytest.mark.slow
def test_open_reader_does_not_block_a_build_and_keeps_its_snapshot(published, tmp_path):
    with open_in_subprocess(published, read_only=True) as count_scores:
        rebuilt = build(tmp_path, scores=simulated.create_scores(200))
        assert count_scores() == 400
    assert rebuilt.fetch_value("select count(*) from churnline__scores") == 200


def test_database_open_for_writing_is_rejected(published, tmp_path):
    with open_in_subprocess(published, read_only=False):
        assert "open for writing" in get_build_error(tmp_path, scores=simulated.create_scores())


@pytest.mark.slow
def test_rebuild_preserves_user_objects_and_drops_obsolete_relations(published, tmp_path):
    with duckdb.connect(published) as connection:
        connection.execute(
            """
            create table churnline__notes (id integer primary key, note varchar);
            insert into churnline__notes values (1, 'keep');
            create schema mine;
            create view mine.sizes as select count(*) from churnline__scores;
            """
        )
    for row_count in (200, 300):
        rebuilt = build(tmp_path, scores=simulated.create_scores(row_count))
        assert rebuilt.fetch_rows("from churnline__notes") == [(1, "keep")]
        assert rebuilt.fetch_value("from mine.sizes") == row_count
        assert rebuilt.fetch_value("select flagged from churnline_cost_at(0, 5, 1)") == row_count
        assert "churnline__features" not in rebuilt.fetch_column("show tables")


def test_failed_build_preserves_the_previous_database(published, tmp_path):
    before = published.read_bytes()
    get_build_error(tmp_path, scores=simulated.create_scores(12))
    assert published.read_bytes() == before


def test_output_does_not_overwrite_a_non_database_file(tmp_path):
    assert "not a DuckDB database" in get_build_error(
        tmp_path, scores="score\n1\n", out="scores.csv"
    )
    assert (tmp_path / "scores.csv").read_text() == "score\n1\n"


def test_launch_with_900_features_finishes_within_the_timeout(published, tmp_path):
    """Adds the columns to the stored views, since a build with 900 features takes a minute."""
    feature_expressions = ", ".join(
        f"case when abs(usage) < 1e38 then usage + {n} end as f{n}" for n in range(900)
    )
    with duckdb.connect(published) as connection:
        views = dict(connection.execute("select view_name, sql from duckdb_views()").fetchall())
        for name, old, new in [
            ("int_churnline__model_rows", "SELECT ", f"SELECT {feature_expressions}, "),
            (
                "churnline__launch_rows",
                "features.plan",
                ", ".join(f"features.f{n}" for n in range(900)),
            ),
        ]:
            connection.execute(f"drop view {name}; {views[name].replace(old, new, 1)}")
    # Use a subprocess for the timeout, since DuckDB cannot be interrupted during query planning.
    command = [sys.executable, "-m", "churnline", "launch", "may", "--scenario=miss_5x"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=30)
    launch_rows = pd.read_parquet(tmp_path / "campaigns")
    usage = CUSTOMERS.set_index("customer_id").usage[launch_rows.customer_id]
    assert list(launch_rows.f899) == list(usage + 899) != []
