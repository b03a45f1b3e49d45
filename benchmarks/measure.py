"""Run a command and measure its wall time, peak memory and stdout."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb

from support.command import ROOT

BIN = Path(sys.executable).parent

# A child's ru_maxrss starts at its parent's RSS, so a minimal launcher process is the parent.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print("", time.perf_counter() - started, peak, sep="\\n", end="")
"""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    gigabytes: float
    stdout: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.1f} GB"


def measure_command(*command: object, **environment: str) -> Measurement:
    launcher_command = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    completed_process = subprocess.run(
        launcher_command,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        check=True,
    )
    stdout, seconds, peak_rss = completed_process.stdout.rsplit("\n", 2)
    # Kilobytes on Linux, and bytes on macOS.
    return Measurement(
        float(seconds), int(peak_rss) / (1e9 if sys.platform == "darwin" else 1e6), stdout
    )


def run_churnline(*arguments: object) -> Measurement:
    return measure_command(BIN / "churnline", *arguments)


def run_peer(name: str, source: Path) -> Measurement:
    return measure_command(sys.executable, "-m", f"peers.{name}", source, source.parent)


def run_dbt(
    database: Path, *arguments: object, project: Path = ROOT, **settings: object
) -> Measurement:
    """Measure a dbt command after `dbt parse` has populated the partial parse cache."""
    variables = json.dumps({f"churnline_{name}": value for name, value in settings.items()})
    options = [
        *("--project-dir", project, "--profiles-dir", ROOT, "--vars", variables, "--quiet"),
        *("--target-path", database.parent / project.name, "--log-path", database.parent / "logs"),
    ]
    database.unlink(missing_ok=True)
    measure_command(BIN / "dbt", "parse", *options, CHURNLINE_DATABASE=str(database))
    return measure_command(BIN / "dbt", *arguments, *options, CHURNLINE_DATABASE=str(database))


def measure_query_seconds(database: Path, query: str) -> float:
    """Return the median latency of seven runs on one open connection, as a dashboard uses."""
    durations = []
    with duckdb.connect(database, read_only=True) as connection:
        for _ in range(7):
            started = time.perf_counter()
            connection.execute(query).fetchall()
            durations.append(time.perf_counter() - started)
    return sorted(durations)[3]
