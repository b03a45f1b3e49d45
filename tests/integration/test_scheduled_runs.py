"""Twelve monthly runs on simulated subscribers whose churn hazard rises 2.5-fold at month seven."""

import json
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from support import simulated
from support.command import build, run_command

MONTHS = pd.date_range("2025-07-01", periods=12, freq="MS")
SHIFT_DATE, LAUNCH_DATE = MONTHS[6], MONTHS[2]
COSTS = "scenario,customer_value,contact_cost,save_rate\ncall,200,4,0.3"
DAY = pd.Timedelta(1, "D")


@pytest.fixture(scope="module")
def subscribers():
    rng, customer_count = np.random.default_rng(0), 14_000
    x, start_days = rng.normal(size=customer_count), rng.integers(-550, 330, customer_count)
    end_days = start_days + rng.exponential(np.exp(6.3 - 0.8 * x))
    change_days = np.maximum((SHIFT_DATE - MONTHS[0]).days, start_days)
    end_days = np.minimum(
        np.floor(
            np.where(end_days > change_days, change_days + (end_days - change_days) / 2.5, end_days)
        )
        + 1,
        999,
    )
    return pd.DataFrame(
        {"customer_id": [f"c{index}" for index in range(customer_count)], "x": x}
        | {"started_at": MONTHS[0] + start_days * DAY, "ended_at": MONTHS[0] + end_days * DAY}
    )


def get_settings_as_of(today, subscribers, directory):
    known = subscribers[subscribers.started_at < today]
    return {
        "subscriptions": known.assign(ended_at=known.ended_at.where(known.ended_at < today)),
        "attributes": known[["customer_id", "x"]],
        "static_columns": "x",
        "costs": COSTS,
        "label_days": 45,
        "holdout_share": 0.3,
        "algorithm": "logistic",
        "complete_before": today.date(),
        "history": directory / "history",
        "model_file": directory / "churn.model",
        "campaigns": directory / "campaigns",
    }


@pytest.fixture(scope="module")
def monthly_builds(module_directory, subscribers):
    """One build per month. The first fits the model; the third launches a campaign."""
    (module_directory / "campaigns").mkdir()
    builds = {}
    for today in MONTHS:
        settings = get_settings_as_of(today, subscribers, module_directory)
        builds[today] = build(
            module_directory, out=f"{today.date()}.duckdb", **settings, score_only=today > MONTHS[0]
        )
        if today == LAUNCH_DATE:
            assert (
                run_command(
                    "launch",
                    "autumn",
                    builds[today].path,
                    "--scenario=call",
                    "--out",
                    module_directory / "campaigns",
                )[0]
                == 0
            )
    return builds


def test_track_record_matches_reference_implementation(
    monthly_builds, subscribers, module_directory
):
    track_record = (
        monthly_builds[MONTHS[-1]]
        .fetch_frame("from churnline__track_record")
        .set_index("prediction_date")
    )
    # The measured campaign adds a scenario with a separate contact list.
    assert list(track_record.index[track_record.scenario == "call"]) == list(MONTHS[:-1])
    assert list(track_record.index[track_record.scenario != "call"]) == list(MONTHS[4:-1])
    end_dates = subscribers.set_index("customer_id").ended_at
    launch_rows = pd.read_parquet(module_directory / "campaigns").set_index("customer_id")
    holdout_weights = (launch_rows.arm == "holdout") / (launch_rows.arm == "holdout").mean()
    for today, row in track_record.iterrows():
        live = (
            monthly_builds[today]
            .fetch_frame("from churnline__scores where split = 'live'")
            .set_index("customer_id")
        )
        scenario_filter = f"where scenario = '{row.scenario}'"
        contact_list = (
            monthly_builds[today]
            .fetch_frame(f"from churnline__contact_list {scenario_filter}")
            .set_index("customer_id")
        )
        # Once it exists, the measured scenario prices both lists.
        offer = (
            monthly_builds[today]
            .fetch_frame("from churnline__scenarios order by measured_from nulls last")
            .iloc[0]
        )
        is_in_trial_range = contact_list.probability.between(
            offer.tried_risk_from, offer.tried_risk_to
        )
        saved_value = 200 * np.where(is_in_trial_range, offer.save_rate, 0.3)
        window_start, window_end, censoring_date = (
            today + 8 * DAY,
            today + 53 * DAY,
            MONTHS[-1] - 7 * DAY,
        )
        weights = pd.Series(1.0, live.index)
        if window_start < LAUNCH_DATE + 53 * DAY and window_end > LAUNCH_DATE:
            weights.update(holdout_weights)
        churned = end_dates[live.index].between(
            window_start, min(window_end, censoring_date), "left"
        )
        contacts = contact_list[contact_list.arm == "contact"]
        assert row.predicted_churn == pytest.approx(live.probability.mean())
        assert row.expected_saving == pytest.approx(contacts.expected_saving.sum())
        assert row.observed_so_far == pytest.approx(np.average(churned, weights=weights))
        assert row.status == ("closed" if window_end <= censoring_date else "open")
        if row.status == "open":
            cumulative_probabilities = 1 - (1 - live.probability) ** (
                (censoring_date - window_start).days / 45
            )
            assert row.expected_so_far == pytest.approx(cumulative_probabilities.mean())
            assert np.isnan([row.observed_churn, row.realised_saving]).all()
            continue
        assert row.observed_churn == row.observed_so_far
        assert row.roc_auc == pytest.approx(
            roc_auc_score(churned, live.score, sample_weight=weights)
        )
        contact_weights = (weights[contact_list.index] - (contact_list.arm == "holdout")).clip(
            lower=0
        )
        saving = np.average(
            saved_value * churned[contact_list.index] - 4, weights=contact_weights
        ) * len(contacts)
        assert row.realised_saving == pytest.approx(saving)
        assert row.is_save_rate_assumed == (not is_in_trial_range.all())
    assert list(track_record.index[track_record.measured_saving.notna()]) == [LAUNCH_DATE]


def test_churn_shift_is_reported_before_its_label_window_closes(monthly_builds):
    before, after, last = (monthly_builds[MONTHS[index]] for index in (5, 7, 11))
    for name in ["churn_shifted", "open_run_is_off", "forecast_missed", "refit_would_pay"]:
        assert not before.fetch_findings(name)
    assert list(monthly_builds[MONTHS[8]].fetch_findings("open_run_is_off")) or list(
        after.fetch_findings("open_run_is_off")
    )
    assert "from 2025-12-01" in last.fetch_findings("churn_shifted")["more"]
    assert last.fetch_findings("forecast_missed")
    assert last.fetch_findings("refit_would_pay")


def test_contact_list_flags_new_customers_and_score_history_is_complete(
    monthly_builds, subscribers
):
    last, earlier = monthly_builds[MONTHS[-1]], monthly_builds[MONTHS[-2]]
    for scenario in ["call", "call_measured"]:
        customer_query = f"from churnline__contact_list where scenario = '{scenario}'"
        contact_list = last.fetch_frame(customer_query)
        assert list(contact_list.is_new) == list(
            ~contact_list.customer_id.isin(earlier.fetch_frame(customer_query).customer_id)
        )
        assert (
            f"{(~contact_list.is_new).mean():.0%} of it"
            in last.fetch_findings("since_last_run")[scenario]
        )

    churner_id = subscribers.query(
        "started_at < '2025-07-01' and '2026-01-12' < ended_at < '2026-01-20'"
    ).customer_id.iloc[0]
    query = "select probability, is_churned from churnline__score_history where customer_id = ?"
    query += " order by prediction_date"
    customer_query = (
        "select probability from churnline__scores where split = 'live' and customer_id = ?"
    )
    assert last.fetch_rows(query, churner_id) == [
        (monthly_builds[today].fetch_value(customer_query, churner_id), today >= MONTHS[5])
        for today in MONTHS[:7]
    ]


def test_report_includes_the_track_record(monthly_builds, tmp_path):
    assert (
        run_command("report", monthly_builds[MONTHS[-1]].path, "--out", tmp_path / "report.html")[0]
        == 0
    )
    assert "Were earlier forecasts right?" in (tmp_path / "report.html").read_text()


def test_forget_and_prune_remove_history_rows(monthly_builds, module_directory, tmp_path):
    history = shutil.copytree(module_directory / "history", tmp_path / "history")

    def query_history(columns):
        return duckdb.sql(f"select {columns} from '{history}/*.parquet'").fetchall()

    customer = monthly_builds[MONTHS[-1]].fetch_value(
        "select min(customer_id) from churnline__contact_list"
    )
    [(total_row_count, customer_row_count)] = query_history(
        f"count(*), count(*) filter (customer_id = '{customer}')"
    )
    assert customer_row_count > 1
    assert run_command("forget", customer, "--history", history)[0] == 0
    assert query_history(f"count(*), count(*) filter (customer_id = '{customer}')") == [
        (total_row_count - customer_row_count, 0)
    ]
    assert json.loads(run_command("prune", "--keep=3", "--history", history, "--json")[1])[
        "result"
    ] == {"runs": 8, "warnings": []}
    assert sorted(query_history("distinct prediction_date")) == [
        (today.date(),) for today in [LAUNCH_DATE, *MONTHS[-3:]]
    ]


def test_large_run_is_evaluated_on_a_sample_and_stored_in_full(tmp_path):
    for last_month in (1, 2):
        database = build(
            tmp_path,
            scores=simulated.create_dated_scores(last_month, 40_000),
            costs=COSTS,
            history=tmp_path / "runs",
        )
    labels = simulated.create_scores(40_000, 1).is_churned
    assert database.fetch_value(
        "select observed_churn from churnline__track_record"
    ) == pytest.approx(labels.mean(), abs=0.015)
    query = "select count(*), count(*) filter (is_churned) from churnline__score_history"
    assert database.fetch_rows(query) == [(80_000, labels.sum())]


def test_open_event_window_compares_observed_and_expected_inactivity(tmp_path):
    _, events = simulated.create_business(1500)
    settings = {
        "events": events,
        "label_days": 45,
        "algorithm": "additive",
        "history": tmp_path / "runs",
    }
    days = pd.to_datetime(["2026-03-01", "2026-05-10", "2026-06-01"])
    for today in days:
        database = build(tmp_path, **settings, complete_before=today.date())
    track_record = database.fetch_frame("from churnline__track_record where scenario = 'miss_5x'")
    assert list(track_record.status) == ["closed", "open"]
    for today, row in zip(days, track_record.itertuples(), strict=False):
        live = set(events.customer_id[events.event_at.between(today - 45 * DAY, today, "left")])
        returning_ids = events.customer_id[
            events.event_at.between(today + 8 * DAY, min(today + 53 * DAY, days[-1]), "left")
        ]
        assert row.observed_so_far == pytest.approx(len(live - set(returning_ids)) / len(live))
        assert row.expected_so_far == pytest.approx(row.observed_so_far, abs=0.04)
