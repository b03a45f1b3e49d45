"""A build in which dbt runs only the models that a test reads."""

import re
import tempfile
from functools import cache
from pathlib import Path

import duckdb
import pytest

from churnline.api.building import merge_settings
from churnline.engine.build import create_inputs_database
from churnline.engine.project import DuckDBProject
from churnline.engine.resources import apply_resource_defaults
from churnline.errors import BadInputError
from churnline.settings import INPUTS, split_inputs_and_settings
from churnline.sql import quote_literal
from support.command import ROOT, write_input
from support.database import Database


class LazyBuild(Database):
    """Accepts the inputs and settings of `build`. Each query builds the models it references."""

    def __init__(self, directory, settings_file=None, **values):
        directory = Path(tempfile.mkdtemp(dir=directory))
        for name in INPUTS & values.keys():
            if not isinstance(values[name], list | dict):
                values[name] = write_input(directory, name, values[name])
        sources, settings = split_inputs_and_settings(
            merge_settings(settings_file, values, directory)
        )
        # Test processes already occupy every core.
        settings = apply_resource_defaults({"threads": 1} | settings)
        inputs = directory / "inputs.duckdb"
        self._open(directory, settings, create_inputs_database(inputs, sources, settings, []))

    def _open(self, directory, settings, input_names):
        self.inputs_path = directory / "inputs.duckdb"
        self.project = DuckDBProject(directory, settings, self.inputs_path, input_names)
        self.path = self.project.database
        self._built = set()
        self._connection = None

    @property
    def models(self):
        nodes = self.project.manifest.nodes.values()
        return {node.name: node for node in nodes if node.resource_type == "model"}

    def run(self, *names):
        """Builds these models and their ancestors, each at most once. With no names, builds all."""
        missing = self._list_unbuilt(names or self.models)
        if missing:
            self._execute(missing)
            self._built.update(missing)
        return self

    def connect(self):
        # Opening a database takes longer than most queries, so it stays open until dbt needs it.
        if not self._connection:
            self._connection = duckdb.connect(self.path, config={"fsync_mode": "none"})
            self._connection.execute(f"attach {quote_literal(self.inputs_path)} as inputs")
        return self._connection.cursor()

    def _prepare(self, query):
        if names := self.models.keys() & re.findall(r"\w*churnline_\w+", query):
            self.run(*names)

    def _get_findings_relations(self, name):
        """Prefer the models that raise `name`; they have fewer ancestors than their union."""
        return _list_models_raising(name) & self.models.keys() or {"churnline__findings"}

    def _execute(self, names):
        if self._connection:
            self._connection.close()
            self._connection = None
        self.project.run(names)

    def _list_unbuilt(self, names):
        """Return the unbuilt models among `names` and their ancestors, in topological order."""
        models, unbuilt = self.models, {}

        def visit(name):
            if name in models and name not in self._built and name not in unbuilt:
                for parent in models[name].depends_on.nodes:
                    visit(parent.rpartition(".")[2])
                unbuilt[name] = None

        for name in names:
            visit(name)
        return list(unbuilt)


def get_model_error(directory, model, settings_file=None, **values):
    """Returns the validation message that `model`, or one of its ancestors, raises."""
    with pytest.raises(BadInputError) as raised:
        LazyBuild(directory, settings_file, **values).run(model)
    return str(raised.value)


@cache
def _list_models_raising(finding):
    paths = (ROOT / "models" / "findings").glob("int_*_findings.sql")
    return {path.stem for path in paths if f"'{finding}'" in path.read_text()}
