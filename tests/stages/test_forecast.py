"""The forecast sums the contact list, is printed first, and reports differences from evaluation."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.stats import beta, entropy

from support import truths
from support.command import build
from support.lazy_build import LazyBuild
from support.truths import assert_saving_matches_forecast, compute_gains

COSTS = """scenario,customer_value,contact_cost,save_rate,incentive_cost,max_flagged,min_recall
call,300,12,0.3,,,
discount,300,2,0.3,15,100,
sure,300,40,1,,,
thorough,300,12,0.3,,,0.95
never,300,200,0.3,,,
"""


@pytest.fixture(scope="module")
def rows():
    return truths.create_customers()


@pytest.fixture(scope="module")
def database(module_directory, rows):
    return build(module_directory, scores=truths.convert_to_scores(rows), costs=COSTS)


@pytest.fixture(scope="module")
def forecast(database):
    return database.fetch_frame("from churnline__forecast").set_index("scenario")


def test_forecast_sums_the_contact_arm(database, forecast):
    contact_list = database.fetch_frame("from churnline__contact_list")
    contacts = contact_list[contact_list.arm == "contact"].groupby("scenario").expected_saving
    assert dict(forecast.contacts) == dict(contacts.size()) | {"never": 0}
    assert dict(forecast.expected_saving) == approx(dict(contacts.sum()) | {"never": 0})
    assert (forecast.contacts + forecast.holdouts).sum() == len(contact_list)
    assert list(forecast.spend[["call", "discount"]]) == [12 * forecast.contacts["call"], 1700]
    assert set(forecast.live_customers) == {6000}


def test_live_cutoff_equals_the_recommendation_without_drift(database, forecast):
    query = "select cutoff from churnline__recommendations where scenario = 'call'"
    assert forecast.cutoff["call"] == database.fetch_value(query)
    contact_list = database.fetch_column(
        "select customer_id from churnline__contact_list where scenario = 'call'"
    )
    query = "select customer_id from churnline__scores where split = 'live' and score >= ?"
    assert set(contact_list) == set(database.fetch_column(query, forecast.cutoff["call"]))


def test_interval_includes_save_rate_and_base_rate_uncertainty(database, forecast, rows):
    call_forecast, certain_forecast = forecast.loc["call"], forecast.loc["sure"]
    low, high = (
        (call_forecast.expected_saving + call_forecast.spend) * beta(6, 14).ppf([0.05, 0.95]) / 0.3
    )
    assert call_forecast.expected_saving_high - call_forecast.expected_saving_low == approx(
        high - low, rel=0.1
    )

    query = "select customer_id from churnline__contact_list where scenario = ? and arm = ?"
    true_saving = (
        300 * rows.risk.rename(str)[database.fetch_column(query, "sure", "contact")] - 40
    ).sum()
    assert (
        0.7 * true_saving
        < certain_forecast.expected_saving_low
        < true_saving
        < certain_forecast.expected_saving_high
        < 1.3 * true_saving
    )


def test_score_drift_equals_the_population_stability_index(database, rows):
    bands = database.fetch_frame("from churnline__score_drift order by band")
    is_live = rows.is_churned.isna()
    validation, live = (
        np.bincount(np.searchsorted(bands.score_from[1:], scores, "right"))
        for scores in (rows.risk[~is_live], rows.risk[is_live])
    )
    assert list(validation) == list(bands.validation_rows) == approx([600] * 10, rel=0.1)
    assert list(live) == list(bands.live_rows)
    expected = entropy(live + 0.5, validation + 0.5) + entropy(validation + 0.5, live + 0.5)
    assert bands.stability_index.sum() == approx(expected)


def test_only_min_recall_lists_customers_with_nonpositive_saving(database):
    query = "select distinct scenario from churnline__contact_list where expected_saving <= 0"
    assert database.fetch_column(query) == ["thorough"]


def test_forecast_is_printed_before_the_historical_evaluation(database, forecast):
    line = next(line for line in database.stdout.splitlines() if line.startswith("call "))
    assert f"{forecast.expected_saving['call']:,.0f}" in line.split()
    assert database.stdout.index("Today's list") < database.stdout.index("Historical evaluation")


@pytest.mark.slow
@pytest.mark.parametrize("contact_by", ["auto", "cutoff"])
def test_per_customer_values_exclude_unprofitable_contacts(tmp_path, rows, contact_by):
    value = (300 * np.exp(-0.9 * rows.driver)).round() * (1 + rows.index % 3)
    scores = truths.convert_to_scores(rows).assign(customer_value=value)
    database = LazyBuild(tmp_path, scores=scores, costs=COSTS, contact_by=contact_by)
    query = "select min(expected_saving) from churnline__contact_list where scenario != 'thorough'"
    assert database.fetch_value(query) > 0
    if contact_by == "auto":
        assert_saving_matches_forecast(database, compute_gains(rows.risk, value))


def test_list_that_splits_tied_scores_raises_a_finding(tmp_path, rows):
    scores = truths.convert_to_scores(rows).assign(score=(rows.risk > 0.15).astype(int))
    database = build(tmp_path, scores=scores, costs=COSTS)
    assert database.fetch_rows(
        "select flagged, contacts from churnline__recommendations "
        "join churnline__forecast using (scenario) where scenario = 'discount'"
    ) == [(0, 100)]
    assert "equal scores" in database.fetch_findings("list_differs_from_record")["discount"]
    assert "equal scores" in " ".join(database.stdout.split())


@pytest.mark.slow
def test_list_counts_a_credited_value_once_and_states_its_age(tmp_path, rows):
    costs = "scenario,cost_fn,cost_fp,cost_tp\ntwice,200,30,-170\nonce,200,30,30\n"
    scores = truths.convert_to_scores(rows).assign(prediction_date="2020-01-01")
    database = build(tmp_path, scores=scores, costs=costs)
    once, twice = database.fetch_rows("select contacts, expected_saving from churnline__forecast")
    assert twice == pytest.approx(once)
    assert once[0] > 0
    assert "The list is for 2020-01-01" in database.stdout
