"""Splits an export into a sheet or a file for each owner."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from duckdb import DuckDBPyRelation

from churnline.database import Connection
from churnline.errors import BadInputError
from churnline.writers.files import create_sibling_temp_directory, move_atomically

# Lists the files of the last export, so that an owner with no rows left does not keep an old list.
_INVENTORY_FILE = ".churnline-owners"
_MAX_NAME_LENGTH = 31
_NO_OWNER_NAME = "No owner"


def split_by_owner(connection: Connection, rows: DuckDBPyRelation) -> dict[str, DuckDBPyRelation]:
    """Maps a name that is valid for a sheet and a file to each owner's rows, in their order."""
    table = rows.to_arrow_table()
    owners: list[str | None] = table["owner"].to_pylist()
    indexes = sorted(range(len(owners)), key=lambda index: owners[index] or "")
    groups = {owner: list(group) for owner, group in groupby(indexes, owners.__getitem__)}
    name_counts = Counter(_sanitize_name(owner).casefold() for owner in groups)
    parts = {}
    for owner, group in groups.items():
        name = _sanitize_name(owner)
        # Excel reserves the sheet name History.
        if owner and (name_counts[name.casefold()] > 1 or name.casefold() == "history"):
            name = f"{name[:22]} {hashlib.sha256(owner.encode()).hexdigest()[:8]}"
        parts[name] = connection.from_arrow(table.take(group))
    return parts


@contextmanager
def replace_owner_files(
    directory: Path, validate_file: Callable[[Path], None]
) -> Iterator[Callable[[str], Path]]:
    """Yields a function from a file name to a temporary path, which on success replaces it.

    The files of the previous export that were not written again are deleted.
    """
    if directory.exists() and not directory.is_dir():
        raise BadInputError(f"{directory} is not a directory. Choose another --out.")
    inventory = directory / _INVENTORY_FILE
    old_names = inventory.read_text(encoding="utf-8").splitlines() if inventory.is_file() else []
    old_files = [file for file in directory.glob("*") if file.name in old_names]
    for file in old_files:
        validate_file(file)
    with create_sibling_temp_directory(directory) as temp_directory:
        names: list[str] = []

        def get_temp_path(name: str) -> Path:
            if (directory / name).exists():
                validate_file(directory / name)
            names.append(name)
            return temp_directory / name

        yield get_temp_path
        directory.mkdir(exist_ok=True)
        (temp_directory / _INVENTORY_FILE).write_text("\n".join(names), encoding="utf-8")
        for file in old_files:
            if file.name not in names:
                file.unlink()
        for name in [*names, _INVENTORY_FILE]:
            move_atomically(temp_directory / name, directory / name)


def _sanitize_name(owner: str | None) -> str:
    if owner is None:
        return _NO_OWNER_NAME
    return re.sub(r"[^\w .@-]+", " ", owner)[:_MAX_NAME_LENGTH].strip(" ._-") or "Owner"
