"""The call log: reach, the effect on those reached, and the work queue."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import churnline
from support import simulated, truths
from support.command import build, get_build_error, run_command
from support.database import Database
from support.lazy_build import LazyBuild
from support.plain_dbt import create_input_tables, run_dbt

LAUNCH_DATE = pd.Timestamp("2026-01-01")
TRUE_REDUCTION = 0.1
COSTS = "scenario,customer_value,contact_cost,save_rate\ncall,600,5,0.5"


def create_trials(count, size, seed=0):
    """Reachable customers churn at 20% and the others at 50%. A call also reaches some holdouts."""
    rng, row_count = np.random.default_rng(seed), count * size
    is_treated, is_reachable = rng.random(row_count) < 0.7, rng.random(row_count) < 0.6
    is_reached = is_reachable & (is_treated | (rng.random(row_count) < 0.15))
    risk = np.where(is_reachable, 0.2, 0.5) - TRUE_REDUCTION * is_reached
    rows = pd.DataFrame(
        {
            "campaign": (np.arange(row_count) // size).astype(str),
            "customer_id": np.arange(row_count) + 10**6,
            "prediction_date": LAUNCH_DATE,
            "scenario": "call",
            "arm": np.where(is_treated, "contact", "holdout"),
            "is_churned": rng.random(row_count) < risk,
        }
    )
    contacts = rows[["campaign", "customer_id"]].assign(
        contacted_at=LAUNCH_DATE + pd.Timedelta(2, "D"),
        status=np.where(is_reached, "reached", "unreachable"),
    )
    return rows, contacts[is_treated | is_reached]


@pytest.mark.slow
def test_interval_of_the_reached_effect_covers_the_truth(tmp_path):
    campaigns, contacts = create_trials(400, 700)
    for name, rows in {"campaigns": campaigns, "contacts": contacts}.items():
        rows.to_parquet(tmp_path / f"{name}.parquet")
    database = LazyBuild(
        tmp_path,
        campaigns=tmp_path / "campaigns.parquet",
        contacts=tmp_path / "contacts.parquet",
        costs=COSTS,
    )
    effects = database.fetch_frame("from churnline__campaign_effects")
    is_covered = effects.churn_reduction_reached_low.le(
        TRUE_REDUCTION
    ) & effects.churn_reduction_reached_high.ge(TRUE_REDUCTION)
    assert 0.925 <= is_covered.mean() <= 0.975
    [pooled] = database.fetch_frame("from churnline__pooled_effects").itertuples()
    assert pooled.reach_rate == pytest.approx(0.6, abs=0.005)
    assert pooled.churn_reduction == pytest.approx(0.6 * 0.85 * TRUE_REDUCTION, abs=0.006)
    assert pooled.churn_reduction_reached == pytest.approx(TRUE_REDUCTION, abs=0.012)
    assert len(database.fetch_findings("holdout_contacted")) == 400

    [total] = database.fetch_frame("from churnline__programme_total").itertuples()
    assert (total.campaigns, total.spend) == (400, 5 * len(contacts))
    assert total.net_saving == pytest.approx(effects.net_saving.sum())
    assert total.net_saving_high - total.net_saving == pytest.approx(
        np.sqrt(((effects.net_saving_high - effects.net_saving) ** 2).sum())
    )


@pytest.mark.slow
@pytest.mark.parametrize("is_measured", [True, False])
def test_forecast_counts_the_reach_once(tmp_path, is_measured):
    campaigns, contacts = create_trials(1, 60_000)
    scores = (
        simulated.create_scores(4000)
        .astype({"is_churned": float})
        .assign(prediction_date="2026-06-01")
    )
    scores.loc[3000:, "is_churned"] = None
    campaigns["is_churned"] = campaigns.is_churned.where([is_measured] * len(campaigns))
    database = LazyBuild(
        tmp_path, scores=scores, campaigns=campaigns, contacts=contacts, costs=COSTS
    )
    listed = database.fetch_frame("from churnline__contact_list where scenario = 'call'")
    # Untreated, 32% churn. A call to each lowers that by 6 points.
    expected_save_rate = 0.6 * TRUE_REDUCTION / 0.32 if is_measured else 0.6 * 0.5
    assert list((listed.expected_saving + 5) / listed.probability / 600) == pytest.approx(
        [expected_save_rate] * len(listed), rel=0.12 if is_measured else 0.01
    )


@pytest.mark.slow
def test_twelve_weeks_of_calls_lose_and_repeat_nobody(tmp_path):
    subscribers, rng = truths.create_subscribers(2500), np.random.default_rng(0)
    subscribers["manager"] = subscribers.customer_id % 3
    settings = truths.get_history_settings(
        subscribers, subscribers[["customer_id", "started_at", "ended_at", "manager"]]
    )
    (tmp_path / "costs.csv").write_text(
        "scenario,customer_value,contact_cost,save_rate,max_flagged_per_owner\ncall,3000,5,0.3,12"
    )
    settings |= {
        "costs": tmp_path / "costs.csv",
        "owner_column": "manager",
        "model_file": tmp_path / "model",
    }
    end_dates = subscribers.ended_at.set_axis(subscribers.customer_id.astype(str))
    calls = pd.DataFrame(columns=["campaign", "customer_id", "contacted_at", "status"])
    launched, pending, previous_order = [], {}, []
    for week, today in enumerate(pd.date_range(end=truths.TODAY, periods=12, freq="7D")):
        weekly = {
            "complete_before": today.date(),
            "score_only": week > 0,
            "contacts": calls.astype(str),
        }
        results = churnline.build(out=tmp_path / "shop.duckdb", **settings | weekly)
        queue = results.work_queue
        is_gone = end_dates <= today
        assert set(queue.customer_id) == {name for name in pending if not is_gone[name]}
        assert all(pending[row.customer_id] == row.attempt_count for row in queue.itertuples())
        order = list(queue.customer_id)
        assert [name for name in order if name in previous_order] == [
            name for name in previous_order if name in order
        ]
        previous_order = order
        for row in queue[queue.priority <= 9].itertuples():
            is_reached = int(row.customer_id) % 5 > 0 and rng.random() < 0.7
            calls.loc[len(calls)] = [
                row.campaign,
                row.customer_id,
                today,
                "reached" if is_reached else "unreachable",
            ]
            pending[row.customer_id] += 1
            if is_reached or pending[row.customer_id] == 3:
                del pending[row.customer_id]
        listed = results.contact_list
        results.launch(f"week {week}", "call", tmp_path / "campaigns")
        launched += list(listed.customer_id)
        pending |= dict.fromkeys(listed.customer_id[listed.arm == "contact"], 0)
    assert len(launched) == len(set(launched)) > 400
    assert calls.customer_id.value_counts().max() == 3

    first = results.campaign_progress.query("campaign == 'week 0' and arm == 'contact'").iloc[0]
    first_rows = pd.read_parquet(tmp_path / "campaigns" / "week 0.parquet").query(
        "arm == 'contact'"
    )
    assert first.is_interim
    assert (
        first.churned
        == (end_dates[first_rows.customer_id] < today - pd.Timedelta(7, "D")).sum()
        > 0
    )
    assert (
        f"Interim: {first.churned} of 36"
        in Database(results.path).fetch_findings("campaign_open")["week 0"]
    )


@pytest.mark.slow
def test_a_repeat_call_counts_in_the_first_campaign_and_an_email_is_not_queued(tmp_path):
    first = pd.DataFrame(
        {"customer_id": [f"x{n}" for n in range(200)], "scenario": ["call", "email"] * 100}
    )
    first = first.assign(
        campaign="first",
        prediction_date=LAUNCH_DATE,
        model_id="m",
        arm=["contact"] * 160 + ["holdout"] * 40,
    )
    second = first[:40].assign(
        campaign="second", prediction_date=LAUNCH_DATE + pd.Timedelta(14, "D")
    )
    # Of 80 calls, 10 connect in the first campaign and 5 in the second. One e-mail is a call.
    calls = pd.concat([first[40:60:2], first[61:62], second[:10:2]])
    contacts = calls[["campaign", "customer_id"]].assign(
        contacted_at=calls.prediction_date, status="reached"
    )
    scores = simulated.create_scores(1000).astype({"is_churned": float})
    scores.loc[900:, "is_churned"] = None
    settings = {
        "scores": scores.assign(prediction_date="2026-01-20", manager="north"),
        "owner_column": "manager",
        "contacts": contacts,
        "costs": "scenario,plan,customer_value,contact_cost,save_rate,max_flagged_per_owner\n"
        "call,both,600,5,0.5,50\nemail,both,600,1,0.05,",
    }
    campaigns = pd.concat([first, second])
    queue = LazyBuild(tmp_path, **settings, campaigns=campaigns).fetch_frame(
        "from churnline__work_queue"
    )
    assert list(queue.offer) == ["call"] * 65
    measured = LazyBuild(
        tmp_path, **settings, campaigns=campaigns.assign(is_churned=campaigns.index % 3 == 0)
    )
    reach_rates = dict(
        measured.fetch_rows("select scenario, reach_rate from churnline__campaign_effects")
    )
    assert reach_rates == {"call": pytest.approx(15 / 80), "email": None}


@pytest.fixture(scope="module")
def launch(module_directory):
    """A launched list, and the settings that built it."""
    scores = simulated.create_scores(3400).astype({"is_churned": float})
    scores.loc[3000:, "is_churned"] = None
    settings = {"scores": scores, "costs": COSTS}
    database = build(module_directory, **settings)
    listed = database.fetch_frame("from churnline__contact_list")
    assert (
        run_command(
            "launch",
            "Spring",
            database.path,
            "--scenario",
            "call",
            "--out",
            module_directory / "campaigns",
        )[0]
        == 0
    )
    return listed, settings


def test_a_crm_export_takes_reached_customers_off_the_queue(launch, module_directory):
    listed, settings = launch
    reached, retry, exhausted, opted_out, *others = listed.customer_id[listed.arm == "contact"]
    holdout = listed.customer_id[listed.arm == "holdout"].iloc[0]
    day = f"{pd.Timestamp.today():%d %b %Y}"
    log = f"""Account ID;Activity date;Status;Call outcome;Notes
        {reached};{day} 09:00;Completed;No answer;
        {reached};{day} 10:00;Completed;Connected - renewing;happy
        {retry};{day} 09:00;Completed;Left voicemail;
        {retry};{day} 09:00;Completed;Left voicemail;
        {retry};;Not Started;;
        {exhausted};{day} 09:00;Completed;Busy;
        {exhausted};{day} 10:00;Completed;Busy;
        {exhausted};{day} 11:00;Completed;Wrong number;
        {holdout};{day} 09:00;Completed;Connected;
        prospect;{day} 09:00;Completed;Demo given;"""
    database = build(
        module_directory, **settings, contacts=log, suppress=f"customer_id\n{opted_out}"
    )
    assert database.fetch_rows(
        "select customer_id, attempt_count from churnline__work_queue order by priority"
    )[0] == (retry, 1)
    assert set(database.fetch_column("select customer_id from churnline__work_queue")) == {
        retry,
        *others,
    }
    assert "1 of its" in database.fetch_findings("holdout_contacted")["Spring"]
    assert database.fetch_findings("contacts_unmatched")["contacts"].startswith("1 of 9")
    assert "would queue 1 customer(s)" in get_build_error(
        module_directory, **settings, suppress=f"customer_id\n{opted_out}"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("row", "expected_message"),
    [
        ("Sprung,{id},{today},reached", "an unknown campaign"),
        ("spring,nobody,{today},reached", "not in that campaign"),
        ("spring,{id},{today},Completed", "unknown status"),
        (",00{id},{today},reached", "leading zeros"),
        ("spring,{id},,reached", "unreadable date"),
        ("spring,{id},2020-01-01,reached", "before its campaign"),
        ("spring,{id},2099-01-01,reached", "in the future"),
    ],
)
def test_a_bad_call_is_rejected_and_changes_nothing(
    launch, module_directory, row, expected_message
):
    listed, settings = launch
    row = row.format(id=listed.customer_id[0], today=pd.Timestamp.today().date())
    stored = {
        path: path.read_bytes()
        for path in module_directory.rglob("*")
        if path.is_file() and path.suffix != ".csv"
    }
    log = f"campaign,customer_id,contacted_at,status\n{row}"
    assert expected_message in get_build_error(module_directory, **settings, contacts=log)
    assert all(path.read_bytes() == content for path, content in stored.items())


def test_an_unreachable_arm_points_to_the_call_log(tmp_path):
    trial = "arm,is_churned\nholdout,1\ncontact,0\nUnreachable,1"
    assert "the input contacts" in get_build_error(tmp_path, campaigns=trial)


@pytest.mark.slow
def test_plain_dbt_orders_the_queue_by_saving_and_deadline(tmp_path):
    today = pd.Timestamp.today().normalize()
    scores = simulated.create_scores(3400).astype({"is_churned": float})
    scores.loc[3000:, "is_churned"] = None
    scores["renewal"] = today + pd.to_timedelta(np.where(scores.index % 20, 300, 5), "D")
    calls = pd.DataFrame({"customer_id": ["other"], "contacted_at": today, "status": "reached"})
    costs = pd.DataFrame(
        [{"scenario": "call", "customer_value": 600, "contact_cost": 30, "save_rate": 0.3}]
    )
    database = Database(tmp_path / "churnline.duckdb")
    with duckdb.connect(database.path) as connection:
        create_input_tables(connection, {"scores": scores, "costs": costs, "contacts": calls})
    settings = {name: f"given_{name}" for name in ("scores", "costs", "contacts")} | {
        "renewal_column": "renewal"
    }
    run_dbt(tmp_path, "build", **settings)
    run_dbt(
        tmp_path, "run-operation", "launch", "--args", "{name: spring, scenario: call}", **settings
    )
    reached, *others = database.fetch_column(
        "select customer_id from churnline_launches where arm = 'contact'"
    )
    with duckdb.connect(database.path) as connection:
        create_input_tables(connection, {"contacts": calls.assign(customer_id=reached)})
    run_dbt(tmp_path, "build", **settings)
    queue = database.fetch_frame("from churnline__work_queue order by priority")
    assert set(queue.customer_id) == set(others)
    assert queue.contact_deadline[0] == today + pd.Timedelta(4, "D")
    assert all(
        rows.expected_saving.is_monotonic_decreasing
        for _, rows in queue.groupby("contact_deadline")
    )
