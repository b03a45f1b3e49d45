"""Each export of a simulated business gives its true live customers, labels and revenue."""

import pandas as pd
import pytest

from support import billing_exports
from support.billing_exports import EXPORTS, TODAY, create_settings, create_subscriptions
from support.command import EXAMPLES, build
from support.lazy_build import LazyBuild

QUICK_EXPORTS = {"stripe json", "fivetran lines"}
INVOICE_EXPORTS = {"stripe invoices", "fivetran lines"}
# The exports that have past prices, and those that date an unpaid or paused subscription.
HISTORY_EXPORTS = INVOICE_EXPORTS | {"stripe snapshot"}
DATED_STOP_EXPORTS = HISTORY_EXPORTS | {"chargebee json", "chargebee csv"}
ROWS_QUERY = "from churnline__cohorts join churnline__features using (customer_id, prediction_date)"
MARGIN_COSTS = "scenario,margin,contact_cost,save_rate\ncall,0.7,15,0.3"


def to_days(count):
    return pd.Timedelta(count, "D")


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=[] if name in QUICK_EXPORTS else [pytest.mark.slow])
        for name in EXPORTS
    ],
)
def business(request, tmp_path_factory):
    export, directory = request.param, tmp_path_factory.mktemp("export")
    subscriptions = create_subscriptions(seed=list(EXPORTS).index(export))
    database = LazyBuild(directory, **create_settings(export, directory, subscriptions))
    return (
        export,
        {item.customer_id: item for item in subscriptions},
        database.fetch_frame(ROWS_QUERY),
    )


def test_live_customers_are_those_who_pay_and_have_not_cancelled(business):
    export, subscriptions, rows = business
    states = {name: item.get_state(TODAY) for name, item in subscriptions.items()}
    assert set(states.values()) >= {"active", "cancelling", "cancelled", "unpaid", "paused"}
    expected = {name for name, state in states.items() if state == "active"}
    if export in INVOICE_EXPORTS:
        # Invoices show no notice, and a renewal may be up to grace_days late.
        expected = {
            name
            for name, item in subscriptions.items()
            if states[name] not in ("trial", "paused") and item.stopped_at >= TODAY - to_days(7)
        }
    elif export == "other csv":
        expected |= {
            name
            for name, state in states.items()
            if state == "cancelled" and subscriptions[name].stopped_at >= TODAY - to_days(7)
        }
    assert set(rows.customer_id[rows.split == "live"]) == expected


def test_labels_are_true_and_missing_only_where_the_export_has_no_date(business):
    export, subscriptions, rows = business
    labelled = rows.dropna(subset="is_churned").set_index(["customer_id", "prediction_date"])
    expected = {}
    for day in labelled.index.unique("prediction_date"):
        for name, item in subscriptions.items():
            first_day = item.started_at if export == "fivetran subscriptions" else item.paid_from
            has_notice = item.noticed_at < day and export not in INVOICE_EXPORTS | {"other csv"}
            is_undated = (
                item.get_state(TODAY) in ("unpaid", "paused") and export not in DATED_STOP_EXPORTS
            )
            is_at_risk = first_day < day and item.stopped_at >= day + to_days(8)
            if is_at_risk and not has_notice and not is_undated:
                expected[name, day] = item.stopped_at < day + to_days(98)
    assert sum(expected.values()) > 100
    assert labelled.is_churned.to_dict() == expected


def test_revenue_is_true_and_missing_only_where_billing_overwrote_it(business):
    export, subscriptions, rows = business
    if export == "fivetran subscriptions":
        assert "mrr" not in rows
        return
    if export not in HISTORY_EXPORTS:
        # An export of no known vendor is taken to have a row for each price.
        assert rows.mrr[rows.split != "live"].isna().all() or export == "other csv"
        rows = rows[rows.split == "live"]
    expected = [
        subscriptions[name].get_mrr(day)
        for name, day in zip(rows.customer_id, rows.prediction_date, strict=True)
    ]
    errors = (rows.mrr / expected - 1).abs()
    # A proration to a price that was never billed before is known only to its rounding.
    assert (errors < (0.005 if export in INVOICE_EXPORTS else 1e-5)).all()
    assert (errors < 1e-5).mean() > 0.99


@pytest.mark.slow
@pytest.mark.parametrize("export", [name for name in EXPORTS if name != "other csv"])
def test_a_later_export_gives_the_same_past_features(tmp_path, export):
    subscriptions, day = create_subscriptions(seed=20), pd.Timestamp("2025-09-01")
    query = f"from churnline__features where prediction_date = '{day.date()}' order by customer_id"
    then, now = (
        LazyBuild(
            tmp_path,
            **create_settings(export, tmp_path, subscriptions, today),
            prediction_dates=str(day.date()),
        )
        .fetch_frame(query)
        .set_index("customer_id")
        for today in (day, TODAY)
    )
    if export not in HISTORY_EXPORTS:
        assert now.filter(like="mrr").isna().all(axis=None)
        then, now = (rows.drop(columns=rows.filter(like="mrr")) for rows in (then, now))
    # The later export cannot tell that these were already out of the cohort.
    undated_states = {"unpaid", "paused"} if export not in DATED_STOP_EXPORTS else set()
    undated_states |= {"trial"} if export == "fivetran subscriptions" else set()
    undated = [item.customer_id for item in subscriptions if item.get_state(day) in undated_states]
    assert len(then) > 100
    pd.testing.assert_frame_equal(now.drop(undated, errors="ignore"), then)


@pytest.mark.slow
def test_weekly_exports_date_the_stops_and_prices_since_the_first(tmp_path):
    subscriptions = {item.customer_id: item for item in create_subscriptions(300, seed=21)}
    export_dates = pd.date_range(end=TODAY, periods=40, freq="7D")
    (directory := tmp_path / "exports").mkdir()
    for day in export_dates:
        table = billing_exports.create_stripe_table(subscriptions.values(), day)
        table.to_csv(directory / f"subscriptions_{day:%Y%m%d}.csv", index=False)
    settings = create_settings("stripe csv", tmp_path, subscriptions.values())
    rows = LazyBuild(tmp_path, **settings | {"subscriptions": directory}).fetch_frame(ROWS_QUERY)

    live = {name for name, item in subscriptions.items() if item.get_state(TODAY) == "active"}
    assert set(rows.customer_id[rows.split == "live"]) == live
    assert rows.mrr[rows.prediction_date < export_dates[0]].isna().all()
    rows = rows[rows.prediction_date >= export_dates[0]]
    undated_churners = 0
    for row in rows.itertuples():
        item, seen_on = subscriptions[row.customer_id], export_dates.asof(row.prediction_date)
        if item.started_at < seen_on:
            assert row.mrr == pytest.approx(item.get_mrr(seen_on), abs=1e-4)
        days_to_boundary = (item.stopped_at - row.prediction_date).days - 98
        if pd.notna(row.is_churned) and abs(days_to_boundary) > 7:
            assert row.is_churned == (days_to_boundary < 0)
            undated_churners += row.is_churned and item.stop_kind != "cancelled"
    assert undated_churners > 5


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stripe", "stripe_invoice_lines", "chargebee"])
def test_example_lists_only_paying_customers_at_their_true_revenue(tmp_path, name):
    subscriptions = {item.customer_id: item for item in create_subscriptions(1200)}
    database = build(tmp_path, EXAMPLES / "billing" / f"{name}.yml", algorithm="logistic")
    listed = database.fetch_rows("""
        select customer_id, monthly_revenue from churnline__contact_list
        join churnline__customer_values using (customer_id)
    """)
    assert len(listed) > 100
    assert dict(listed) == pytest.approx(
        {customer: subscriptions[customer].get_mrr(TODAY) for customer, _ in listed}, rel=0.005
    )
    reasons = database.fetch_column(
        "select distinct left_out_reason from churnline__feature_columns where feature like 'mrr%'"
    )
    assert (reasons == ["overwritten"]) == (name != "stripe_invoice_lines")
    assert bool(database.fetch_findings("revenue_overwritten")) == (name != "stripe_invoice_lines")
    assert bool(database.fetch_findings("stop_date_unknown")) == (name == "stripe")
    if name != "stripe_invoice_lines":
        assert {subscriptions[customer].get_state(TODAY) for customer, _ in listed} == {"active"}


@pytest.mark.slow
def test_a_snapshot_restores_revenue_churn(tmp_path):
    settings = create_settings("stripe snapshot", tmp_path, create_subscriptions(1200))
    database = LazyBuild(
        tmp_path, **settings, costs=MARGIN_COSTS, contraction_share=0.3, algorithm="logistic"
    )
    assert database.fetch_value(
        "select is_used from churnline__feature_columns where feature = 'mrr'"
    )
    assert (
        database.fetch_value("select count(*) from int_churnline__members where lost_share < 1")
        > 20
    )
    assert database.fetch_value("select contacts from churnline__forecast") > 0
