"""The programmatic interfaces: `import churnline` and --json."""

import gc
import json
import logging
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import churnline
from churnline.api.building import merge_settings
from support import simulated
from support.command import run_command
from support.lazy_build import LazyBuild


class ArrowStream:
    """A stub of a polars DataFrame: an Arrow C stream, with `plan` encoded as a Categorical."""

    def __init__(self, frame):
        table = pa.Table.from_pandas(frame)
        plans = table["plan"].cast(pa.string_view()).dictionary_encode()
        self.__arrow_c_stream__ = table.set_column(2, "plan", plans).__arrow_c_stream__


def get_process_state():
    root = logging.getLogger()
    return dict(os.environ), Path.cwd(), list(sys.path), gc.get_threshold(), root.level


def test_dataframe_and_arrow_inputs_are_staged_like_csv(tmp_path):
    rows = simulated.create_customers().sample(frac=1, random_state=0)
    query = "from stg_churnline__labelled_rows order by customer_id"
    expected = LazyBuild(tmp_path, customers=rows).fetch_frame(query)
    for table in [rows, rows.set_index("customer_id"), ArrowStream(rows.reset_index(drop=True))]:
        path = Path(merge_settings(None, {"customers": table}, tmp_path)["customers"])
        pd.testing.assert_frame_equal(
            LazyBuild(tmp_path, customers=path).fetch_frame(query), expected
        )


@pytest.mark.slow
def test_python_arguments_match_cli_string_arguments(tmp_path):
    rows = simulated.create_customers()
    settings = {"algorithm": "logistic", "threads": 1}
    expected = LazyBuild(tmp_path, customers=rows, cost_ratios="3,7", **settings).fetch_frame(
        "from churnline__recommendations"
    )
    before = get_process_state()
    results = churnline.build(customers=rows, cost_ratios=[3, 7], **settings)
    pd.testing.assert_frame_equal(results.recommendations, expected)
    assert set(results["feature_columns"].feature) == {"usage", "plan"}
    assert get_process_state() == before

    path = results.path
    del results
    assert not path.exists()


@pytest.mark.slow
def test_opened_results_provide_cost_queries_and_report(tmp_path):
    churnline.build(scores=simulated.create_scores(), out=tmp_path / "kept.duckdb")
    results = churnline.open(tmp_path / "kept.duckdb")
    recommendation = results.recommendations.set_index("scenario").loc["miss_5x"]
    assert results.best_cutoff(5, 1).cutoff.item() == recommendation.cutoff
    assert (
        results.cost_at(recommendation.cutoff, 5, 1).total_cost.item() == recommendation.total_cost
    )
    assert "forecast" in dir(results)
    assert results.report()._repr_html_().count("<") == 2
    with pytest.raises(AttributeError, match="Did you mean forecast"):
        results.forcast  # noqa: B018
    with pytest.raises(churnline.BadInputError, match="cost_fp"):
        results.best_cutoff(5, 0)


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"gap_day": 3}, "Did you mean gap_days"),
        ({"scores": 7}, "not a path"),
        ({"scores": pd.DataFrame({"score": [0.1, "x"]})}, "one type in each column"),
    ],
)
def test_invalid_input_raises_bad_input_error(settings, expected_message):
    with pytest.raises(churnline.BadInputError, match=expected_message):
        churnline.build(**settings)


def test_import_does_not_load_dbt_pandas_or_sklearn():
    script = "import churnline, sys; print({'dbt', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.slow
def test_every_command_supports_json_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = simulated.create_scores(400).astype({"is_churned": float})
    rows.loc[:99, "is_churned"] = None
    rows.to_csv("scores.csv", index=False)

    def run_json_command(command_line, expected_exit_code=0):
        actual_exit_code, stdout, _ = run_command(*command_line.split(), "--json")
        response = json.loads(stdout, parse_constant=pytest.fail)
        assert (actual_exit_code, response["version"], response["ok"]) == (
            expected_exit_code,
            1,
            not expected_exit_code,
        )
        return response["error" if expected_exit_code else "result"]

    build_result = run_json_command("build --scores scores.csv")
    assert set(build_result) == {"path", "run_info", "forecast", "recommendations", "findings"}
    contacts = {row["scenario"]: row["contacts"] for row in build_result["forecast"]}["miss_5x"]
    assert run_json_command("export contact_list --scenario miss_5x")["rows"] == contacts
    assert run_json_command("launch may --scenario miss_5x")["contacts"] == contacts
    assert Path(run_json_command("report")["path"]).is_file()
    assert run_json_command("publish --parquet out")["files"] == len(list(Path("out").iterdir()))
    for command_line, expected_message in [
        ("build --gap-day 3", "gap-days"),
        ("launch may", "--scenario"),
        ("frob", "frob"),
    ]:
        error = run_json_command(command_line, expected_exit_code=2)
        assert error["kind"] == "bad_input"
        assert expected_message in error["message"]
