"""Generate files from the declarations of settings, relations, findings and features."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import yaml

from churnline.settings import INPUTS
from inline_conditions import render_anchors

ROOT = Path(__file__).parents[1]
# Everything after the line that matches this pattern is generated.
_MARKER_PATTERN = re.compile(r"^.*Made from .* by `make generated`.*\n", re.MULTILINE)

# The subdirectories of models/, in dependency order.
LAYERS = {
    "demo": "The simulated business",
    "staging": "Inputs",
    "cohorts": "Cohorts and splits",
    "features": "Features",
    "scoring": "Models",
    "campaigns": "Campaigns",
    "costs": "Costs",
    "counts": "Confusion counts",
    "calibration": "Scores and probabilities",
    "decisions": "Historical evaluation",
    "lists": "Contact list",
    "analyses": "Analyses",
    "runs": "The build",
    "findings": "Findings",
    "panel": "The panel",
}

Declaration = dict[str, Any]


def generate_files() -> dict[Path, str]:
    [model] = _read_yaml(ROOT / "models" / "staging" / "_settings.yml")["models"]
    settings = [column | column["config"]["meta"] for column in model["columns"]]
    lines_by_path = {
        ROOT / "dbt_project.yml": _render_vars(settings),
        next((ROOT / "models").rglob("_run_info.yml")): _render_run_info_columns(settings),
        ROOT / "docs" / "settings.md": _render_settings_page(settings),
        ROOT / "docs" / "relations.md": _render_relations_page(),
        ROOT / "docs" / "findings.md": _render_findings_page(),
        ROOT / "docs" / "features.md": _render_features_page(),
    }
    contents = {
        path: _read_header(path) + "\n".join(lines) + "\n" for path, lines in lines_by_path.items()
    }
    for path in (ROOT / "models" / "_python_models.yml", ROOT / "seeds" / "_seeds.yml"):
        contents[path] = render_anchors(path, ROOT / "macros")
    return contents


def read_findings_catalogue() -> dict[str, dict[str, Declaration]]:
    return _read_catalogue("findings", "get_findings_catalogue")


def _read_catalogue(directory: str, macro: str) -> dict[str, dict[str, Declaration]]:
    return_values: list[Any] = []
    source = (ROOT / "macros" / directory / "catalogue.sql").read_text()
    environment = jinja2.Environment(extensions=["jinja2.ext.do"])
    getattr(environment.from_string(source).make_module({"return": return_values.append}), macro)()
    return dict(return_values[0])


def _read_header(path: Path) -> str:
    text = path.read_text()
    [marker] = _MARKER_PATTERN.finditer(text)
    return text[: marker.end()]


def _read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _format_inline_yaml(value: object) -> str:
    return yaml.safe_dump([value], default_flow_style=True, width=1000, sort_keys=False)[1:-2]


def _render_vars(settings: list[Declaration]) -> Iterator[str]:
    for setting in settings:
        yield f"    churnline_{setting['name']}: {_format_inline_yaml(setting['default'])}"
    names = " ".join([*INPUTS, *(setting["name"] for setting in settings)])
    yield "    # Jinja cannot list a package's vars, which it must to refuse a misspelt one."
    yield "    churnline__names: >-"
    yield from (f"      {line}" for line in re.findall(r"(\S.{0,90})(?: |$)", names))


def _render_run_info_columns(settings: list[Declaration]) -> Iterator[str]:
    for setting in settings:
        name = setting["name"]
        column = {"name": name, "data_type": setting["data_type"], "description": "As it was set."}
        yield f"      - {_format_inline_yaml(column)}"


def _render_settings_page(settings: list[Declaration]) -> Iterator[str]:
    for setting in settings:
        if "section" in setting:
            yield from _render_table_header(setting["section"], "Setting", "Default", "Meaning")
        default = (
            ""
            if setting["default"] in (None, [])
            else f"`{_format_inline_yaml(setting['default'])}`"
        )
        yield f"| `{setting['name']}` | {default} | {setting['description']} |"


def _render_relations_page() -> Iterator[str]:
    for directory, title in LAYERS.items():
        models = [
            model
            for path in sorted((ROOT / "models" / directory).rglob("*.yml"))
            for model in _read_yaml(path).get("models", [])
            if model["name"].startswith("churnline_")
        ]
        if models:
            yield from _render_table_header(title, "Relation", "Holds")
        for model in sorted(models, key=lambda model: model["name"]):
            yield f"| `{model['name']}` | {model['description']} |"


def _render_findings_page() -> Iterator[str]:
    for topic, entries in read_findings_catalogue().items():
        yield from _render_table_header(topic, "Finding", "Severity", "Message", "What to do")
        for name, entry in entries.items():
            message_template, advice = (
                re.sub(r"\{(\w+).*?\}", r"*[\1]*", " ".join(entry.get(field, "").split()))
                for field in ("message", "advice")
            )
            yield f"| `{name}` | {entry['severity']} | {message_template} | {advice} |"


def _render_features_page() -> Iterator[str]:
    placeholders = {"days": "N", "event": "activity", "events": "events", "column": "COLUMN"}
    for name, entries in _read_catalogue("features", "get_feature_catalogue").items():
        yield from _render_table_header(f"From {name}", "Feature", "Meaning")
        for feature, entry in entries.items():
            yield f"| `{feature}` | {entry['description'].format(**placeholders)} |"


def _render_table_header(title: str, *columns: str) -> list[str]:
    return ["", f"## {title}", "", f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]


if __name__ == "__main__":
    for file, content in generate_files().items():
        # A newer dbt_project.yml would make `make` reinstall the environment.
        if file.read_text() != content:
            file.write_text(content)
