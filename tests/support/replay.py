"""Property test support: build once with dbt, then rerun the compiled SQL on new input rows."""

import runpy
from types import SimpleNamespace

import duckdb

from support.command import ROOT
from support.lazy_build import LazyBuild

# Not rerun, since a test case may have fewer rows than it allows.
_CLASS_COUNT_CHECK = "int_churnline__class_count_validation"


class Replay(LazyBuild):
    """Reruns compiled models in under a second, skipping hooks and Jinja-time logic.

    `tables` maps input names to DataFrames. `models` lists every model that the tests read.
    """

    def __init__(self, directory, tables, models, **settings):
        self._open(directory, settings, tables)
        with duckdb.connect(self.inputs_path) as connection:
            _write_tables(connection, tables)
        results = self.project.run(f"+{name}" for name in models)
        self._compiled = {result.node.name: result.node for result in results}
        self._built.update(self._compiled)

    def replace_inputs(self, **tables):
        with self.connect() as connection:
            _write_tables(connection, tables)
        self._built.clear()
        return self

    def _execute(self, names):
        with self.connect() as connection:
            for model in (self._compiled[name] for name in names):
                if model.config.materialized != "table" or model.name == _CLASS_COUNT_CHECK:
                    continue
                query = model.compiled_code
                if model.language == "python":
                    function = runpy.run_path(ROOT / model.original_file_path)["model"]
                    frame = function(SimpleNamespace(ref=connection.table), connection)
                    connection.register("returned", frame)
                    query = "from returned"
                connection.execute(f"create or replace table {model.name} as {query}")


def _write_tables(connection, tables):
    for name, frame in tables.items():
        connection.register("frame", frame)
        connection.execute(f"create or replace table inputs.{name} as from frame")
