"""Statuses, versions, prices and currencies of subscriptions, on a few rows each."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

from support.lazy_build import LazyBuild, get_model_error
from support.replay import Replay

SETTINGS = {"complete_before": "2026-06-30", "prediction_dates": "2026-01-01"}
VALIDATION = "int_churnline__export_validation"
OPEN = "9999-12-31"
PERIODS_QUERY = """
    select customer_id, started_on::varchar, ended_on::varchar, mrr_units / 1e4
    from int_churnline__periods order by all
"""
COHORT_QUERY = """
    select customer_id, coalesce(is_churned::varchar, unused_reason) from churnline__cohorts
    where prediction_date = '2026-01-01'
"""
LIVE_QUERY = "select customer_id from churnline__cohorts where split = 'live' order by all"


def build_rows(directory, subscriptions, **settings):
    return LazyBuild(directory, subscriptions=subscriptions, **SETTINGS | settings)


def write_files(directory, **contents):
    (directory := directory / "exports").mkdir()
    for name, content in contents.items():
        (directory / f"{name}.csv").write_text(content)
    return directory


def test_status_decides_today_and_never_labels_an_undated_stop(tmp_path):
    database = build_rows(
        tmp_path,
        """customer_id,started_at,ended_at,status,state
        active,2025-01-01,1970-01-01,Active,TX
        late,2025-01-01,,Past due,TX
        leaving,2025-01-01,2026-09-01,Cancelled,TX
        left,2025-01-01,2026-02-01,Moved abroad,TX
        undated,2025-01-01,0,Cancelled,TX
        unpaid,2025-01-01,2026-12-01,unpaid,TX
        never,2025-01-01,,incomplete_expired,TX
        later,,,future,TX
        two,2025-01-01,,active,TX
        two,2025-03-01,,paused,TX""",
    )
    assert database.fetch_column(LIVE_QUERY) == ["active", "late", "two"]
    assert dict(database.fetch_rows(COHORT_QUERY)) == {
        **dict.fromkeys(["active", "late", "leaving", "two"], "false"),
        **dict.fromkeys(["undated", "unpaid"], "not_covered"),
        "left": "true",
    }
    assert database.fetch_findings("stop_date_unknown")["subscriptions"].startswith("3 ")
    assert database.fetch_findings("notice_date_unknown")["subscriptions"].startswith("1 ")


@pytest.mark.slow
def test_statuses_of_a_later_day_do_not_remove_future_churners(tmp_path):
    rows = """customer_id,started_at,ended_at,status
        a,2025-01-01,2026-09-01,cancelled
        b,2026-07-05,2026-08-01,cancelled"""
    assert build_rows(tmp_path, rows).fetch_column(LIVE_QUERY) == ["a"]


@pytest.mark.slow
def test_versions_resolve_to_the_latest_and_items_stay_separate(tmp_path):
    database = build_rows(
        tmp_path,
        """customer_id,subscription_id,version,product,status,started_at,ended_at,mrr
        a,1,2,base,Cancelled,2025-01-01,2026-02-01,10
        a,1,1,base,Expired,2025-01-01,,10
        b,2,1,base,Expired,2025-01-01,,10
        b,2,2,base,Active,2025-06-01,,30
        c,3,1,base,Active,2025-01-01,,10
        c,3,1,base,Active,2025-01-01,,10
        c,3,1,extra,Cancelled,2025-01-01,2025-05-01,5""",
        mrr_column="mrr",
    )
    assert database.fetch_rows(PERIODS_QUERY) == [
        ("a", "2025-01-01", "2026-02-01", 10),
        ("b", "2025-01-01", "2025-06-01", 10),
        ("b", "2025-06-01", OPEN, 30),
        ("c", "2025-01-01", "2025-05-01", 5),
        ("c", "2025-01-01", OPEN, 10),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("names", [("2026-01-20", "2026-03-01"), ("january", "february")])
def test_a_subscription_missing_from_a_later_full_export_is_not_live(tmp_path, names):
    header = "id,customer_id,started_at,ended_at\n"
    earlier = header + "1,a,2025-01-01,\n2,b,2025-01-01,\n3,gone,2025-01-01,\n"
    later = header + "1,a,2025-01-01,\n2,b,2025-01-01,\n4,new,2026-02-01,\n"
    database = build_rows(
        tmp_path, write_files(tmp_path, **dict(zip(names, [earlier, later], strict=True)))
    )
    assert database.fetch_column(LIVE_QUERY) == ["a", "b", "new"]
    # Both export dates are in the label window, so any day between them is churn.
    expected_label = "not_covered" if "january" in names else "true"
    assert dict(database.fetch_rows(COHORT_QUERY)) == {
        "a": "false",
        "b": "false",
        "gone": expected_label,
    }


@pytest.mark.slow
def test_a_truncated_latest_export_is_rejected(tmp_path):
    rows = [f"{n},{n},2025-01-01,{'2025-06-01' * (n % 2)}" for n in range(20)]
    header = "id,customer_id,started_at,ended_at"
    files = {
        "2026-01-20": "\n".join([header, *rows]),
        "2026-03-01": "\n".join([header, *rows[:14]]),
    }
    exports = write_files(tmp_path, **files)
    assert "incomplete" in get_model_error(tmp_path, VALIDATION, subscriptions=exports, **SETTINGS)


@pytest.mark.slow
def test_an_incremental_export_leaves_other_subscriptions_running(tmp_path):
    header = "id,customer_id,started_at,ended_at\n"
    files = {
        "2026-01-20": header + "1,a,2025-01-01,\n2,b,2025-01-01,\n3,c,2025-01-01,\n",
        "2026-03-01": header + "1,a,2025-01-01,2026-02-10\n",
    }
    assert build_rows(tmp_path, write_files(tmp_path, **files)).fetch_column(LIVE_QUERY) == [
        "b",
        "c",
    ]


@pytest.mark.slow
def test_a_snapshot_shows_a_pause_that_was_resumed(tmp_path):
    rows = """customer_id,started_at,ended_at,status,dbt_valid_from,dbt_valid_to
        a,2025-01-01,,active,2025-01-01,2026-02-01
        a,2025-01-01,,paused,2026-02-01,2026-03-01
        a,2025-01-01,,active,2026-03-01,"""
    database = build_rows(
        tmp_path, rows, max_pause_days=40, prediction_dates="2026-01-01,2026-02-15"
    )
    assert database.fetch_rows(COHORT_QUERY) == [("a", "false")]
    assert database.fetch_column("select paused from churnline__cohort_audit") == [0, 1, 0]


@pytest.mark.slow
def test_invoice_lines_count_only_recurring_charges_that_may_be_paid(tmp_path):
    rows = """customer,status,period_start,period_end,amount,proration,type,created,due_date
        net 90,open,2026-05-01,2027-05-01,12000,false,subscription,,2026-07-30
        paused,paid,2026-03-05,2026-04-05,1000,false,subscription,,
        paused,void,2026-04-05,2026-05-05,1000,false,subscription,,
        paused,paid,2026-05-05,2026-06-05,1000,false,subscription,,
        recovered,uncollectible,2026-05-10,2026-06-10,1000,false,subscription,,
        recovered,paid,2026-05-10,2026-06-10,777,false,subscription,2026-06-10,
        recovered,paid,2026-06-10,2026-07-10,1000,false,subscription,2026-06-10,
        recovered,paid,2026-06-10,2026-07-10,9900,false,invoiceitem,,
        retrying,paid,2026-05-20,2026-06-20,1000,false,subscription,,
        retrying,open,2026-06-20,2026-07-20,1000,false,subscription,,
        stopped,paid,2026-04-10,2026-05-10,1000,false,subscription,,
        stopped,open,2026-05-10,2026-06-10,1000,false,subscription,,
        stopped,open,2026-06-10,2026-07-10,1000,false,subscription,,
        switched,paid,2026-06-01,2026-07-01,3000,false,subscription,,
        switched,paid,2026-06-11,2026-07-01,-2000,true,invoiceitem,,
        switched,paid,2026-06-11,2027-06-11,24000,false,subscription,,"""
    database = build_rows(tmp_path, rows, billing_system="stripe")
    assert database.fetch_rows(PERIODS_QUERY) == [
        ("net 90", "2026-05-01", "2027-05-01", 10),
        ("paused", "2026-03-05", "2026-04-05", 10),
        ("paused", "2026-05-05", "2026-06-05", 10),
        ("recovered", "2026-05-10", "2026-06-10", 10),
        ("recovered", "2026-06-10", "2026-07-10", 10),
        ("retrying", "2026-05-20", "2026-06-20", 10),
        ("retrying", "2026-06-20", "2026-07-20", 10),
        ("stopped", "2026-04-10", "2026-05-10", 10),
        ("switched", "2026-06-01", "2026-06-11", 30),
        ("switched", "2026-06-11", "2027-06-11", 20),
    ]
    assert (
        database.fetch_value("select max(earlier_spells) from int_churnline__subscription_episodes")
        == 0
    )


@pytest.mark.parametrize("encode", [json.dumps, pytest.param(repr, marks=pytest.mark.slow)])
def test_stripe_items_are_summed_and_times_are_utc(tmp_path, encode):
    def create_item(amount, quantity=1, usage_type="licensed", **price):
        recurring = {"interval": "week" if quantity == 25 else "month", "usage_type": usage_type}
        return {
            "quantity": quantity,
            "price": {"unit_amount": amount, "recurring": recurring, **price},
        }

    items = {
        "mixed": [create_item(1000, 3), create_item(500), create_item(7, usage_type="metered")],
        "packs": [create_item(1200, 25, transform_quantity={"divide_by": 10, "round": "up"})],
        "tiered": [create_item(None), create_item(500)],
    }
    rows = pd.DataFrame({"id": items.keys(), "customer": items.keys()}).assign(
        start_date="2025-01-01 02:00",
        ended_at=None,
        items=[encode({"data": data, "note": "Don't"}) for data in items.values()],
    )
    database = build_rows(tmp_path, rows, billing_system="Stripe", time_zone="America/New_York")
    assert database.fetch_rows(
        "select customer_id, started_on, mrr_units / 1e4 "
        "from int_churnline__billed_periods order by all"
    ) == [
        (name, date(2024, 12, 31), mrr)
        for name, mrr in [("mixed", 35), ("packs", 156), ("tiered", None)]
    ]
    assert database.fetch_findings("revenue_unknown")["subscriptions"].startswith("1 of 3")


@pytest.mark.slow
def test_a_blank_reason_can_be_selected_and_a_skipped_period_makes_no_churner(tmp_path):
    rows = """customer_id,started_at,ended_at,reason
        blank,2025-01-01,2026-02-01,
        failed,2025-01-01,2026-02-01,Not Paid
        skipped,2025-01-01,2026-02-01,
        skipped,2026-02-01,soon,"""
    database = build_rows(
        tmp_path, rows, end_reason_column="reason", churn_reasons="(blank)", skip_bad_rows=0.3
    )
    assert dict(database.fetch_rows(COHORT_QUERY)) == {
        "blank": "true",
        "failed": "other_ending",
        "skipped": "not_covered",
    }


def create_prices(interval_power, quantity_power, seed=0):
    """`mrr` is the monthly revenue times the interval and the quantity, each to its power."""
    rng = np.random.default_rng(seed)
    months, quantity = rng.choice([1, 12], 300), rng.choice([1, 4, 10], 300)
    revenue = rng.choice([20, 50, 100], 300) * quantity
    rows = pd.DataFrame({"customer_id": range(300), "started_at": "2025-01-01", "ended_at": ""})
    price = revenue * months**interval_power * quantity.astype(float) ** quantity_power
    return rows.assign(
        mrr=price, interval=np.where(months == 1, "month", "year"), quantity=quantity
    ), revenue


def test_mrr_is_divided_by_the_interval_only_if_the_data_shows_that_it_includes_it(tmp_path):
    models = ["int_churnline__billing_findings"]
    replay = Replay(
        tmp_path, {"subscriptions": create_prices(0, 0)[0]}, models, **SETTINGS, mrr_column="mrr"
    )
    query = (
        "select mrr_units / 1e4 from int_churnline__billed_periods order by customer_id::integer"
    )
    for seed, (interval_power, quantity_power) in enumerate([(0, 0), (1, 0), (0, -2), (1, -2)]):
        rows, revenue = create_prices(interval_power, quantity_power, seed)
        expected = revenue / rows.quantity if quantity_power else revenue
        assert replay.replace_inputs(subscriptions=rows).fetch_column(query) == pytest.approx(
            list(expected)
        )
    assert "per billing interval" in replay.fetch_findings("price_basis")["interval_column"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("powers", "setting", "value"),
    [((0.65, 0), "interval_column", "none"), ((0, -1), "quantity_column", "quantity")],
)
def test_an_ambiguous_price_needs_a_setting(tmp_path, powers, setting, value):
    rows, revenue = create_prices(*powers)
    settings = SETTINGS | {"subscriptions": rows, "mrr_column": "mrr"}
    assert f"Set {setting} to that column" in get_model_error(tmp_path, VALIDATION, **settings)
    total = LazyBuild(tmp_path, **settings, **{setting: value}).fetch_value(
        "select sum(mrr_units) / 1e4 from int_churnline__billed_periods"
    )
    assert total == pytest.approx(rows.mrr.sum() if value == "none" else revenue.sum())


@pytest.mark.slow
def test_constant_currency_and_interval_need_no_setting(tmp_path):
    rows = """customer_id,started_at,ended_at,mrr,currency,interval,quantity,status
        a,2025-01-01,,¥2000,jpy,year,1,Laufend
        b,2025-01-01,2026-02-01,¥3000,,year,1,Beendet"""
    database = build_rows(tmp_path, rows, mrr_column="mrr")
    assert [mrr for *_, mrr in database.fetch_rows(PERIODS_QUERY)] == [2000, 3000]


HEADER = "customer_id,started_at,ended_at,mrr,"
CURRENCIES = HEADER + "currency\na,2025-01-01,,20,USD\nb,2025-01-01,,20,USD\nc,2025-01-01,,3000,JPY"
STRIPE = "id,customer,start_date,ended_at,plan.amount\n1,a,2025-01-01,2026-01-01,"
INVOICES = "customer_id,started_at,ended_at\n" + "".join(
    f"{n},2026-01-01,2026-01-01\n{n},2026-01-01,2026-02-01\n{n},2026-02-01,2026-03-01\n"
    for n in range(30)
)
ITEMS = (
    HEADER
    + """subscription_id,product,updated_at
    a,2025-01-01,,20,1,base,2025-01-01
    a,2025-01-01,2026-03-01,5,1,extra,2026-03-01
    b,2025-01-01,,20,2,base,2025-01-01
    b,2025-01-01,,5,2,extra,2025-01-01"""
)
MRR = {"mrr_column": "mrr"}
VENDOR = {"billing_system": "stripe"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "settings", "expected_message"),
    [
        (CURRENCIES, MRR, "1 row(s) are in JPY, which has no exchange rate"),
        (CURRENCIES, MRR | {"exchange_rates": "currency,rate\nJPY,150"}, "inverted"),
        (CURRENCIES, MRR | {"exchange_rates": "currency,rate\nJPY,0.005\nGBP,1"}, "are in USD"),
        (CURRENCIES, MRR | {"exchange_rates": "currency,rate\nJPY,0"}, "not a number above 0"),
        (CURRENCIES, MRR | {"exchange_rates": "currency,rate\nJPY,0.005\njpy,0.006"}, "one rate"),
        (HEADER + "x\na,2025-01-01,,$20,\nb,2025-01-01,,€20,", MRR, "mixes currencies"),
        (HEADER + "interval\na,2025-01-01,,20,month\nb,2025-01-01,,20,Jahr", MRR, '"Jahr"'),
        (HEADER + "status\na,2025-01-01,,20,active\nb,2025-01-01,,20,Ruhend", {}, '"Ruhend"'),
        (
            HEADER + "subscription_id\na,2025-01-01,,20,s\na,2025-01-01,,30,s",
            MRR,
            "versions or items",
        ),
        (ITEMS, MRR, "versions or items"),
        (INVOICES, {}, "Export the invoice lines"),
        (
            "customer,period_start,period_end,total\na,2026-01-01,2026-02-01,5",
            VENDOR,
            "invoice lines",
        ),
        (STRIPE + "19.99", VENDOR, "whole minor units"),
        (STRIPE + "1999", VENDOR | {"contraction_share": 0.3}, "needs past prices"),
        (STRIPE.replace("2026-01-01", "") + "1999", VENDOR, "status=all"),
        (STRIPE + "1999", {"billing_system": "paddle"}, "chargebee or stripe"),
        (STRIPE + "1999", {"billing_system": "chargebee"}, "started_at and cancelled_at"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_an_export_that_would_be_misread_is_rejected(tmp_path, rows, settings, expected_message):
    assert expected_message in get_model_error(
        tmp_path, VALIDATION, subscriptions=rows, **SETTINGS, **settings
    )


def test_a_list_call_without_its_last_page_is_rejected(tmp_path):
    (page := tmp_path / "page.json").write_text('{"data": [{"id": "sub_1"}], "has_more": true}')
    assert "Fetch every page" in get_model_error(tmp_path, VALIDATION, subscriptions=page)
