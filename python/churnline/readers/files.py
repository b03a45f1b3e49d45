"""Expands a file path, directory or glob pattern into input files."""

import glob
from pathlib import Path

from churnline.errors import BadInputError
from churnline.readers import file_types, parquet

# These table formats retain data files that their transaction log has superseded.
_TRANSACTION_LOG_DIRECTORIES = {"_delta_log": "Delta", ".hoodie": "Hudi"}


def find_files(name: str, source: str) -> tuple[list[Path], str | None]:
    """Returns the files, and the sheet or table name if `source` is FILE:NAME."""
    path = Path(source).expanduser()
    container, _, table_name = str(path).rpartition(":")
    if path.is_file():
        return [path.resolve()], None
    if Path(container).is_file():
        return [Path(container).resolve()], table_name

    pattern = str(Path(glob.escape(str(path)), "**", "*")) if path.is_dir() else str(path)
    matches = map(Path, sorted(glob.glob(pattern, recursive=True)))  # noqa: PTH207
    root_directory = parquet.get_root_directory(source)
    files = [
        file for file in matches if file.is_file() and _is_data_file(name, file, root_directory)
    ]
    _reject_transactional_tables(name, files)
    for file in files:
        if not file_types.is_table(file.resolve()):
            raise BadInputError(
                f"Input {name}: {file} has an unsupported file extension. Move it elsewhere, or "
                "pass a glob pattern such as 'DIRECTORY/*.csv'."
            )
    # The campaigns directory is empty before the first launch.
    if not files and not (name == "campaigns" and path.is_dir()):
        raise BadInputError(
            f"Input {name}: there is no file {'in ' if path.is_dir() else ''}{source}."
        )
    # Deduplicate by inode, so that a link and its target are read once.
    files_by_inode = {
        (file.stat().st_dev, file.stat().st_ino or file): file.resolve() for file in files
    }
    return list(files_by_inode.values()), None


def _is_data_file(name: str, file: Path, root_directory: Path) -> bool:
    """Excludes the metadata and temporary files of Spark, Excel and file managers."""
    *directories, file_name = file.absolute().parts[len(root_directory.parts) :]
    first_characters = {part[0] for part in directories if "=" not in part} | {file_name[0]}
    if first_characters & {".", "~"} or "_temporary" in directories:
        return False
    # Suppression files are read even with a leading underscore, so that no opt-out is lost.
    return "_" not in first_characters or (name == "suppress" and file_types.is_table(file))


def _reject_transactional_tables(name: str, files: list[Path]) -> None:
    for directory in {directory for file in files for directory in file.absolute().parents}:
        for log_directory, table_format in _TRANSACTION_LOG_DIRECTORIES.items():
            if (directory / log_directory).is_dir():
                raise BadInputError(
                    f"Input {name}: {directory} is a {table_format} table, whose files may contain "
                    "rows that were since changed or deleted. Export its current rows as plain "
                    "Parquet."
                )
