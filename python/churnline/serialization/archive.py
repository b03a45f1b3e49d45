"""A fitted model as a zip archive of JSON and arrays, as docs/stored-models.md describes."""

import dataclasses
import io
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
import pandas as pd

from churnline.legacy.model_files import read_format_1_members
from churnline.serialization import custom_estimator
from churnline.serialization.from_sklearn import convert_or_wrap_pipeline
from churnline.serialization.members import Classifier, Column, Custom, Linear, Member, Network
from churnline.serialization.symmetric_trees import SymmetricTrees
from churnline.serialization.trees import Trees
from churnline.state.models import MODEL_METADATA_FILE
from churnline.training.encoders import list_text_columns
from churnline.training.errors import ValidationError
from churnline.training.model import Blend, Model

FORMAT = 3
_MEMBERS_FILE = "members.json"
_LIBRARIES = ["catboost", "churnline", "duckdb", "numpy", "pandas", "scikit-learn", "skops"]
_CLASSIFIER_TYPES = {
    "linear": Linear,
    "network": Network,
    "trees": Trees,
    "symmetrictrees": SymmetricTrees,
}
_PROBE_ROWS = 30
_MALFORMED_DATA_ERRORS = (AttributeError, EOFError, LookupError, TypeError, ValueError)


class _ScoreMismatchError(ValueError):
    pass


def write_archive(
    model: Model,
    features: pd.DataFrame,
    metadata: dict[str, Any],
    serialize: Callable[[Any], bytes] = custom_estimator.serialize_estimator,
) -> bytes:
    """Serializes `model`, and verifies the result on `features`, of which no row is stored.

    `serialize` is called for each classifier that cannot be converted to arrays.
    """
    model = _convert_members(model, features)
    probe = _generate_probe_rows(model, features)
    metadata = {
        **metadata,
        "format": FORMAT,
        "libraries": {name: version(name) for name in _LIBRARIES},
        "odds_factor": model.odds_factor,
        "blend": model.blend and vars(model.blend),
        "probe": probe.to_dict("list"),
        "probe_scores": model.predict(probe).tolist(),
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        members = {
            name: _write_member(archive, name, member, serialize)
            for name, member in model.members.items()
        }
        _write_entry(archive, _MEMBERS_FILE, json.dumps(members))
        _write_entry(archive, MODEL_METADATA_FILE, json.dumps(metadata))
    return buffer.getvalue()


def read_metadata(data: bytes, source: object) -> dict[str, Any]:
    """`source` names the archive in error messages."""
    with _open_archive(data, f"{source} is not a churnline model file") as archive:
        metadata: dict[str, Any] = json.loads(archive.read(MODEL_METADATA_FILE))
        if metadata["format"] > FORMAT:
            raise ValidationError(
                f"{source} has format {metadata['format']}, from a newer churnline. This version "
                f"reads formats 1 to {FORMAT}."
            )
    return metadata


def read_archive(
    data: bytes, source: object, deserialize: Callable[[bytes], Any]
) -> tuple[Model, pd.DataFrame]:
    """Returns the model and its probe rows, which give the feature names and types.

    `deserialize` inverts the `serialize` of `write_archive`.
    """
    metadata = read_metadata(data, source)
    with _open_archive(data, f"{source} is corrupt") as archive:
        report_mismatch = partial(
            custom_estimator.report_version_mismatch, source, metadata["libraries"]
        )

        def load_estimator(content: bytes) -> Any:
            with report_mismatch():
                return deserialize(content)

        members = (
            read_format_1_members(archive, partial(load_estimator, data))
            if metadata["format"] == 1
            else _read_members(archive, load_estimator)
        )
        blend = Blend(**metadata["blend"]) if metadata.get("blend") else None
        model = Model(members, metadata["odds_factor"], blend)
        probe = pd.DataFrame(metadata["probe"])
        is_custom = any(isinstance(member.classifier, Custom) for member in members.values())
        with report_mismatch() if is_custom else nullcontext():
            if not np.allclose(model.predict(probe), metadata["probe_scores"], rtol=0, atol=2e-9):
                raise _ScoreMismatchError(
                    "it does not reproduce the scores that were stored when it was fitted"
                )
    return model, probe


@contextmanager
def _open_archive(data: bytes, failure_message: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except ValidationError:
        raise
    except (OSError, BadZipFile, zlib.error, *_MALFORMED_DATA_ERRORS) as error:
        detail = f": {error}" if isinstance(error, _ScoreMismatchError) else ""
        raise ValidationError(f"{failure_message}{detail}. Check model_file.") from error


def _convert_members(model: Model, features: pd.DataFrame) -> Model:
    try:
        members = {
            name: member
            if isinstance(member, Member)
            else convert_or_wrap_pipeline(name, member, features).prune()
            for name, member in model.members.items()
        }
    except _MALFORMED_DATA_ERRORS as error:
        raise ValidationError(
            f"Cannot serialize a model of scikit-learn {version('scikit-learn')}: {error}. "
            "Upgrade churnline, or install an earlier scikit-learn."
        ) from error
    return replace(model, members=members)


def _write_entry(archive: ZipFile, name: str, content: str | bytes) -> None:
    """Omits the modification time, so that equal models have equal archives."""
    archive.writestr(ZipInfo(name), content, archive.compression, archive.compresslevel)


def _generate_probe_rows(model: Model, features: pd.DataFrame) -> pd.DataFrame:
    """Synthetic rows, generated only from values that the model already stores."""
    random, members = np.random.default_rng(0), model.members.values()
    distributions = {
        column.feature: (np.median(column.knots), np.std(column.knots))
        if column.knots
        else (column.centre, column.scale)
        for member in members
        for column in member.columns
        if column.fill is not None
    }
    probe, text_columns = {}, set(list_text_columns(features))
    for name in features.columns:
        if name in text_columns:
            values = {value for member in members for value in member.codes.get(name, {})}
            probe[name] = random.choice(sorted(values | {""}), _PROBE_ROWS)
        else:
            probe[name] = random.normal(*distributions.get(name, (0, 100)), _PROBE_ROWS)
    return pd.DataFrame(probe)


def _write_member(
    archive: ZipFile, name: str, member: Member, serialize: Callable[[Any], bytes]
) -> dict[str, Any]:
    """Writes the arrays of `member` to `archive`, and returns its other fields for JSON."""
    kind, fields = type(member.classifier).__name__.lower(), dict(vars(member.classifier))
    if kind == "custom":
        _write_entry(archive, f"{name}/estimator.skops", serialize(fields.pop("estimator")))
    for field in [field for field, value in fields.items() if isinstance(value, np.ndarray)]:
        with archive.open(f"{name}/{field}.npy", "w", force_zip64=True) as file:
            np.save(file, fields.pop(field), allow_pickle=False)
    columns = [
        {field.name: getattr(column, field.name) for field in dataclasses.fields(column)}
        for column in member.columns
    ]
    return {"codes": member.codes, "columns": columns, "kind": kind, "classifier": fields}


def _read_members(archive: ZipFile, deserialize: Callable[[bytes], Any]) -> dict[str, Member]:
    members = {}
    for name, member in json.loads(archive.read(_MEMBERS_FILE)).items():
        classifier: Classifier
        if member["kind"] == "custom":
            classifier = Custom(deserialize(archive.read(f"{name}/estimator.skops")))
        else:
            arrays = {
                Path(file).stem: np.load(io.BytesIO(archive.read(file)), allow_pickle=False)
                for file in archive.namelist()
                if file.startswith(f"{name}/")
            }
            classifier = _CLASSIFIER_TYPES[member["kind"]](**member["classifier"], **arrays)
        columns = [Column(**column) for column in member["columns"]]
        members[name] = Member(member["codes"], columns, classifier)
    return members
