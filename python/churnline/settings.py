"""Setting declarations from the dbt project, and parsing of the user's values."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from churnline.errors import BadInputError
from churnline.locations import PROJECT_DIR

Value = str | list[str] | dict[str, Any]
# Paths by input name. Only `events` may have more than one.
Sources = Mapping[str, list[str]]

INPUTS = {
    "scores": "Scores from any model, with outcomes.",
    "customers": "One labelled row per customer.",
    "events": "An activity log. Repeat the flag for each additional log.",
    "subscriptions": "Subscription periods, with or without events.",
    "panel": "Labelled, dated rows built elsewhere.",
    "attributes": "A history table, joined as of each prediction date.",
    "extra_features": "Custom features, by customer and prediction date.",
    "exchange_rates": "The rate of each currency in subscriptions to the currency of costs.",
    "costs": "Cost scenarios. By default, a false negative costs 2, 5 and 10 false positives.",
    "campaigns": "The directory of launched campaigns, or a trial that was run elsewhere.",
    "owners": "Each owner's capacity, which overrides max_flagged_per_owner in costs.",
    "contacts": "The call log, with a row for each attempt to reach a customer.",
    "suppress": "Customers who must never be on a contact list.",
}
# The inputs that a panel is built from.
HISTORY_INPUTS = ("events", "subscriptions", "attributes", "extra_features", "exchange_rates")

_PATH_SETTINGS = ("model_file", "spill_folder", "history")
_BOOLEAN_ALIASES = {
    "yes": "true",
    "on": "true",
    "1": "true",
    "no": "false",
    "off": "false",
    "0": "false",
}


@dataclass(frozen=True)
class Setting:
    name: str
    help: str
    default: Any
    is_list: bool
    # `windows` or `panel`; see models/staging/_settings.yml.
    shapes: str | None


@cache
def get_declared_settings() -> dict[str, Setting]:
    model = _read_project_file("models/staging/_settings.yml")["models"][0]
    return {
        column["name"]: Setting(
            name=column["name"],
            help=column["description"],
            default=column["config"]["meta"]["default"],
            is_list=column["data_type"].endswith("[]"),
            shapes=column["config"]["meta"].get("shapes"),
        )
        for column in model["columns"]
    }


def read_settings_file(path: Path) -> dict[str, Value]:
    """Returns the file's values as strings, with relative paths resolved against its directory."""
    try:
        with path.open("rb") as file:
            raw_values = yaml.load(file, _TextLoader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise BadInputError(f"Cannot read the settings file {path}: {error}") from error
    if not isinstance(raw_values, dict):
        raise BadInputError(
            f"{path} is not a settings file, which has lines such as `gap_days: 7`. Pass a data "
            "file after its flag, as in --scores FILE."
        )

    values: dict[str, Value] = {}
    for name, value in raw_values.items():
        if name not in INPUTS and name not in get_declared_settings():
            raise create_unknown_setting_error(name, where=f" in {path}")
        if value in ("", "~", "null"):
            continue
        _validate_value_type(name, value, path)
        is_path = name in INPUTS or (name in _PATH_SETTINGS and _parse_boolean(value) is None)
        values[name] = _resolve_relative_path(path, value) if is_path else value
    return values


def _resolve_relative_path(settings_file: Path, value: str | list[str]) -> Value:
    if isinstance(value, list):
        return [str(_resolve_relative_path(settings_file, item)) for item in value]
    return str(settings_file.parent / Path(value).expanduser())


def split_inputs_and_settings(
    values: Mapping[str, Value],
) -> tuple[dict[str, list[str]], dict[str, Value]]:
    sources = {name: to_list(value) for name, value in values.items() if name in INPUTS}
    settings = {name: value for name, value in values.items() if name not in INPUTS}
    for name, value in settings.items():
        if isinstance(get_declared_settings()[name].default, bool):
            settings[name] = _BOOLEAN_ALIASES.get(str(value).lower(), value)
    for name in settings.keys() & _PATH_SETTINGS:
        match _parse_boolean(settings[name]):
            case False:
                del settings[name]
            case True if name == "history":
                settings[name] = "true"
            case True:
                raise BadInputError(f'Setting {name} is "{settings[name]}". It must be a path.')
    return sources, settings


def _parse_boolean(value: Value) -> bool | None:
    """Returns None unless `value` is a word for true or false. A path of digits is not one."""
    text = str(value).lower()
    return (
        None
        if text.isdecimal()
        else {"true": True, "false": False}.get(_BOOLEAN_ALIASES.get(text, text))
    )


def to_list(value: Value) -> list[str]:
    return value if isinstance(value, list) else [str(value)]


def create_unknown_setting_error(raw_name: str, where: str = "") -> BadInputError:
    name = raw_name.lstrip("-").replace("-", "_")
    close_matches = difflib.get_close_matches(name, [*INPUTS, *get_declared_settings()], n=1)
    suggestions = [to_flag(match) if raw_name.startswith("-") else match for match in close_matches]
    hint = f"Did you mean {suggestions[0]}?" if suggestions else "See churnline build --help."
    return BadInputError(f"Unknown setting {raw_name}{where}. {hint}")


def to_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _validate_value_type(name: str, value: object, path: Path) -> None:
    if name == "algorithm_params" and isinstance(value, dict):
        return
    accepts_list = name == "events" or (
        name not in INPUTS and get_declared_settings()[name].is_list
    )
    items = value if accepts_list and isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        expected = "a list of values" if accepts_list else "a single value"
        raise BadInputError(f"Setting {name} in {path} must be {expected}.")


def _read_project_file(name: str) -> Any:
    return yaml.load(
        (PROJECT_DIR / name).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )


class _TextLoader(yaml.BaseLoader):
    """Loads scalars as strings: YAML would parse the label `No` as false, the seed `010` as 8."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = [key.value for key, _ in node.value]
        for name in names:
            if names.count(name) > 1:
                raise yaml.YAMLError(f"{name} is set twice. Keep one.")
        return super().construct_mapping(node, deep)
