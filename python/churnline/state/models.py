"""Replaces a model file, and keeps a backup of a different model that it held."""

import filecmp
import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from churnline.errors import BadInputError
from churnline.writers.files import (
    check_replaceable,
    copy_permissions,
    create_atomically,
    move_atomically,
    resolve_path,
)

# The archive member that identifies a model file, in every format version.
MODEL_METADATA_FILE = "churnline.json"


def read_identity(path: Path) -> dict[str, Any] | None:
    """Returns the metadata that identifies the model in `path`, or None if it has no model."""
    with suppress(BadZipFile, KeyError, TypeError, ValueError), ZipFile(path) as archive:
        metadata = json.loads(archive.read(MODEL_METADATA_FILE))
        return {name: metadata[name] for name in ("model_id", "probe_scores", "built_at")}
    return None


def check_model_destination(path: Path) -> None:
    check_replaceable(path)
    if path.exists() and not read_identity(path):
        raise BadInputError(
            f"{path} is not a churnline model file, so it was not modified. Check model_file."
        )


@contextmanager
def replace_model(draft: Path, path: Path) -> Iterator[None]:
    """Moves `draft` to `path`, and undoes that if the `with` block raises.

    `draft` must be in a directory from `create_sibling_temp_directory(path)`.
    """
    check_model_destination(path)
    path = resolve_path(path)
    with ExitStack() as rollback:
        if path.exists():
            previous = draft.with_name("previous")
            shutil.copyfile(path, previous)
            copy_permissions(path, previous)
            if backup := _back_up_if_changed(path, draft):
                rollback.callback(backup.unlink)
            rollback.callback(previous.replace, path)
        else:
            rollback.callback(path.unlink, missing_ok=True)
        move_atomically(draft, path)
        yield
        rollback.pop_all()


def _back_up_if_changed(path: Path, draft: Path) -> Path | None:
    """Returns the backup file, if this call created one."""
    old, new = (read_identity(file) or {} for file in (path, draft))
    if all(old[name] == new[name] for name in ("model_id", "probe_scores")):
        return None
    timestamp = "".join(filter(str.isalnum, old["built_at"]))[:14]
    backup = path.with_stem(f"{path.stem}.{timestamp}.{old['model_id']}")
    if backup.exists() and filecmp.cmp(path, backup, shallow=False):
        return None
    with create_atomically(backup) as temp_file:
        shutil.copyfile(path, temp_file)
        copy_permissions(path, temp_file)
    return backup
