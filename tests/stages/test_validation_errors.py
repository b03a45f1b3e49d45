"""Invalid input fails the build with one message that gives the location and the fix."""

import duckdb
import pandas as pd
import pytest

from churnline.errors import BadInputError
from support import simulated
from support.command import get_build_error
from support.lazy_build import get_model_error
from support.plain_dbt import create_input_tables, run_dbt


def set_cells(frame, column, value, rows=(4, 9)):
    frame = frame.astype({column: object})
    frame.loc[list(rows), column] = value
    return frame


def assert_contains_all(message, *expected_substrings):
    assert [substring for substring in expected_substrings if substring not in message] == [], (
        message
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column", "value", "expected_substrings"),
    [
        ("score", "NaN", ['column "score"', "2 rows", "row 5 (customer_id c4)", '"NaN"']),
        ("score", "inf", ["not a finite number", '"inf"']),
        ("score", None, ["missing", "blank", "Set a finite score"]),
        ("is_churned", "maybe", ['column "is_churned"', "2 rows", '"maybe"', "churned_value"]),
        ("is_churned", 2, ["not yes or no", '"2"']),
        ("customer_id", "c1", ["3 rows with a duplicate key", "rows 2 and 5", '"c1"']),
        ("customer_id", None, ["no customer id", "row 5"]),
    ],
)
def test_invalid_scores_value_reports_its_column_and_row(
    tmp_path, column, value, expected_substrings
):
    message = get_build_error(tmp_path, scores=set_cells(simulated.create_scores(), column, value))
    assert_contains_all(message, "Input scores", *expected_substrings)
    assert [path.name for path in tmp_path.iterdir()] == ["scores.csv"]


def test_unknown_split_is_rejected(tmp_path):
    rows = set_cells(simulated.create_customers().assign(split="train"), "split", "tset")
    assert_contains_all(
        get_build_error(tmp_path, customers=rows), "Input customers", '"tset"', "validation"
    )


def test_missing_column_error_lists_available_columns(tmp_path):
    message = get_build_error(
        tmp_path, scores=simulated.create_scores().rename(columns={"score": "risk"})
    )
    assert_contains_all(
        message, 'no column "score"', "customer_id, risk, is_churned", "score_column"
    )


def test_optional_column_is_required_when_configured(tmp_path):
    assert 'no column "fold"' in get_build_error(
        tmp_path, scores=simulated.create_scores(), split_column="fold"
    )


def test_too_few_churners_are_rejected(tmp_path):
    rows = simulated.create_scores().assign(is_churned=[1] * 9 + [0] * 191)
    assert_contains_all(
        get_build_error(tmp_path, scores=rows), "9 churners and 191 non-churners", "at least 10"
    )


@pytest.mark.parametrize(
    ("costs", "expected_substrings"),
    [
        ("scenario,cost_fn,cost_fp,cost_tp\na,5,1,0\nb,5,1,5", ["cost_fn", "scenario b", "exceed"]),
        ("scenario,cost_fn,cost_fp\na,5,0", ["cost_fp", "does not exceed"]),
        ("scenario,cost_fn,cost_fp,cost_tpp\na,5,1,2", ["unknown column", "cost_tpp"]),
        ("scenario,customer_value,contact_cost,save_rate\na,200,5,30", ["save_rate", "30%"]),
        ("scenario,cost_fn,cost_fp,save_rate\na,5,1,0.3", ["both a cost matrix"]),
        ('scenario,cost_fn,cost_fp\na,"1,500",20', ['"1,500"', "decimal_separator"]),
    ],
)
def test_invalid_costs_are_rejected(tmp_path, costs, expected_substrings):
    assert_contains_all(
        get_model_error(
            tmp_path, "churnline__scenarios", scores=simulated.create_scores(), costs=costs
        ),
        "Input costs",
        *expected_substrings,
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("gap_days", "7.5"),
        ("algorithm", "best"),
        ("time_zone", "Mars/Olympus"),
        ("complete_before", "03/04/26"),
        ("cost_ratios", "2,lots"),
        ("prediction_dates", "2026-02-30"),
    ],
)
def test_invalid_setting_is_rejected(tmp_path, name, value):
    message = get_build_error(tmp_path, scores=simulated.create_scores(), **{name: value})
    assert_contains_all(message, f"Setting {name}", "It must be")


def test_unknown_flag_suggests_the_closest_match(tmp_path):
    assert "Did you mean --gap-days?" in get_build_error(tmp_path, "--gap-day", "3")


@pytest.mark.parametrize(
    ("text", "substring"),
    [
        ("label_colum: Churn", "Did you mean label_column?"),
        ("gap_days: [1, 2]", "single value"),
        ("scores: absent.csv", "no file"),
        ("customer_id,score\n1,2", "not a settings file"),
    ],
)
def test_invalid_settings_file_is_rejected(tmp_path, text, substring):
    (tmp_path / "settings.yml").write_text(text)
    assert substring in get_build_error(tmp_path, tmp_path / "settings.yml")


@pytest.mark.slow
def test_conflicting_input_modes_are_rejected(tmp_path):
    message = get_build_error(
        tmp_path, scores=simulated.create_scores(), customers=simulated.create_customers()
    )
    assert "cannot be used together" in message


@pytest.mark.slow
def test_unknown_excluded_column_is_rejected(tmp_path):
    message = get_build_error(
        tmp_path, customers=simulated.create_customers(), exclude_columns="plna"
    )
    assert_contains_all(message, '"plna"', "usage, plan")


@pytest.mark.slow
def test_insufficient_history_is_rejected(tmp_path):
    _, events = simulated.create_business(customers=100, days=250)
    assert_contains_all(
        get_build_error(tmp_path, events=events), "Too little history", "events", "310 days"
    )


@pytest.mark.parametrize("day", ["2099-01-01", "2026-09-01"])
def test_future_outlier_date_is_rejected(tmp_path, day):
    _, events = simulated.create_business(customers=200)
    events.loc[len(events)] = ["stray", pd.Timestamp(day), "login", 1]
    assert_contains_all(
        get_build_error(tmp_path, events=events), "customer stray", day, "complete_before"
    )


def test_subscriptions_without_events_require_complete_before(tmp_path):
    subscriptions, _ = simulated.create_business(customers=50)
    assert "Set complete_before" in get_build_error(tmp_path, subscriptions=subscriptions)


def test_period_ending_before_its_start_is_rejected(tmp_path):
    periods = "customer_id,started_at,ended_at\na,2026-01-01,\nb,2026-03-01,2026-02-01"
    message = get_build_error(tmp_path, subscriptions=periods, complete_before="2026-06-30")
    assert_contains_all(message, "ends before it starts", "row 2 (customer_id b)")


@pytest.mark.parametrize(
    ("attributes", "expected_substrings"),
    [
        ("customer_id,plan\nc1,pro", ["current values", "static_columns"]),
        (
            "customer_id,plan,dbt_valid_from\nc1,basic,2026-02-10\nc1,pro,2026-02-10",
            ["duplicate key", '"c1"', "2026-02-10"],
        ),
    ],
)
def test_attributes_without_valid_history_are_rejected(tmp_path, attributes, expected_substrings):
    _, events = simulated.create_business(customers=50)
    assert_contains_all(
        get_build_error(tmp_path, events=events, attributes=attributes), *expected_substrings
    )


def test_validation_also_runs_under_the_dbt_cli(tmp_path):
    rows = simulated.create_scores()
    rows.loc[4, "score"] = float("inf")
    with duckdb.connect(tmp_path / "churnline.duckdb") as connection:
        create_input_tables(connection, {"scores": rows})
    with pytest.raises(BadInputError, match=r'column "score": 1 row .* row 5'):
        run_dbt(tmp_path, "run", "--select", "+stg_churnline__scores", scores="given_scores")
