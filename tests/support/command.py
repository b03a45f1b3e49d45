"""Run the CLI in this process, to avoid importing dbt for each command."""

import io
import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pandas as pd
import pytest

from churnline.cli import main
from churnline.settings import INPUTS, to_flag
from support.database import Database

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
FORMATS = ROOT / "tests" / "fixtures" / "formats"


def get_public_data(name):
    path = Path(os.environ.get("CHURNLINE_DATA", ROOT.parent / "shared" / "data")) / name
    if not path.exists():
        pytest.skip(f"{name} is not there. Set CHURNLINE_DATA to the folder that holds it.")
    return path


def run_command(*arguments):
    stdout, stderr = io.StringIO(), io.StringIO()
    with redirect_stdout(stdout), redirect_stderr(stderr):
        exit_code = main([str(argument) for argument in arguments])
    return exit_code, stdout.getvalue(), stderr.getvalue()


def build(directory, *arguments, out="churnline.duckdb", **settings):
    exit_code, stdout, message = _run_build(directory, out, arguments, settings)
    assert exit_code == 0, message
    return Database(directory / out, stdout)


def get_build_error(directory, *arguments, out="churnline.duckdb", **settings):
    """Assert that the build exits with code 2, and return its one-line error message."""
    exit_code, stdout, message = _run_build(directory, out, arguments, settings)
    assert (exit_code, stdout) == (2, ""), message
    assert message.count("\n") == 1
    return message


def _run_build(directory, out, arguments, settings):
    flags = [
        f"{to_flag(name)}={write_input(directory, name, value) if name in INPUTS else value}"
        for name, value in settings.items()
    ]
    return run_command("build", *arguments, *flags, "--out", directory / out)


def write_input(directory, name, content):
    """Return the input's path. `content` is a Path, a DataFrame, or CSV text or bytes."""
    if isinstance(content, Path):
        return content
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    path = directory / f"{name}.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
