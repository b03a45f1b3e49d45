"""Reads and writes the file of the setting `model_file`."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from churnline.errors import ChurnlineError
from churnline.serialization import archive
from churnline.serialization.custom_estimator import deserialize_estimator
from churnline.state.models import replace_model
from churnline.training.errors import ValidationError
from churnline.training.model import Model
from churnline.writers.files import create_sibling_temp_directory


def save_model(path: Path, model: Model, features: pd.DataFrame, metadata: dict[str, Any]) -> None:
    """Replaces `path`, and keeps a backup of a different model that it held."""
    data = archive.write_archive(model, features, metadata)
    try:
        with create_sibling_temp_directory(path) as directory:
            (directory / "model").write_bytes(data)
            with replace_model(directory / "model", path):
                pass
    except ChurnlineError as error:
        raise ValidationError(str(error)) from error


def read_file(path: Path) -> bytes:
    if not path.exists():
        raise ValidationError(
            f"There is no model file {path}. Build once without score_only to create it."
        )
    try:
        return path.read_bytes()
    except OSError as error:
        raise ValidationError(
            f"{path} cannot be read: {error.strerror}. Check model_file."
        ) from error


def read_metadata(path: Path) -> dict[str, Any]:
    return archive.read_metadata(read_file(path), path)


def load_model(path: Path, estimator: Any) -> tuple[Model, pd.DataFrame]:
    """Returns the model and its probe rows. `estimator` is that of the settings, or None."""
    return archive.read_archive(read_file(path), path, partial(deserialize_estimator, estimator))
