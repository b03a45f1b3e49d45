"""Each row of an input file is read exactly once, or the file is rejected with the cause."""

import gzip
import os
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from churnline.errors import BadInputError
from churnline.readers import text
from support.files import load_rows, write_file, write_workbook

ROWS = [(str(1000 + n), f"0.{n}", str(n % 2), "Bern") for n in range(60)]
HEADER = "customer_id,score,is_churned,city\n"
BODY = "".join(",".join(row) + "\n" for row in ROWS)


@pytest.fixture
def file_reader(tmp_path):
    def read_content(content, file="given.csv", **settings):
        return load_rows(tmp_path, write_file(tmp_path, content, file), **settings)

    return read_content


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
def test_header_cell_may_contain_a_line_break(file_reader, line_ending):
    content = f'customer_id,"Opt-out\nreason"{line_ending}1,asked{line_ending}2,{line_ending}'
    assert file_reader(content, name="suppress") == ([("1", "asked"), ("2", None)], [])


@pytest.mark.parametrize("block_size", [40, 97, 500])
def test_no_row_is_lost_at_block_boundaries(file_reader, monkeypatch, block_size):
    monkeypatch.setattr(text, "_BLOCK_SIZE", block_size)
    rows = [(str(n), "0.5", "1", f'a "{n}"\n\nb,\nc' if n % 3 else '32" tv') for n in range(200)]
    frame = pd.DataFrame(rows, columns=HEADER.strip().split(","))
    content = frame.to_csv(index=False).replace('"32"" tv"', '32" tv,')
    assert file_reader(content) == (rows, [])
    line_count = content.count("\n")
    with pytest.raises(BadInputError, match=f"Line {line_count + 1} has 2 cell"):
        file_reader(content + "7,0.5\n" + BODY)


@pytest.mark.parametrize("name", ["scores", "suppress"])
@pytest.mark.parametrize("line_offset", [1, 40])
def test_stray_quotes_spanning_rows_are_rejected(file_reader, name, line_offset):
    lines = BODY.splitlines()
    lines[5] = lines[5].replace("Bern", '"Big shop')
    lines[5 + line_offset] = lines[5 + line_offset].replace("Bern", 'tv 32"')
    with pytest.raises(BadInputError, match=f"spans {line_offset + 1} lines that look like rows"):
        file_reader(HEADER + "\n".join(lines), name=name)


@pytest.mark.parametrize(
    "content",
    [
        'customer_id,"reason\n1,a\n2,b\n',
        'customer_id,"reason\n1,a\n2,b"\n',
        'customer_id\n"1\n2"\n3\n',
        "1,asked\ncustomer_id,reason\n2,\n",
        "1\n2\ncustomer_id\n",
        "customer_id,reason\n1,asked\n\n2\n",
        "customer_id,reason\n1,asked\n\n2 by phone\n",
    ],
)
def test_malformed_suppression_file_is_rejected(file_reader, content):
    with pytest.raises(BadInputError, match=r"quote|Above its header|has 1 cell"):
        file_reader(content, name="suppress")


@pytest.mark.parametrize(
    "footer",
    ['\n\n"Accounts for review"\n"Example Ltd"\n', "(60 rows)\n", "Total,,30,\n", "TOTAL,9,30,0\n"],
)
def test_footer_is_skipped_with_a_note(file_reader, tmp_path, footer):
    assert file_reader(HEADER + BODY + footer) == (ROWS, ["footer_rows"])
    cells = [line.strip('"').split(",") for line in (HEADER + BODY + footer).splitlines()]
    workbook = write_workbook(tmp_path / "report.xlsx", Data=cells)
    assert load_rows(tmp_path, workbook) == (ROWS, ["footer_rows"])


def test_duplicate_column_name_is_renamed_with_a_note(file_reader):
    rows, notes = file_reader("score,city,City\n0.5,Bern,Chur\n")
    assert (rows, notes) == ([("0.5", "Bern", "Chur")], ["repeated_header"])


def test_multiline_value_resembling_rows_is_kept_with_a_note(file_reader):
    value = "call back\nmon,tue,wed,thu\nfri,sat,sun,mon"
    rows, notes = file_reader(f'{HEADER}{BODY}2000,0.5,1,"{value}"\n')
    assert (rows, notes) == ([*ROWS, ("2000", "0.5", "1", value)], ["rows_in_a_value"])


def test_multiline_value_that_swallows_rows_with_text_ids_is_rejected(file_reader):
    lines = [f"{name}@shop.example,0.5,1,Bern\n" for name in ["ann", "bo", "cy", "di", "ed"] * 12]
    lines[50], lines[53] = lines[50].replace("Bern", '"Bern'), lines[53].replace("Bern", 'Bern"')
    with pytest.raises(BadInputError, match="look like rows"):
        file_reader(HEADER + "".join(lines))


def test_sparse_last_row_is_not_a_footer(file_reader):
    assert file_reader(HEADER + BODY + "\n2000,,,\n") == ([*ROWS, ("2000", None, None, None)], [])


def test_column_names_apply_with_or_without_a_header(file_reader):
    names = HEADER.strip()
    assert (
        file_reader(BODY, column_names=names)[0]
        == file_reader(HEADER + BODY, column_names=names)[0]
        == ROWS
    )
    assert file_reader("id,risk,left,town\n" + BODY, column_names=names)[0] == ROWS


def test_gzip_and_json_lines_files_are_loaded(file_reader):
    assert file_reader(gzip.compress((HEADER + BODY).encode("utf-16")), "a.csv.gz")[0] == ROWS
    lines = b'{"customer_id": "007", "score": 1}\n\n{"score": 1.234, "day": "01-02-03"}\n'
    rows = [("007", 1, None), (None, 1.234, "01-02-03")]
    assert (
        file_reader(lines, "a.jsonl")[0]
        == file_reader(gzip.compress(lines), "a.ndjson.gz")[0]
        == rows
    )


def test_nested_json_fields_are_flattened(file_reader):
    lines = b'{"id": "a", "use": {"h": 0.5, "it\'s": {"x": 1}}, "tags": [1], "no": {}}\n{"id": "b"}'
    assert file_reader(lines, "a.jsonl")[0] == [("a", 0.5, "1", "[1]", "{}"), ("b", *[None] * 4)]


@pytest.mark.parametrize(
    ("file", "content", "expected_message"),
    [
        ("a.csv.gz", gzip.compress((HEADER + BODY).encode())[:-20], "ended before"),
        ("a.csv.gz", HEADER, "Not a gzipped file"),
        ("a.csv", gzip.compress(HEADER.encode()), "gzip"),
        ("a.csv", pd.DataFrame({"score": [1]}).to_parquet(), "a Parquet file"),
        ("a.parquet", HEADER, "magic bytes"),
        ("a.parquet", "", "too small"),
        ("a.jsonl", '{"score": 1}\n{"score": ', "Malformed JSON"),
        ("a.jsonl", "1\n2\n", "must be an object"),
        ("a.xlsx", HEADER, "not a readable workbook"),
    ],
    ids=range(9),
)
def test_content_not_matching_the_extension_is_rejected(
    file_reader, file, content, expected_message
):
    with pytest.raises(BadInputError, match=expected_message):
        file_reader(content, file)


def test_zip_archive_and_workbook_are_identified_by_content(file_reader, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", HEADER + BODY)
    with pytest.raises(BadInputError, match="It is a zip archive"):
        load_rows(tmp_path, tmp_path / "a.zip")
    with pytest.raises(BadInputError, match="It is a workbook"):
        load_rows(tmp_path, write_workbook(tmp_path / "a.csv", Data=ROWS))
    assert file_reader("BMI,score\n20,1\n")[0] == [("20", "1")]


def test_temporary_files_and_duplicate_links_are_skipped(tmp_path):
    partition = pd.DataFrame({"score": [0.5]}).to_parquet()
    for name in ["a.parquet", "_temporary/0/part-0.parquet", ".trash/b.parquet"]:
        write_file(tmp_path, partition, f"_in/{name}")
    write_file(tmp_path, b"\0\5\26\7", "_in/._a.parquet")
    (tmp_path / "_in" / "latest.parquet").symlink_to("a.parquet")
    os.link(tmp_path / "_in" / "a.parquet", tmp_path / "_in" / "same.parquet")
    for name in ["scores", "campaigns"]:
        for source in ["_in", "_in/**/*.parquet"]:
            assert load_rows(tmp_path, tmp_path / source, name)[0] == [(0.5,)]

    write_file(tmp_path, "{}", "_in/_delta_log/0.json")
    with pytest.raises(BadInputError, match="is a Delta table"):
        load_rows(tmp_path, tmp_path / "_in")


def write_distant_cell(sheet):
    sheet.write("CQ1048576", "x")


def write_repeated_text(sheet):
    for row in range(1, 60_000):
        sheet.write(row, 1, "x" * 30_000)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Reads the peak memory that Linux reports.")
@pytest.mark.parametrize(
    ("fill_sheet", "expected_message"),
    [(write_distant_cell, "outside the table"), (write_repeated_text, "repeats")],
)
def test_workbook_that_expands_in_memory_is_rejected(tmp_path, fill_sheet, expected_message):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["score", "note"])
        fill_sheet(sheet)
    script = (
        "from churnline.cli import main; code = main(['build', '--scores', 'a.xlsx']);"
        "print(code, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    completed_process = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    exit_code, kilobytes = map(int, completed_process.stdout.split())
    assert (exit_code, expected_message in completed_process.stderr) == (2, True)
    assert kilobytes < 1_000_000
