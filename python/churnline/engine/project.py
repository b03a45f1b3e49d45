"""Runs the dbt project in a temporary directory, isolated from the user's dbt configuration."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from churnline.database import NO_VACUUM
from churnline.engine.dbt_runner import Manifest, invoke_dbt
from churnline.engine.manifest_cache import get_cached_manifest
from churnline.locations import PROJECT_DIR
from churnline.settings import Value

_TARGET = "churnline_command"
# The inputs that enable no model, and so are excluded from the manifest cache key.
_RUN_TIME_INPUTS = ("costs", "file_notes")


class DuckDBProject:
    """The dbt project bound to one set of inputs and settings. It builds into `database`."""

    def __init__(
        self,
        directory: Path,
        settings: Mapping[str, Value],
        inputs_database: Path,
        input_names: Iterable[str],
    ) -> None:
        self.database = directory / "churnline.duckdb"
        target = _load_target("duckdb")
        target["path"] = _escape_jinja(str(self.database))
        target["attach"] = [
            {"path": _escape_jinja(str(inputs_database)), "alias": "inputs", "read_only": True}
        ]
        # A crash loses only a temporary file, and publishing syncs the whole file to disk.
        target["config_options"] |= NO_VACUUM | {"fsync_mode": "none"}
        self._options = _prepare_dbt_options(directory, target)
        self._settings = settings
        self._inputs = {name: f"inputs.{name}" for name in input_names}
        self._is_seeded = False

    @cached_property
    def manifest(self) -> Manifest:
        graph_vars = _serialize_vars(
            {name: table for name, table in self._inputs.items() if name not in _RUN_TIME_INPUTS}
            | _select_graph_settings(self._settings)
        )
        return get_cached_manifest(
            graph_vars, parse=lambda: invoke_dbt(["parse", *self._options, "--vars", graph_vars])
        )

    def run(self, selectors: Iterable[str] = ("*",)) -> Any:
        """Skips dbt tests: the models validate the inputs, and the tests check only package SQL."""
        variables = _serialize_vars({**self._settings, **self._inputs})
        options = [*self._options, "--vars", variables]
        if not self._is_seeded and _has_seeds(self.manifest):
            invoke_dbt(["seed", *options], self.manifest)
            self._is_seeded = True
        return invoke_dbt(["run", *options, "--select", " ".join(selectors)], self.manifest)


def run_on_spark(
    temp_directory: Path, settings: Mapping[str, Value], inputs: Iterable[str]
) -> None:
    """Builds the panel in this process's Spark session, from its tables `inputs.NAME`."""
    variables = _serialize_vars({**settings, **{name: f"inputs.{name}" for name in inputs}})
    options = [*_prepare_dbt_options(temp_directory, _load_target("spark")), "--vars", variables]
    manifest = invoke_dbt(["parse", *options])
    if _has_seeds(manifest):
        invoke_dbt(["seed", *options], manifest)
    invoke_dbt(["run", *options, "--select", "+churnline__panel"], manifest)


def _has_seeds(manifest: Manifest) -> bool:
    return any(str(node.resource_type) == "seed" for node in manifest.nodes.values())


def _select_graph_settings(settings: Mapping[str, Value]) -> dict[str, Value]:
    """Returns the settings that enable models. One that matters only by its presence is "set"."""
    conditions = (PROJECT_DIR / "macros" / "project" / "enabling.sql").read_text(encoding="utf-8")
    graph_settings: dict[str, Value] = {}
    for macro, name in re.findall(r"(\w*setting\w*)\('(\w+)'\)", conditions):
        if name in settings and macro != "is_setting_given":
            graph_settings[name] = settings[name]
        elif str(settings.get(name)).lower() not in ("none", "false", "[]", ""):
            graph_settings[name] = "set"
    return graph_settings


def _load_target(name: str) -> dict[str, Any]:
    profiles = yaml.safe_load((PROJECT_DIR / "profiles.yml").read_bytes())
    return dict(profiles["churnline"]["outputs"][name])


def _prepare_dbt_options(temp_directory: Path, target: dict[str, Any]) -> list[str]:
    profiles = {"churnline": {"target": _TARGET, "outputs": {_TARGET: target}}}
    (temp_directory / "profiles.yml").write_text(yaml.safe_dump(profiles), encoding="utf-8")
    return [
        *("--project-dir", str(PROJECT_DIR)),
        *("--profiles-dir", str(temp_directory)),
        *("--target-path", str(temp_directory / "target")),
        *("--log-path", str(temp_directory / "logs")),
        "--no-partial-parse",
        "--no-write-json",
    ]


def _serialize_vars(values: Mapping[str, Value]) -> str:
    return yaml.safe_dump(
        {f"churnline_{name}": _escape_jinja(value) for name, value in values.items()}
    )


def _escape_jinja(value: Value) -> Value:
    """Escapes a string, which dbt renders as a template. dbt does not render list items."""
    if not isinstance(value, str) or "{" not in value:
        return value
    return "{{ " + json.dumps(value, ensure_ascii=False) + " }}"
