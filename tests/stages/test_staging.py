"""The staging models parse ids, timestamps and labels in the formats that other tools export."""

import datetime as dt
from decimal import Decimal
from unittest import mock

import pandas as pd
import pytest
from dbt.adapters.duckdb.environments.local import DuckDBCursorWrapper as Cursor

from churnline.errors import BadInputError
from support import simulated
from support.command import get_build_error
from support.files import write_workbook
from support.lazy_build import LazyBuild

SUBSCRIPTIONS_MODEL = "stg_churnline__subscriptions"
SUPPRESSED = "int_churnline__suppressed"
START = "2026-01-01"


def write_parquet(directory, options=None, **columns):
    pd.DataFrame(columns).to_parquet(directory / "given.parquet", **options or {})
    return directory / "given.parquet"


def create_periods(**columns):
    return pd.DataFrame({"customer_id": "a", "started_at": START, "ended_at": None} | columns)


def create_scores_with_ids(*ids):
    return pd.concat(
        [simulated.create_scores(), pd.DataFrame({"customer_id": ids, "score": 0.9})],
        ignore_index=True,
    )


def test_float_formatted_ids_are_normalized_to_integers(tmp_path):
    ids = {"10001.0": "10001", "7,00": "7", "1e+05": "100000"}
    ids |= {
        unchanged_id: unchanged_id for unchanged_id in ["007", "1.10", "12.000", "12E45", "a.0"]
    }
    database = LazyBuild(tmp_path, subscriptions=create_periods(customer_id=list(ids)))
    assert database.fetch_column(f"select customer_id from {SUBSCRIPTIONS_MODEL}") == list(
        ids.values()
    )


def test_suppressed_ids_match_across_formats(tmp_path):
    matches_by_raw_id = {
        "1001.0": ["1001"],
        "1,002": ["1002"],
        "CUS-1003": ["1003"],
        "1004; 1005": ["1004", "1005"],
        "'1006": ["1006"],
        "Ann <ANN@example.com>": ["ann@example.com"],
        "001X00000000001AAA": ["001X00000000001"],
        "7": ["7"],
        "00K08": ["k8"],
        "L1007": [None],
    }
    known_ids = [name for names in matches_by_raw_id.values() for name in names if name]
    opt_outs = pd.DataFrame({"customer_id": list(matches_by_raw_id)})
    database = LazyBuild(
        tmp_path, scores=create_scores_with_ids(*known_ids, "007", "K1007"), suppress=opt_outs
    )
    query = f"select raw_id, list(customer_id order by customer_id) from {SUPPRESSED} group by 1"
    matches_by_raw_id["1001"] = matches_by_raw_id.pop("1001.0")
    assert dict(database.fetch_rows(query)) == matches_by_raw_id


def test_decimal_suppressed_ids_match_integer_ids(tmp_path):
    opt_outs = write_parquet(tmp_path, customer_id=[Decimal("1000.000000000")])
    database = LazyBuild(tmp_path, scores=create_scores_with_ids("1000", "1"), suppress=opt_outs)
    assert database.fetch_rows(f"from {SUPPRESSED}") == [("1000", "1000")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opt_outs", "expected_message"),
    [
        ("customer_id\nann@example.com\n", 'Its ids are like "ann@example.com"'),
        ("customer_id,email\n,ann@example.com\n", "Its ids are blank"),
        ("customer_id\nsub_1\nsub_x2\n", 'Its ids are like "sub_'),
        ("customer_id\n" + "\n".join(f"c{900 + index}" for index in range(10)), "0 of its 10 ids"),
        ("customer_id\nc1\n1.03293E+19\n", r'"customer_id" has an id that was rounded.*E\+19'),
        ("customer_id\nc1\n#N/A\n", "the error #N/A"),
        ("c1\nc2\n", "column_names"),
    ],
)
def test_unmatchable_suppressed_ids_are_rejected(tmp_path, opt_outs, expected_message):
    with pytest.raises(BadInputError, match=expected_message):
        LazyBuild(tmp_path, scores=simulated.create_scores(), suppress=opt_outs).run(SUPPRESSED)


def test_suppressed_ids_are_not_matched_to_row_numbers(tmp_path):
    scores = simulated.create_scores().drop(columns="customer_id")
    with pytest.raises(BadInputError, match="no customer id to match"):
        LazyBuild(tmp_path, scores=scores, suppress="customer_id\n7\n").run(SUPPRESSED)


def test_rounded_ids_are_rejected(tmp_path):
    workbook = write_workbook(
        tmp_path / "a.xlsx", Data=[["customer_id", "event_at"], [4.1e15, START]]
    )
    for events in [workbook, write_parquet(tmp_path, customer_id=[1.03293e19], event_at=START)]:
        with pytest.raises(BadInputError, match='"customer_id" has an id that was rounded'):
            LazyBuild(tmp_path, events=events).run("stg_churnline__event_ids")
    with pytest.raises(BadInputError, match=r'rounded.*"1.03293E\+19"'):
        LazyBuild(tmp_path, subscriptions=create_periods(customer_id=["1.03293E+19"])).run(
            SUBSCRIPTIONS_MODEL
        )


def test_numeric_timestamps_and_zone_abbreviations_are_parsed(tmp_path):
    noon_epoch_seconds = 1_772_366_400
    times = [
        noon_epoch_seconds,
        f"{noon_epoch_seconds}.5",
        noon_epoch_seconds * 10**3,
        noon_epoch_seconds * 10**6,
        noon_epoch_seconds * 10**9,
        20260301,
        20260301235959,
    ]
    times += ["2026-03-01 06:59:00 PST", "2026-02-28 07:00:00 PST", "2026-03-01 16:59 CEST"]
    text_periods = create_periods(started_at=list(map(str, times)))
    numeric_periods = write_parquet(
        tmp_path, **create_periods(started_at=[float(noon_epoch_seconds), 20260301.0])
    )
    for source in [text_periods, numeric_periods]:
        database = LazyBuild(tmp_path, subscriptions=source, time_zone="Asia/Tokyo")
        assert database.fetch_column(f"select distinct started_on from {SUBSCRIPTIONS_MODEL}") == [
            dt.date(2026, 3, 1)
        ]


def test_int96_timestamps_are_read_as_utc(tmp_path):
    rows = create_periods(started_at=[pd.Timestamp("2026-03-01 02:00", tz="UTC")])
    source = write_parquet(tmp_path, {"use_deprecated_int96_timestamps": True}, **rows)
    database = LazyBuild(tmp_path, subscriptions=source, time_zone="America/New_York")
    assert database.fetch_value(f"select started_on from {SUBSCRIPTIONS_MODEL}") == dt.date(
        2026, 2, 28
    )


def test_dates_with_swapped_day_and_month_are_rejected(tmp_path):
    days = pd.date_range(START, periods=70)
    swapped = [f"{day:%Y-%d-%m}" if day.day <= 12 else f"{day:%d/%m/%Y}" for day in days]
    with pytest.raises(BadInputError, match="swapped day and month"):
        LazyBuild(
            tmp_path, subscriptions=create_periods(started_at=swapped), date_format="%d/%m/%Y"
        ).run(SUBSCRIPTIONS_MODEL)
    mixed = [f"{day:%Y-%m-%d}" if day.month == 1 else f"{day:%d/%m/%Y}" for day in days]
    database = LazyBuild(tmp_path, subscriptions=create_periods(started_at=mixed))
    assert database.fetch_column(f"select started_on from {SUBSCRIPTIONS_MODEL}") == list(days.date)


@pytest.mark.parametrize("error", ["#REF!", "#N/A"])
def test_spreadsheet_error_cell_is_not_treated_as_null(tmp_path, error):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as workbook:
        create_periods(score=[1], is_churned=None).to_excel(workbook, index=False)
        for cell in ["C2", "E2"]:
            workbook.sheets["Sheet1"].write_formula(cell, "=Z1", None, error)
    with pytest.raises(BadInputError, match=f'"ended_at": 1 row .* error.*{error}'):
        LazyBuild(tmp_path, subscriptions=tmp_path / "a.xlsx").run(SUBSCRIPTIONS_MODEL)
    with pytest.raises(BadInputError, match=f'"is_churned": 1 row .* error.*{error}'):
        LazyBuild(tmp_path, scores=tmp_path / "a.xlsx", churned_value="left").run(
            "stg_churnline__scores"
        )


def test_invalid_rows_are_skipped_up_to_skip_bad_rows(tmp_path):
    subscriptions, events = simulated.create_business(customers=250)
    reversed_periods = create_periods(ended_at=["2025-01-01"] * 2)
    subscriptions = pd.concat([subscriptions.astype(str), reversed_periods])
    events = pd.concat([events.astype(str), events[:3].assign(event_at="soon")])
    with pytest.raises(BadInputError, match=r"2 rows with a period that ends.*skip_bad_rows"):
        LazyBuild(tmp_path, subscriptions=subscriptions, skip_bad_rows=0.001).run(
            SUBSCRIPTIONS_MODEL
        )

    database = LazyBuild(
        tmp_path,
        subscriptions=subscriptions,
        events=events,
        skip_bad_rows=0.01,
    )
    messages = sorted(database.fetch_findings("bad_rows_skipped").values())
    assert [message.split(" rows")[0] for message in messages] == [
        f"Input events: 3 of {len(events):,}",
        f"Input subscriptions: 2 of {len(subscriptions):,}",
    ]


def test_deleted_and_restored_snapshot_row_has_correct_validity(tmp_path):
    snapshot = """customer_id,plan,dbt_valid_from,dbt_valid_to,dbt_is_deleted,dbt_scd_id
        invalidated,pro,2026-01-01,,False,a
        invalidated,basic,2026-01-01,2026-02-01,False,a
        recorded,basic,2026-01-01,2026-02-01,False,b
        recorded,basic,2026-02-01,2026-01-01,True,c
        recorded,pro,2026-01-01,,False,b
    """
    model = "stg_churnline__attributes"
    database = LazyBuild(tmp_path, events=f"customer_id,event_at\na,{START}", attributes=snapshot)
    query = f"""
        select plan from {model}
        where churnline_valid_from <= $1::date and coalesce($1::date < churnline_valid_to, true)
    """
    assert database.fetch_column(query, "2026-01-15") == ["basic", "basic"]
    assert database.fetch_column(query, "2026-02-01") == ["pro", "pro"]


@pytest.mark.slow
def test_wide_table_is_staged_in_under_100_queries(tmp_path):
    kinds = [["1.5", "2"], ["1,5", "2"], ["yes", "no"], ["a", "A", "A"]]
    columns = {f"f{n}": (kinds[n % 4] * 150)[:300] for n in range(1999)}
    model = "stg_churnline__labelled_rows"
    execute = mock.patch.object(Cursor, "execute", autospec=True, side_effect=Cursor.execute)
    database = LazyBuild(tmp_path, customers=pd.DataFrame(columns | {"is_churned": 1}))
    with execute as statements:
        database.run(model)
    assert 0 < statements.call_count < 100
    query = f"select f1992, f1993, f1994, f1995 from {model} limit 1"
    assert database.fetch_rows(query) == [(1.5, 1.5, True, "A")]


@pytest.mark.slow
def test_short_history_error_accounts_for_monthly_prediction_dates(tmp_path):
    days = pd.date_range("2026-01-05", periods=128)
    events = pd.DataFrame({"customer_id": "a", "event_at": days})
    message = get_build_error(
        tmp_path, events=events, observation_days=58, gap_days=0, label_days=30
    )
    assert "covers 127 days" in message
    assert "has its labels on 2026-07-02: 178 days in all" in message


def test_input_columns_report_the_inferred_parse_options(tmp_path):
    rows = [f"c{n};{n % 2};{n},5;{13 + n % 9}/01/2026;{n or 'unknown'};a;b" for n in range(40)]
    text = "\n".join(["Customer ID;is_churned;spend;joined;seats;plan;notes", *rows])
    database = LazyBuild(tmp_path, customers=text, exclude_columns="notes")
    assert database.fetch_rows(
        "select * exclude (input, given_type) from churnline__input_columns"
    ) == [
        ("Customer ID", "customer_id", "id", None, None, None),
        ("is_churned", "label", "boolean", None, None, None),
        ("spend", "feature", "number", ",", None, None),
        ("joined", "feature", "time", None, "day first", None),
        ("seats", "feature", "number", ".", None, "unknown"),
        ("plan", "feature", "category", None, None, None),
        ("notes", "excluded", None, None, None, None),
    ]


def test_each_input_accepts_an_id_column_override(tmp_path):
    columns = {
        "events": {"event_at": START},
        "subscriptions": {"started_at": START, "ended_at": None},
        "attributes": {"dbt_valid_from": START, "plan": "pro"},
        "extra_features": {"prediction_date": START, "seats": 2},
        "campaigns": {"arm": "holdout", "prediction_date": START},
        "suppress": {},
    }
    inputs = {
        name: pd.DataFrame({"customer_id": ["decoy"], f"{name}_key": f"{name}-1"} | other_columns)
        for name, other_columns in columns.items()
    }
    overrides = {f"{name}_id_column": f"{name}_key" for name in columns}
    database = LazyBuild(tmp_path, **inputs, **overrides)
    models = {name: f"stg_churnline__{name}" for name in columns}
    models["events"] = "stg_churnline__event_ids"
    database.run(*models.values())
    for name, model in models.items():
        assert database.fetch_column(f"select customer_id from {model}") == [f"{name}-1"]
