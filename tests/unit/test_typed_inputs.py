"""Durations load as days, and unnamed index levels are not columns."""

import datetime as dt

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from churnline.api.building import merge_settings
from churnline.engine.spark.inputs import write_parquet_directory
from support.files import load_rows

COLUMNS = {"score": [1, 2, 3], "age": [dt.timedelta(hours=36), dt.timedelta(hours=-6), None]}
EXPECTED_ROWS = [(1, 1.5), (2, -0.25), (3, None)]


def load_frame(directory, frame):
    return load_rows(directory, merge_settings(None, {"scores": frame}, directory)["scores"])[0]


@pytest.mark.parametrize(
    "create_frame",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).astype({"age": "timedelta64[ns]"}),
        lambda columns: pd.DataFrame(columns, dtype=object),
        pa.table,
        lambda columns: pa.table(columns).to_reader(),
    ],
    ids=["pandas", "pandas nanoseconds", "pandas objects", "arrow", "arrow stream, as from polars"],
)
def test_frame_duration_loads_as_days(tmp_path, create_frame):
    assert load_frame(tmp_path, create_frame(COLUMNS)) == EXPECTED_ROWS


def test_parquet_durations_load_as_days_in_every_unit(tmp_path):
    for unit in ("s", "ms", "us", "ns"):
        schema = pa.schema({"score": pa.int64(), "age": pa.duration(unit)})
        pq.write_table(pa.table(COLUMNS, schema), tmp_path / f"{unit}.parquet")
    assert load_rows(tmp_path, tmp_path / "*.parquet")[0] == EXPECTED_ROWS * 4


def test_interval_loads_as_days(tmp_path):
    with duckdb.connect(tmp_path / "a.duckdb") as connection:
        connection.execute("create table scores as select 1 as score, interval 36 hours as age")
        connection.table("scores").write_parquet(str(tmp_path / "a.parquet"))
    for file_name in ("a.duckdb", "a.parquet"):
        assert load_rows(tmp_path, tmp_path / file_name)[0] == [(1, 1.5)]


def test_workbook_duration_loads_as_days(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["score", "age"])
        sheet.write(1, 0, 1)
        sheet.write(1, 1, 1.5, workbook.add_format({"num_format": "[h]:mm:ss"}))
    assert load_rows(tmp_path, tmp_path / "a.xlsx")[0] == [(1, 1.5)]


@pytest.mark.parametrize(
    ("index", "expected_row"),
    [
        (pd.Index([7]), (0.5,)),
        (pd.Index([0.5], name="score"), (0.5,)),
        (pd.Index(["a"], name="customer_id"), (0.5, "a")),
        (pd.MultiIndex.from_tuples([("a", 7)]), (0.5,)),
        (pd.MultiIndex.from_tuples([("a", 7)], names=["customer_id", None]), (0.5, "a")),
        (pd.MultiIndex.from_tuples([("a", 7)], names=["customer_id", "seats"]), (0.5, "a", 7)),
    ],
)
def test_only_named_index_levels_are_columns(tmp_path, index, expected_row):
    frame = pd.DataFrame({"score": [0.5]}, index)
    frame.to_parquet(tmp_path / "a.parquet")
    assert load_frame(tmp_path, frame) == [expected_row]
    assert load_frame(tmp_path, pa.Table.from_pandas(frame)) == [expected_row]
    assert load_rows(tmp_path, tmp_path / "a.parquet")[0] == [expected_row]


def test_spark_receives_the_converted_columns(tmp_path):
    path = tmp_path / "a.parquet"
    pd.DataFrame(COLUMNS, index=[5, 9, 2]).to_parquet(path)
    load_rows(tmp_path, path)
    write_parquet_directory("scores", [str(path)], tmp_path / "inputs.duckdb", tmp_path / "spark")
    assert duckdb.read_parquet(str(tmp_path / "spark" / "*.parquet")).fetchall() == EXPECTED_ROWS
