"""File format variants load like a clean file, or raise an error that states the cause."""

import datetime as dt
from functools import partial

import duckdb
import pandas as pd
import pytest

from churnline.errors import BadInputError
from support import simulated
from support.command import build, get_build_error, get_public_data
from support.files import load_rows, write_file, write_workbook
from support.lazy_build import LazyBuild

CLEAN_CSV = 'customer_id,score,is_churned,city\n007,0.5,1,"Zürich, CH"\n07,0.25,0,O\u2019Fallon\n'
ROWS = [("007", "0.5", "1", "Zürich, CH"), ("07", "0.25", "0", "O\u2019Fallon")]
FILE_VARIANTS = {
    "bom": CLEAN_CSV.encode("utf-8-sig"),
    "windows line ends": CLEAN_CSV.replace("\n", "\r\n").encode(),
    "utf-16 with tabs": CLEAN_CSV.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
    "semicolons": CLEAN_CSV.replace(",", ";").replace("; ", ", ").encode(),
    "mixed line ends": CLEAN_CSV.replace("\n", "\r\n", 1).encode(),
    "title rows": f"Churn report,,,\nExported,today\n\n{CLEAN_CSV}".encode(),
    "empty rows": CLEAN_CSV.replace("\n07", "\n\n   \n,,,\n07").encode(),
    "spaces after commas": CLEAN_CSV.replace(",", ", ").replace(",  ", ", ").encode(),
    "trailing commas": CLEAN_CSV.replace("\n", ",\n").encode(),
}


@pytest.fixture
def row_loader(tmp_path):
    return partial(load_rows, tmp_path)


@pytest.mark.parametrize("variant", FILE_VARIANTS)
def test_text_file_variants_load_the_same_rows(tmp_path, row_loader, variant):
    rows, notes = row_loader(write_file(tmp_path, FILE_VARIANTS[variant]))
    assert rows == ROWS
    assert notes == {"title rows": ["title_rows"]}.get(variant, [])


def test_encoding_setting_decodes_the_file(tmp_path, row_loader):
    path = write_file(tmp_path, "score,city\n1,Тверь\n".encode("cp1251"))
    assert row_loader(path, encoding="cp1251")[0] == [("1", "Тверь")]


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("", "empty"),
        (CLEAN_CSV + "8,0.1", "Line 4 has 2 cell"),
        (CLEAN_CSV + "8,0,1,0,Bern\n", "Line 4 has 5 cell"),
        (CLEAN_CSV + '8,0.1,0,"Bern\n9,0.2,1,Chur\n', "quote"),
        (CLEAN_CSV.replace("city", "Score"), 'two columns named "Score"'),
        (",".join(map(str, range(2001))), "limit is 2,000"),
    ],
    ids=range(6),
)
def test_malformed_file_is_rejected(tmp_path, row_loader, content, expected_message):
    with pytest.raises(BadInputError, match=expected_message):
        row_loader(write_file(tmp_path, content))


def test_workbook_preserves_types_and_requires_a_sheet_when_ambiguous(tmp_path, row_loader):
    day = dt.datetime(2026, 4, 3)
    table = [["Title"], [], ["customer_id", "score", "day"], ["007", 1.234, day], [], [8, 2, day]]
    expected = [("007", 1.234, day), ("8", 2, day)]
    assert row_loader(write_workbook(tmp_path / "one.xlsx", Blank=[], Data=table))[0] == expected

    two_sheet_workbook = write_workbook(tmp_path / "two.xlsx", Notes=[["Read me"]], Data=table)
    with pytest.raises(BadInputError, match="several sheets: Notes, Data"):
        row_loader(two_sheet_workbook)
    assert (
        row_loader(two_sheet_workbook, sheet="data")[0]
        == row_loader(f"{two_sheet_workbook}:Data")[0]
        == expected
    )


def test_only_hive_partitions_inside_the_input_become_columns(tmp_path, row_loader):
    scores = tmp_path / "run=7" / "scores"
    (scores / "split=test").mkdir(parents=True)
    pd.DataFrame({"score": [0.5]}).to_parquet(scores / "split=test" / "a.parquet")
    assert row_loader(scores)[0] == row_loader(scores / "*" / "*.parquet")[0] == [(0.5, "test")]
    assert row_loader(scores / "split=test" / "a.parquet")[0] == [(0.5,)]


def test_parquet_directory_and_glob_are_combined_by_column_name(tmp_path, row_loader):
    (tmp_path / "parts").mkdir()
    pd.DataFrame({"score": [0], "is_churned": [1]}).to_parquet(tmp_path / "parts" / "a.parquet")
    pd.DataFrame({"is_churned": [0], "score": [0.6]}).to_parquet(tmp_path / "parts" / "b.parquet")
    assert (
        row_loader(tmp_path / "parts")[0]
        == row_loader(tmp_path / "*" / "*.parquet")[0]
        == [(0, 1), (0.6, 0)]
    )

    pd.DataFrame({"score": [0.1]}).to_parquet(tmp_path / "parts" / "c.parquet")
    with pytest.raises(BadInputError, match='has the column "is_churned"'):
        row_loader(tmp_path / "parts")


def test_no_data_file_in_a_directory_is_silently_skipped(tmp_path, row_loader):
    (tmp_path / "parts").mkdir()
    for name in ["a.csv", "b.txt", "_SUCCESS"]:
        write_file(tmp_path / "parts", CLEAN_CSV, name)
    assert row_loader(tmp_path / "parts")[0] == ROWS + ROWS
    write_file(tmp_path / "parts", CLEAN_CSV, "c.dat")
    with pytest.raises(BadInputError, match=r"c\.dat"):
        row_loader(tmp_path / "parts")


def test_database_input_loads_the_named_relation(tmp_path, row_loader):
    with duckdb.connect(tmp_path / "shop.db") as connection:
        connection.execute(
            "create table a as select 1 as score; create schema s; create view s.b as select 2"
        )
    assert row_loader(tmp_path / "shop.db:s.b")[0] == [(2,)]
    with pytest.raises(BadInputError, match=r"It has: a, s\.b"):
        row_loader(tmp_path / "shop.db")


@pytest.mark.slow
def test_locale_formatted_values_produce_the_same_scores(tmp_path):
    clean = simulated.create_customers().assign(joined=pd.date_range("2024-01-01", periods=400))
    formatted = pd.DataFrame(
        {
            " Is Churned": clean.is_churned.map({1: "True.", 0: " NO"}),
            "JOINED": clean.joined.dt.strftime("%d.%m.%Y"),
            "Customer ID": clean.customer_id,
            "Usage": clean.usage.map(lambda value: f"{value:.4f}".replace(".", ",")),
            "Plan": clean.plan.mask(clean.index % 9 == 0, clean.plan.str.upper()),
            "Remarks": "checked",
        }
    )
    query = "select customer_id, split, score from churnline__scores order by 1"
    expected = LazyBuild(tmp_path, customers=clean, algorithm="boosting").fetch_rows(query)
    content = formatted.to_csv(sep=";", index=False)
    assert (
        LazyBuild(tmp_path, customers=content, algorithm="boosting").fetch_rows(query) == expected
    )


def test_leading_zero_ids_and_late_decimals_are_preserved(tmp_path):
    rows = [f"c{index},0,{index % 2}" for index in range(30_000)]
    content = "\n".join(["customer_id,score,is_churned", *rows, "007,0,0", "07,35%,1", "7,0.6,1"])
    database = LazyBuild(tmp_path, scores=content)
    query = "select customer_id, score from churnline__scores where customer_id < 'c' order by 2"
    assert database.fetch_rows(query) == [("007", 0), ("07", 0.35), ("7", 0.6)]


@pytest.mark.slow
def test_special_characters_are_preserved_in_names_and_values(tmp_path):
    special_text = "a'b\"c {{ 1/0 }} {% x %} {} %s \\ ; -- 名前"
    directory = tmp_path / special_text.replace("/", "").replace("\\", "")
    directory.mkdir()
    rows = simulated.create_customers().rename(
        columns={"usage": special_text, "is_churned": f"{special_text}?"}
    )
    rows["plan"] = rows.plan + special_text
    costs = pd.DataFrame({"scenario": [special_text], "cost_fn": 5, "cost_fp": 1})
    database = build(
        directory,
        customers=rows,
        costs=costs,
        label_column=f"{special_text}?",
        segment_column="plan",
        algorithm="logistic",
        analyses="importance",
        model_file=directory / "model.skops",
    )
    assert database.fetch_column("select scenario from churnline__recommendations") == [
        special_text
    ]
    assert database.fetch_column("select feature from churnline__importance limit 1") == [
        special_text
    ]
    assert f"pro{special_text}" in database.fetch_column(
        "select segment from churnline__segment_cutoffs"
    )


def test_more_than_200_scenarios_are_rejected(tmp_path):
    costs = pd.DataFrame({"scenario": range(201), "cost_fn": 5, "cost_fp": 1})
    assert "limit is 200" in get_build_error(
        tmp_path, scores=simulated.create_scores(), costs=costs
    )


@pytest.mark.parametrize(
    ("name", "label", "charges"),
    [
        ("ibm_telco.csv", "Churn", "TotalCharges"),
        ("telco_semicolon_decimal_comma.csv", "Churn Value", "Total Charges"),
    ],
)
def test_telco_builds_from_a_label_column_alone(tmp_path, name, label, charges):
    database = LazyBuild(
        tmp_path, customers=get_public_data(name), label_column=label, algorithm="logistic"
    )
    [(non_null_count, total)] = database.fetch_rows(
        f'select count("{charges}"), sum("{charges}") from churnline__features'
    )
    assert (non_null_count, total) == (7032, pytest.approx(16_056_168.7))


def test_scientific_notation_values_are_parsed(tmp_path):
    database = LazyBuild(
        tmp_path, scores=simulated.create_scores().assign(customer_value="1.2E+03")
    )
    assert database.fetch_column("select distinct customer_value from churnline__scores") == [1200]
