"""The contact list, its holdout arm, and export and launch files."""

import csv
import hashlib
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from support import simulated
from support.command import build, run_command
from support.database import Database
from support.lazy_build import LazyBuild

COSTS = """scenario,customer_value,contact_cost,save_rate,max_flagged,budget
free,200,12,0.3,,
calls,200,12,0.3,500,
thrifty,200,12,0.3,,1200
never,200,90,0.3,,
"""
SPECIAL_IDS = ["=1+1", "@SUM(A1)", "0042", "{=B2}", "-5", "-1+A1"]


@pytest.fixture(scope="module")
def scores():
    rows = simulated.create_scores(7000).astype({"is_churned": float})
    rows["score"] = rows.score.round(2)
    rows["customer_value"] = np.random.default_rng(1).choice([20, 200, 900], 7000)
    rows.loc[3000:, "is_churned"] = None
    rows.loc[3000:3005, "customer_id"] = SPECIAL_IDS
    rows.loc[3000:3009, "score"] = 0.99
    return rows


@pytest.fixture(scope="module")
def shared_database(module_directory, scores):
    scores, suppress = scores.drop(columns="customer_value"), "customer_id\nc3007\n00C3006\n"
    return build(module_directory, scores=scores, costs=COSTS, suppress=suppress)


@pytest.fixture
def database(shared_database, tmp_path_factory):
    """A copy, since exports and launches are recorded beside the database."""
    return Database(Path(shutil.copy(shared_database.path, tmp_path_factory.mktemp("copy"))))


def test_list_contains_unsuppressed_customers_at_or_above_the_cutoff(database, scores):
    cutoff = database.fetch_value(
        "select cutoff from churnline__recommendations where scenario = 'free'"
    )
    live = scores[3000:]
    contact_list = database.fetch_frame(
        "from churnline__contact_list where scenario = 'free' order by rank"
    )
    assert set(contact_list.customer_id) == set(live.customer_id[live.score >= cutoff]) - {
        "c3007",
        "c3006",
    }
    assert contact_list.score.is_monotonic_decreasing
    expected = contact_list.probability * 0.3 * contact_list.customer_value - 12
    assert contact_list.expected_saving.to_numpy() == pytest.approx(expected)


def test_limits_count_the_contact_arm_only(database):
    query = (
        "select scenario, count(*) from churnline__contact_list where arm = 'contact' group by 1"
    )
    contacts = dict(database.fetch_rows(query))
    assert (contacts["calls"], contacts["thrifty"], contacts.get("never")) == (500, 100, None)


def test_arm_assignment_is_a_reproducible_md5_hash(database):
    contact_list = database.fetch_rows("select customer_id, arm from churnline__contact_list")
    assert {arm for _, arm in contact_list} == {"contact", "holdout"}
    for customer, arm in contact_list:
        hash_fraction = int(hashlib.md5(f"0 {customer}".encode()).hexdigest()[:8], 16) / 2**32
        assert arm == ("holdout" if hash_fraction < 0.1 else "contact")


@pytest.mark.slow
def test_per_customer_values_list_customers_with_positive_expected_saving(tmp_path, scores):
    database = LazyBuild(tmp_path, scores=scores, costs=COSTS)
    live = database.fetch_frame("from churnline__scores where split = 'live'")
    contact_list = database.fetch_frame(
        "from churnline__contact_list where scenario = 'free' order by rank"
    )
    assert set(contact_list.customer_id) == set(
        live.customer_id[live.probability * 0.3 * live.customer_value > 12]
    )
    assert contact_list.expected_saving.is_monotonic_decreasing


def test_holdout_sizing_has_80_percent_power(database):
    row = database.fetch_frame("from churnline__holdout_sizing where scenario = 'free'").iloc[0]
    list_size, rate = row.contacts + row.holdouts, row.expected_churn_rate

    def compute_power(effect, holdouts):
        treated = (rate - effect) * (1 - rate + effect) / (list_size - holdouts)
        return norm.cdf(effect / np.sqrt(rate * (1 - rate) / holdouts + treated) - norm.ppf(0.975))

    assert compute_power(row.detectable_churn_reduction, row.holdouts) == pytest.approx(0.8)
    assert (
        compute_power(0.3 * rate, row.holdouts_needed - 1)
        < 0.8
        <= compute_power(0.3 * rate, row.holdouts_needed)
    )


def test_export_excludes_holdouts_and_escapes_formulas(database, tmp_path):
    query = "select customer_id from churnline__contact_list where scenario = 'calls'"
    contacts = database.fetch_column(f"{query} and arm = 'contact' order by rank")
    assert set(SPECIAL_IDS) <= set(contacts)
    for name in ["list.csv", "list.parquet", "list.xlsx"]:
        assert (
            run_command(
                "export",
                "contact_list",
                database.path,
                "--scenario=calls",
                "--out",
                tmp_path / name,
            )[0]
            == 0
        )

    with (tmp_path / "list.csv").open() as file:
        written = [row["customer_id"] for row in csv.DictReader(file)]
    assert written == [
        f"'{name}" if name[0] in "=@-" and name != "-5" else name for name in contacts
    ]
    assert list(pd.read_parquet(tmp_path / "list.parquet").customer_id) == contacts
    sheet = pd.read_excel(tmp_path / "list.xlsx", engine="calamine", dtype=str)
    assert list(sheet.customer_id) == contacts


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["export", "contact_lists"], "Did you mean contact_list?"),
        (["export", "int_churnline__scores"], "no public relation"),
        (["export", "findings", "--scenario=free"], "same in every scenario"),
        (["launch", "../up", "--scenario=free"], "not a valid file name"),
        (["launch", "may", "--scenario=never"], "lists no live customer"),
        (["launch", "may", "--scenario=what"], "calls, free, never"),
    ],
)
def test_invalid_export_or_launch_arguments_are_rejected(
    database, tmp_path, arguments, expected_message
):
    exit_code, _, message = run_command(
        *arguments[:2], database.path, *arguments[2:], "--out", tmp_path / "x.csv"
    )
    assert (exit_code, expected_message in message, list(tmp_path.iterdir())) == (2, True, []), (
        message
    )


def test_launch_file_is_never_overwritten(database, tmp_path):
    def launch_campaign(name):
        return run_command("launch", name, database.path, "--scenario=calls", "--out", tmp_path)

    assert launch_campaign("may")[0] == 0
    original_bytes = (tmp_path / "may.parquet").read_bytes()
    assert "never replaced" in launch_campaign("may")[2]
    assert "built without campaign may" in launch_campaign("june")[2]
    assert run_command("export", "scores", database.path, "--out", tmp_path / "may.parquet")[0] == 2
    assert (tmp_path / "may.parquet").read_bytes() == original_bytes


@pytest.mark.slow
def test_holdout_is_excluded_from_later_lists_and_exports(database, scores, tmp_path):
    directory = tmp_path / "campaigns"
    run_command("launch", "may", database.path, "--scenario=calls", "--out", directory)
    launch_rows = pd.read_parquet(directory)

    def export_contact_list(source_database):
        return run_command(
            "export",
            "contact_list",
            source_database.path,
            "--campaigns",
            directory,
            "--out",
            tmp_path / "x.csv",
        )

    assert export_contact_list(database)[0] == 0
    scores = scores.drop(columns="customer_value")
    build_without_campaign = build(tmp_path, scores=scores, costs=COSTS, holdout_share=0)
    assert "built without campaign may" in export_contact_list(build_without_campaign)[2]

    # Labels supplied early do not close the campaign's label window.
    later_build = LazyBuild(
        tmp_path,
        scores=scores,
        costs=COSTS,
        campaigns=launch_rows.assign(is_churned=0),
        cooldown_days=0,
    )
    contact_list = set(later_build.fetch_column("select customer_id from churnline__contact_list"))
    assert set(launch_rows.arm[launch_rows.customer_id.isin(contact_list)]) == {"contact"}
    assert later_build.fetch_findings("labelled_early")
