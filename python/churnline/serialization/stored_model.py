"""Copies the live model between `int_churnline__fitted_models` and `model_file`."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from duckdb import DuckDBPyRelation

from churnline.legacy.model_files import upgrade_metadata
from churnline.serialization import model_file, model_relation
from churnline.settings import get_declared_settings
from churnline.training.errors import ValidationError


def store_model(
    models: DuckDBPyRelation, metadata: DuckDBPyRelation, settings: DuckDBPyRelation
) -> pd.DataFrame:
    [(metadata_json, draft_path)] = metadata.select("facts, draft_path").fetchall()
    path = Path(draft_path) if draft_path else get_model_path(settings)
    model, probe = model_relation.load_model("live", models, settings)
    model_file.save_model(path, model, probe, json.loads(metadata_json))
    return pd.DataFrame({"path": [str(path)]})


def read_stored_metadata(settings: DuckDBPyRelation) -> str:
    """Returns JSON. Raises if `settings` define features or labels differently from the model's."""
    [(settings_json,)] = settings.set_alias("settings").select("to_json(settings)").fetchall()
    current = json.loads(settings_json)
    metadata = upgrade_metadata(model_file.read_metadata(get_model_path(settings)), current)
    for name, setting in sorted(get_declared_settings().items()):
        stored_value, current_value = (
            _format_value(values.get(name)) for values in (metadata["settings"], current)
        )
        if setting.shapes == "windows" and stored_value != current_value:
            raise ValidationError(
                f"Setting {name} is {current_value or 'unset'}, but the stored model was fitted "
                f"with {stored_value or 'it unset'}. Restore that value, or fit again."
            )
    return json.dumps(metadata | {"probe": None})


def get_model_path(settings: DuckDBPyRelation) -> Path:
    [(path,)] = settings.select("model_file").fetchall()
    return Path(path).expanduser()


def _format_value(value: Any) -> str | None:
    if value in (None, []):
        return None
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
