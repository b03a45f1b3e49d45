"""Detects file types by suffix and magic bytes."""

import gzip
import zipfile
from pathlib import Path
from typing import BinaryIO, cast

import filetype

from churnline.errors import BadInputError
from churnline.readers import parquet

TEXT = {".csv", ".tsv", ".txt"}
JSON = {".jsonl", ".ndjson", ".json"}
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}

# Only types whose magic bytes cannot start a text header: "BMI" would be detected as a bitmap.
_BINARY_TYPE_MESSAGES = {
    **{
        file_type: f"a workbook. Use the file extension .{file_type}"
        for file_type in ("xlsx", "xls", "ods")
    },
    **{
        file_type: f"a {file_type} archive. Extract it, and pass the file or directory"
        for file_type in ("zip", "7z", "rar", "tar", "bz2", "xz", "zst")
    },
    **{
        file_type: f"a {file_type} file. Export the table as CSV or Parquet"
        for file_type in ("pdf", "sqlite", "docx", "png", "jpg")
    },
    "gz": "compressed with gzip. Use the file extension .gz",
    "parquet": "a Parquet file. Use the file extension .parquet",
}


def get_suffix(path: Path) -> str:
    """Returns the lowercase suffix, ignoring a final .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_table(path: Path) -> bool:
    return get_suffix(path) in TEXT | JSON or path.suffix.lower() in parquet.SUFFIXES | WORKBOOKS


def open_bytes(path: Path) -> BinaryIO:
    return cast(BinaryIO, gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def validate_text_file(path: Path) -> None:
    with open_bytes(path) as file:
        head = file.read(8192)
    file_type = "parquet" if head.startswith(b"PAR1\x15") else filetype.guess_extension(head)
    if file_type == "zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            file_type = "xlsx" if "xl/workbook.xml" in archive.namelist() else file_type
    if file_type in _BINARY_TYPE_MESSAGES:
        raise BadInputError(f"It is {_BINARY_TYPE_MESSAGES[file_type]}.")
