"""Invoke dbt directly on the root project, with database tables as inputs."""

import json
import os
from unittest import mock

from churnline.engine.dbt_runner import invoke_dbt
from support.command import ROOT


def run_dbt(directory, *arguments, **settings):
    variables = {f"churnline_{name}": value for name, value in settings.items()}
    with mock.patch.dict(os.environ, CHURNLINE_DATABASE=str(directory / "churnline.duckdb")):
        return invoke_dbt(
            [
                *arguments,
                *("--project-dir", str(ROOT), "--profiles-dir", str(ROOT)),
                *(
                    "--target-path",
                    str(directory / "target"),
                    "--log-path",
                    str(directory / "logs"),
                ),
                *("--vars", json.dumps(variables)),
            ]
        )


def create_input_tables(connection, tables):
    for name, frame in tables.items():
        connection.register("frame", frame)
        connection.execute(f"create or replace table given_{name} as from frame")
