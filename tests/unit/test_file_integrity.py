"""A file whose content cannot be read faithfully is rejected, and its valid counterpart loads."""

import gzip
import json
import random
import zipfile

import duckdb
import pandas as pd
import pytest
import xlsxwriter

from churnline.errors import BadInputError
from churnline.readers import json_lines, text
from support.files import load_rows, write_file, write_workbook

CYRILLIC_CSV = "customer_id,score\nТверь,1\n"  # noqa: RUF001
WESTERN_CSV = "customer_id,score\nMüller,1\n"


@pytest.fixture
def load_content(tmp_path):
    def load_file(content, file_name="a.csv", **settings):
        return load_rows(tmp_path, write_file(tmp_path, content, file_name), **settings)[0]

    return load_file


@pytest.mark.parametrize(
    "content",
    [
        WESTERN_CSV.encode() + b"a\xff,2\n",
        WESTERN_CSV.encode() + b"a,2\n" * 5000 + b"\xc3",
        WESTERN_CSV.encode("cp1252"),
        CYRILLIC_CSV.encode("cp1251"),
    ],
    ids=["invalid byte", "truncated character", "cp1252", "cp1251"],
)
def test_invalid_utf8_is_rejected(load_content, content):
    with pytest.raises(BadInputError, match=r"not valid utf-8: byte 0x.* set encoding"):
        load_content(content)


@pytest.mark.parametrize(
    ("file_encoding", "setting"),
    [("utf-8", None), ("cp1252", "cp1252"), ("utf-8-sig", "cp1252"), ("utf-16", "cp1252")],
)
def test_byte_order_mark_or_setting_selects_the_encoding(load_content, file_encoding, setting):
    assert load_content(WESTERN_CSV.encode(file_encoding), encoding=setting) == [("Müller", "1")]


def test_utf16_without_a_byte_order_mark_requires_the_setting(load_content):
    content = WESTERN_CSV.replace("ü", "u").encode("utf-16-le")
    assert load_content(content, encoding="utf-16-le") == [("Muller", "1")]
    with pytest.raises(BadInputError, match="set encoding"):
        load_content(content)


@pytest.mark.parametrize("encoding", ["ansi-1", "base64"])
def test_unknown_encoding_is_rejected(load_content, encoding):
    with pytest.raises(BadInputError, match=f'encoding is "{encoding}"'):
        load_content(WESTERN_CSV, encoding=encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_json_must_be_utf8(load_content, encoding):
    line = '{"customer_id": "Müller"}\n'
    assert load_content(line, "a.jsonl", encoding="cp1252") == [("Müller",)]
    with pytest.raises(BadInputError, match="Save it as UTF-8; the setting encoding"):
        load_content(line.encode(encoding), "a.jsonl")


def write_ods(path, row_xml):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    header = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>'
        for name in ("score", "is_churned")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data"><table:table-row>{header}</table:table-row>'
            f"<table:table-row>{row_xml}</table:table-row></table:table>"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def write_duckdb(frame, path):
    with duckdb.connect(path) as connection:
        connection.from_df(frame).create("scores")


ODS_NUMBER = '<table:table-cell office:value-type="float" office:value="0.5"/>'
WRITERS = {
    "a.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "a.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.xlsx": lambda frame, path: write_workbook(path, Data=[frame.columns, *frame.to_numpy()]),
    "a.ods": lambda _, path: write_ods(path, ODS_NUMBER * 2),
    "a.parquet": lambda frame, path: frame.to_parquet(path, write_page_checksum=True),
    "a.duckdb": write_duckdb,
}


@pytest.mark.parametrize("file_name", WRITERS)
def test_bit_flip_never_changes_rows(tmp_path, load_content, file_name):
    generator = random.Random(0)
    frame = pd.DataFrame({"score": [generator.random() for _ in range(500)]})
    WRITERS[file_name](frame, tmp_path / file_name)
    content = (tmp_path / file_name).read_bytes()
    expected_rows = load_content(content, file_name)
    error_count = 0
    for index in generator.sample(range(len(content)), 12):
        corrupt_content = bytearray(content)
        corrupt_content[index] ^= 1
        try:
            assert load_content(corrupt_content, file_name) == expected_rows
        except BadInputError:
            error_count += 1
    assert error_count


def test_json_checksum_is_verified_in_every_gzip_member(load_content):
    member = gzip.compress(b'{"score": 0.5}\n', compresslevel=0)
    assert load_content(member * 2, "a.jsonl.gz") == [(0.5,), (0.5,)]
    with pytest.raises(BadInputError, match="CRC check failed"):
        load_content(member + member.replace(b"0.5", b"0.7"), "a.jsonl.gz")


def write_formula_cell(path, cell_xml, reference="B3"):
    """Write a title, a header, two rows and a total, with `cell_xml` in cell `reference`."""
    rows = [["Report"], ["score", "is_churned"], [0.5, 1], [0.25, 0], ["Total"]]
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Data")
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
        sheet.write(reference, 999)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in members.items():
            archive.writestr(name, xml.replace("><v>999</v>", cell_xml))
    return path


@pytest.mark.parametrize(
    "cell_xml",
    [
        "><f>A3*2</f>",
        "><f>A3*2</f><v/>",
        "><f>A3*2</f><v></v>",
        '><f t="shared" si="0"/><v />',
        ' t="str"><f>A3*2</f>',
        "><f>A3*2</f><v>0</v>",
    ],
)
def test_formula_without_a_cached_value_is_rejected(tmp_path, cell_xml):
    with pytest.raises(BadInputError, match='Cell B3 of sheet "Data" is a formula with no cached'):
        load_rows(tmp_path, write_formula_cell(tmp_path / "a.xlsx", cell_xml))


@pytest.mark.parametrize(
    ("cell_xml", "reference", "expected_label"),
    [
        ("><f>A3*2</f><v>1</v>", "B3", 1),
        (' t="str"><f>""</f><v></v>', "B3", None),
        ("><f>TODAY()</f><v/>", "B1", 1),
        ("><f>SUM(B3:B4)</f><v/>", "B5", 1),
    ],
    ids=["cached number", "cached empty string", "title", "footer"],
)
def test_formula_loads_if_cached_or_outside_the_table(
    tmp_path, cell_xml, reference, expected_label
):
    path = write_formula_cell(tmp_path / "a.xlsx", cell_xml, reference)
    assert load_rows(tmp_path, path)[0] == [(0.5, expected_label), (0.25, 0)]


def test_cached_zero_loads_beside_other_results(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "score")
        sheet.write_formula("A2", "=1-1", value=0)
        sheet.write_formula("A3", "=2-1", value=1)
    assert load_rows(tmp_path, tmp_path / "a.xlsx")[0] == [(0,), (1,)]


def test_ods_formula_requires_a_cached_value(tmp_path):
    cached_cell = ODS_NUMBER.replace("/>", ' table:formula="of:=[.A2]"/>')
    path = write_ods(tmp_path / "a.ods", ODS_NUMBER + cached_cell)
    assert load_rows(tmp_path, path)[0] == [(0.5, 0.5)]
    write_ods(path, ODS_NUMBER + '<table:table-cell table:formula="of:=[.A2]"/>')
    with pytest.raises(BadInputError, match=r"Cell B2 .* no cached value"):
        load_rows(tmp_path, path)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ('{"Amount": 1, "amount": 2}', '"Amount" and "amount" differ only in letter case'),
        ('{"Amount": 1}\n{"amount": 2}', '"Amount" and "amount" differ only in letter case'),
        ('{"a": {"B": 1, "b": 2}}', '"B" and "b" differ only in letter case'),
        ('{"": 1, "a": 2}', 'key "" is not a valid column name'),
        ('{"a": {"": 1}}', 'key "" is not a valid column name'),
        ('{"a\\u0000": 1}', "is not a valid column name"),
        ('{"a": 1, "a": 2}', 'duplicate key "a"'),
    ],
)
def test_ambiguous_json_key_is_rejected(load_content, content, expected_message):
    with pytest.raises(BadInputError, match=expected_message):
        load_content(content, "a.jsonl")


def test_deeply_nested_json_is_rejected(load_content):
    with pytest.raises(BadInputError, match="nested too deeply"):
        load_content('{"a":' * 2000 + "1" + "}" * 2000, "a.jsonl")


def test_json_keys_may_repeat_in_other_objects_and_arrays(load_content):
    line = '{"Amount": 1.5, "tax": {"amount": 0.5}, "tags": [{"":1,"A":2,"a":3}]}'
    assert load_content(line, "a.jsonl") == [(1.5, 0.5, '[{"":1,"A":2,"a":3}]')]


@pytest.mark.parametrize(
    ("row_start", "repeated_text", "expected_message"),
    [("1,", "x", "exceeds the limit of 1,000"), ('1,"', "x\n", "Line 2 opens a quote")],
)
def test_long_csv_row_is_rejected_before_its_end(
    load_content, monkeypatch, row_start, repeated_text, expected_message
):
    monkeypatch.setattr(text, "MAX_ROW_LENGTH", 1000)
    monkeypatch.setattr(text, "_BLOCK_SIZE", 1000)
    assert load_content("score,note\n1," + "x" * 998 + "\n") == [("1", "x" * 998)]
    # Reading to the end would raise a different error, since the stream is truncated.
    content = gzip.compress(f"score,note\n{row_start}{repeated_text * 10**6}".encode())[:-20]
    with pytest.raises(BadInputError, match=expected_message):
        load_content(content, "a.csv.gz")


def test_csv_cell_may_exceed_the_default_field_size_limit(load_content):
    assert load_content("score,note\n1," + "x" * 200_000 + ",\n") == [("1", "x" * 200_000)]


def test_long_json_row_is_rejected_before_its_end(load_content):
    content = b'{"note": "' + b"x" * (3 * json_lines.MAX_OBJECT_BYTES)
    with pytest.raises(BadInputError, match="exceeds the limit of 16,777,216 bytes"):
        load_content(gzip.compress(content, compresslevel=1)[:-20], "a.jsonl.gz")


def test_json_limit_applies_to_each_object_of_an_array(load_content):
    note = "x" * (json_lines.MAX_OBJECT_BYTES // 8)
    assert load_content(json.dumps([{"note": note}] * 20), "a.json") == [(note,)] * 20
