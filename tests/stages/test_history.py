"""Earlier runs of supplied scores, and their track record."""

import duckdb
import pandas as pd
import pytest

from support import simulated
from support.command import FORMATS, build, get_build_error

COSTS = "scenario,customer_value,contact_cost,save_rate\ncall,200,4,0.3"
DAY = pd.Timedelta(1, "D")


@pytest.mark.slow
def test_supplied_scores_have_a_track_record_and_a_rerun_supersedes_the_previous_run(tmp_path):
    history = tmp_path / "history"
    build(tmp_path, scores=simulated.create_dated_scores(1), costs=COSTS, history=history)
    [first_run_file] = history.glob("*.parquet")
    [released_run_file] = (FORMATS / "3" / "history").glob("*.parquet")
    assert list(pd.read_parquet(first_run_file)) == list(pd.read_parquet(released_run_file))
    original_bytes = first_run_file.read_bytes()
    rerun = build(
        tmp_path,
        scores=simulated.create_dated_scores(1),
        costs=COSTS.replace("200", "100"),
        history=history,
    )
    expected = rerun.fetch_value("select expected_saving from churnline__forecast")
    assert rerun.fetch_value("select count(*) from churnline__score_history") == 400

    rows = simulated.create_dated_scores(2)
    rows.loc[rows.is_churned.isna(), "score"] **= 0.3
    database = build(tmp_path, scores=rows, costs=COSTS, history=history)
    assert database.fetch_rows(
        "select status, observed_churn, expected_saving from churnline__track_record"
    ) == [("closed", pytest.approx(simulated.create_scores(400, 1).is_churned.mean()), expected)]
    assert database.fetch_value("select avg(has_risen::int) from churnline__contact_list") > 0.5
    assert list(database.fetch_findings("input_moved")) == ["score"]
    assert first_run_file.read_bytes() == original_bytes

    duckdb.sql(f"from '{first_run_file}'").select(
        "* replace (99 as format, '9' as run_id)"
    ).write_parquet(f"{history}/run_new.parquet")
    assert "newer churnline" in get_build_error(tmp_path, scores=rows, history=history)
