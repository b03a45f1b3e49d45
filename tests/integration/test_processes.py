"""Stored files stay intact after a killed process, a full disk or concurrent processes."""

import os
import resource
import signal
import subprocess
import sys
import time

import duckdb
import pytest

import churnline
from support import simulated
from support.command import build

BUILT_AT_QUERY = "select built_at from churnline__run_info"


@pytest.fixture
def published(tmp_path):
    published = build(tmp_path, scores=simulated.create_scores())
    with duckdb.connect(published.path) as connection:
        connection.execute("create table notes as select 'mine' as note")
    return published


def start_build(directory, **options):
    return start_command(directory, "build", "--scores", "scores.csv", **options)


def start_command(directory, *arguments, **options):
    command = [sys.executable, "-m", "churnline", *arguments]
    return subprocess.Popen(
        command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )


def create_file_size_limiter(size):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit_file_size


def test_killed_build_preserves_output_and_next_build_removes_temporary_files(published, tmp_path):
    before = published.path.read_bytes()
    with start_build(tmp_path) as process:
        while not list(tmp_path.glob(".churnline-*/churnline.duckdb")):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert published.path.read_bytes() == before

    build(tmp_path, scores=simulated.create_scores())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["churnline.duckdb", "scores.csv"]


@pytest.mark.parametrize("disk_space_fraction", [0.2, 0.95])
def test_full_disk_preserves_the_published_database(published, tmp_path, disk_space_fraction):
    before = published.path.read_bytes()

    limit = create_file_size_limiter(int(len(before) * disk_space_fraction))
    with start_build(tmp_path, preexec_fn=limit) as process:
        message = process.stderr.read().decode()
    assert (process.returncode, "File too large" in message, "Traceback" in message) == (
        1,
        True,
        False,
    )
    assert published.path.read_bytes() == before


def test_concurrent_builds_both_succeed(published, tmp_path):
    before = published.fetch_value(BUILT_AT_QUERY)
    with start_build(tmp_path) as first, start_build(tmp_path) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert published.fetch_value(BUILT_AT_QUERY) > before
    assert published.fetch_value("from notes") == "mine"


def test_export_to_full_disk_reports_the_path_and_leaves_no_file(published, tmp_path):
    for output_name in ["all.csv", "all.parquet", "all.xlsx"]:
        with start_command(
            tmp_path,
            "export",
            "scores",
            "--out",
            output_name,
            preexec_fn=create_file_size_limiter(2000),
        ) as process:
            [message] = process.stderr.read().decode().splitlines()
        assert (process.returncode, output_name in message, "File too large" in message) == (
            1,
            True,
            True,
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["churnline.duckdb", "scores.csv"]


KILL_ON_HARDLINK_SCRIPT = """
import os, pathlib, signal, sys
from churnline.cli import main
pathlib.Path.hardlink_to = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main(sys.argv[1:])
"""


def test_history_survives_killed_and_concurrent_builds(tmp_path):
    simulated.create_dated_scores(1).to_csv(tmp_path / "scores.csv", index=False)
    flags = ["build", "--scores=scores.csv", "--history=history"]
    commands = [["-c", KILL_ON_HARDLINK_SCRIPT], ["-m", "churnline"], ["-m", "churnline"]]
    processes = [
        subprocess.Popen([sys.executable, *command, *flags], cwd=tmp_path) for command in commands
    ]
    assert [process.wait() for process in processes] == [-signal.SIGKILL, 0, 0]
    query = f"select count(*) from '{tmp_path}/history/*.parquet' where arm is null group by run_id"
    assert duckdb.sql(query).fetchall() == [(401,), (401,)]
    database = build(
        tmp_path, scores=simulated.create_dated_scores(2), history=tmp_path / "history"
    )
    assert database.fetch_value("select count(*) from churnline__score_history") == 800


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_killed_write_leaves_no_temporary_file(tmp_path, signal_number):
    existing_file = tmp_path / "list.csv"
    existing_file.write_text("old")
    script = """
import pathlib, sys, time
from churnline.writers.files import replace_atomically
with replace_atomically(pathlib.Path(sys.argv[1])) as temporary_file:
    print(temporary_file.write_text("customers"), flush=True)
    time.sleep(60)
"""
    command = [sys.executable, "-c", script, existing_file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdout.readline() == b"9\n"
        os.killpg(process.pid, signal_number)
    deadline = time.monotonic() + 20
    while len(list(tmp_path.iterdir())) > 1 and time.monotonic() < deadline:
        time.sleep(0.02)
    assert (list(tmp_path.iterdir()), existing_file.read_text()) == ([existing_file], "old")


def test_closed_pipe_and_ascii_locale_do_not_fail_a_build(tmp_path):
    simulated.create_scores().to_csv(tmp_path / "scores.csv", index=False)
    (tmp_path / "costs.csv").write_bytes("scenario,cost_fn,cost_fp\nrückruf,5,1".encode())
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [
        sys.executable,
        "-m",
        "churnline",
        "build",
        "--scores=scores.csv",
        "--costs=costs.csv",
    ]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | ascii_locale,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert list(churnline.open(tmp_path / "churnline.duckdb").scenarios.scenario) == ["rückruf"]
