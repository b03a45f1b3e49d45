"""Atomic file writes, and value fidelity in XLSX output."""

import os
import re
from datetime import date

import duckdb
import pytest
from python_calamine import CalamineWorkbook

from churnline.errors import BadInputError, ChurnlineError
from churnline.writers.files import create_atomically, replace_atomically
from churnline.writers.xlsx import write_xlsx


@pytest.fixture
def existing_file(tmp_path):
    (tmp_path / "list.csv").write_text("old")
    return tmp_path / "list.csv"


def write_new_content(output_path, atomic_writer=replace_atomically):
    with atomic_writer(output_path) as temporary_file:
        temporary_file.write_text("new")


def test_write_follows_symlinks_and_preserves_mode_and_group(existing_file, tmp_path):
    group = 4242 if os.geteuid() == 0 else max([os.getegid(), *os.getgroups()])
    os.chown(existing_file, -1, group)
    existing_file.chmod(0o640)
    link = tmp_path / "link.csv"
    link.symlink_to(existing_file.name)
    write_new_content(link)
    assert (link.is_symlink(), existing_file.read_text()) == (True, "new")
    assert (existing_file.stat().st_mode & 0o777, existing_file.stat().st_gid) == (0o640, group)


def test_unwritable_path_error_reports_the_requested_path(existing_file, tmp_path):
    existing_file.chmod(0o444)
    (tmp_path / "loop").symlink_to("loop")
    for output_path, atomic_writer, expected_message in [
        (existing_file, replace_atomically, "read-only"),
        (existing_file, create_atomically, "exists"),
        (tmp_path / "loop", replace_atomically, "symbolic link loop"),
        (tmp_path / "none" / "list.csv", replace_atomically, "does not exist"),
    ]:
        with pytest.raises(
            BadInputError, match=f"{re.escape(str(output_path))}.*{expected_message}"
        ):
            write_new_content(output_path, atomic_writer)
    assert existing_file.read_text() == "old"


def test_failed_write_hides_and_removes_the_temporary_file(existing_file, tmp_path):
    with (
        pytest.raises(ChurnlineError) as failure,
        replace_atomically(existing_file) as temporary_file,
    ):
        raise PermissionError(13, "Permission denied", str(temporary_file))
    assert str(failure.value) == f"Cannot write {existing_file}: Permission denied."
    assert (list(tmp_path.iterdir()), existing_file.read_text()) == ([existing_file], "old")


@pytest.mark.parametrize(
    ("value", "expected_cell"),
    [
        ("1234567890123456789", "1234567890123456789"),
        ("1234567890123450000", "1234567890123450000"),
        ("1234567890123456::double", "1234567890123456"),
        ("-123456789012345", -123456789012345),
        ("1234567890.123456789", "1234567890.123456789"),
        ("12.5::decimal(38, 20)", 12.5),
        ("0.25::double", 0.25),
        ("true", True),
        ("date '2026-03-01'", date(2026, 3, 1)),
        ("date '1850-03-01'", "1850-03-01"),
        ("'<r>a&b</r>'", "<r>a&b</r>"),
        pytest.param("repeat('x', 32767)", "x" * 32767, id="longest"),
    ],
)
def test_xlsx_output_preserves_values(tmp_path, value, expected_cell):
    write_xlsx(duckdb.sql(f"select {value} as given"), tmp_path / "a.xlsx")
    workbook = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert workbook.get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        ["given"],
        [expected_cell],
    ]


def test_text_exceeding_the_xlsx_cell_limit_is_rejected(tmp_path):
    with pytest.raises(BadInputError, match='"notes" contains text that exceeds'):
        write_xlsx(duckdb.sql("select repeat('x', 32768) as notes"), tmp_path / "a.xlsx")
