"""State that passes from one build to the next."""

import lzma
import shutil
from pathlib import Path

import pandas as pd
import pytest

import churnline
from support import simulated
from support.command import FORMATS, build, get_build_error, run_command
from support.database import Database, assert_same_rows

COSTS = "scenario,customer_value,contact_cost,save_rate\ncall,200,12,0.3\n"
CUSTOMERS = simulated.create_customers(600).astype({"is_churned": float})
CUSTOMERS.loc[:199, "is_churned"] = None
EVALUATION = ["recommendations", "policies", "cost_curve", "model_metrics", "break_even_ranges"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_successfully(*arguments):
    exit_code, stdout, message = run_command(*arguments)
    assert exit_code == 0, message
    return stdout


def export_ids(name="calls.csv"):
    run_successfully("export", "contact_list", "--scenario=call", "--out", name)
    return set(pd.read_csv(name).customer_id)


@pytest.mark.parametrize("release", ["1", "2", "3"])
def test_every_command_opens_the_database_of_a_release(release, tmp_path):
    compressed = (FORMATS / release / "database.duckdb.xz").read_bytes()
    Path("churnline.duckdb").write_bytes(lzma.decompress(compressed))
    old = Database(Path("churnline.duckdb"))
    arms = dict(old.fetch_rows("select customer_id, arm from churnline__contact_list"))

    run_successfully("report")
    assert (
        old.fetch_value("select model_id from churnline__run_info")
        in Path("report.html").read_text()
    )
    for relation in churnline.open(old.path).relations:
        run_successfully("export", relation, "--out", f"{relation}.parquet", "--with-holdout")
    run_successfully("publish", "--out=bi.duckdb", "--parquet=bi")
    assert export_ids() == {customer for customer, arm in arms.items() if arm == "contact"}
    run_successfully("launch", "may", "--scenario=call")
    assert set(churnline.open(old.path).best_cutoff(5, 1).split) == {"validation", "test"}

    rebuilt = build(tmp_path, customers=CUSTOMERS, costs=COSTS, algorithm="logistic")
    assert rebuilt.fetch_rows("select campaign, customers from churnline__campaigns") == [
        ("may", len(arms))
    ]
    assert not export_ids("next.csv") & arms.keys()


def test_scoring_only_build_keeps_the_evaluation_and_reasons_omit_holdouts(tmp_path):
    settings = {"costs": COSTS, "algorithm": "logistic", "model_file": "churn.model"}
    database = build(tmp_path, customers=CUSTOMERS, **settings)
    expected = {name: database.fetch_frame(f"from churnline__{name}") for name in EVALUATION}
    best_cutoff = database.fetch_rows("from churnline_best_cutoff(7, 1)")
    shutil.copy("churn.model", "first.model")

    for _ in range(2):
        build(tmp_path, customers=CUSTOMERS[:150], score_only=True, **settings)
    for name, rows in expected.items():
        assert_same_rows(database.fetch_frame(f"from churnline__{name}"), rows)
    assert database.fetch_rows("from churnline_best_cutoff(7, 1)") == best_cutoff
    for name in database.fetch_column("show tables"):
        if "customer_id" in database.fetch_frame(f"from {name} limit 1"):
            assert not database.fetch_rows(f"from {name} where customer_id = 'c599'"), name
    run_successfully("report")
    run_successfully("export", "reasons")
    assert set(pd.read_csv("reasons.csv").customer_id) <= export_ids()
    assert "holdout" in database.fetch_column("select arm from churnline__reasons")

    build(tmp_path, customers=CUSTOMERS[:500], **settings | {"algorithm": "additive"})
    model_id = database.fetch_value("select model_id from churnline__run_info")
    build(
        tmp_path, customers=CUSTOMERS, score_only=True, **settings | {"model_file": "first.model"}
    )
    assert "churnline__recommendations" not in database.fetch_column("show tables")
    backup = Database(tmp_path / f"churnline.{model_id}.duckdb")
    assert backup.fetch_rows("from churnline__recommendations")


def test_in_sample_run_is_reported_and_not_stored(tmp_path):
    subscriptions, _ = simulated.create_business(900)
    settings = {"subscriptions": subscriptions, "model_file": "churn.model", "history": "history"}
    build(tmp_path, **settings, algorithm="logistic", complete_before="2026-06-01")
    database = build(tmp_path, **settings, score_only=True, complete_before="2026-01-01")
    assert database.fetch_findings("scored_in_sample")
    assert [path.name[:14] for path in Path("history").glob("run_*")] == ["run_2026-06-01"]


def test_repeat_contact_is_never_a_holdout_and_is_measured_once(tmp_path):
    dates = pd.date_range("2026-01-05", periods=3, freq="7D")
    cohorts = [simulated.create_scores(800, seed) for seed in range(4)]
    past = cohorts[3].assign(prediction_date="2025-06-01")
    settings = {"costs": COSTS, "cooldown_days": 7, "holdout_share": 0.3}
    for day, cohort in zip(dates, cohorts, strict=False):
        live = cohort.assign(prediction_date=day.date(), is_churned=None)
        build(tmp_path, scores=pd.concat([past, live]), **settings)
        export_ids()

    rows = pd.concat(map(pd.read_parquet, Path("churnline.campaigns").glob("*.parquet")))
    assert rows.customer_id.duplicated().sum() > 50
    assert rows.groupby("customer_id").arm.nunique().max() == 1
    assert rows[rows.arm == "holdout"].customer_id.is_unique
    labelled = [
        cohort.assign(prediction_date=day.date())
        for day, cohort in zip(dates, cohorts, strict=False)
    ]
    database = build(tmp_path, scores=pd.concat([past, *labelled]), **settings)
    assert database.fetch_rows(
        "select sum(customers), sum(customers + repeat_contacts) from churnline__campaigns"
    ) == [(rows.customer_id.nunique(), len(rows))]
    assert not database.fetch_findings("arms_do_not_fit")


def test_history_false_stores_nothing(tmp_path):
    churnline.build(scores=simulated.create_dated_scores(1), history=False, out="shop.duckdb")
    assert [path.name for path in tmp_path.iterdir()] == ["shop.duckdb"]


def test_campaigns_follow_the_history_and_opt_outs_are_not_dropped(tmp_path):
    scores = simulated.create_dated_scores(1)
    settings = {"scores": scores, "costs": COSTS, "history": "history"}
    opt_outs = scores[-400:].nlargest(3, "score")[["customer_id"]]
    build(tmp_path, **settings, suppress=opt_outs)
    exported_ids = export_ids()
    assert "would list 3 customer(s)" in get_build_error(tmp_path, **settings)

    results = churnline.build(scores="scores.csv", costs="costs.csv", history="history")
    assert not set(results.contact_list.customer_id) & exported_ids
