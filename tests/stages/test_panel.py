"""An exported panel reproduces its source build. tests/integration/spark covers Spark panels."""

from unittest import mock

import duckdb
import pytest

from support import businesses
from support.command import build, get_build_error, run_command
from support.database import assert_same_results

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def settings(module_directory):
    values = businesses.write_demo(module_directory) | {
        "algorithm": "boosting",
        "exclude_columns": "channel",
    }
    path = module_directory / "shop.yml"
    path.write_text("".join(f"{name}: {value}\n" for name, value in values.items()))
    return path


@pytest.fixture(scope="module")
def source_build(module_directory, settings):
    return build(module_directory, settings)


@pytest.fixture(scope="module")
def panel(module_directory, source_build):
    assert (
        run_command(
            "export", "panel", source_build.path, "--out", module_directory / "panel.parquet"
        )[0]
        == 0
    )
    return module_directory / "panel.parquet"


def transform_panel(panel, directory, query):
    duckdb.read_parquet(str(panel)).query("panel", query).write_parquet(f"{directory}/new.parquet")
    return directory / "new.parquet"


def test_panel_reproduces_the_source_build_with_the_same_settings(
    settings, source_build, panel, tmp_path
):
    database = build(tmp_path, settings, panel=panel)
    assert_same_results(database, source_build)
    assert database.stdout.split("Wrote")[0] == source_build.stdout.split("Wrote")[0]
    assert "subscription_ended" in database.fetch_column(
        "select left_off_reason from int_churnline__live_customers"
    )


def test_panel_preserves_the_findings_of_its_source_build(tmp_path):
    settings = businesses.write_messy_events(tmp_path) | {"algorithm": "logistic"}
    source_build = build(tmp_path, **settings)
    run_command("export", "panel", source_build.path, "--out", tmp_path / "panel.parquet")
    del settings["events"]
    database = build(tmp_path, panel=tmp_path / "panel.parquet", **settings)
    assert_same_results(database, source_build)
    assert database.fetch_findings("feed_outage")


def test_column_added_to_a_panel_is_checked_for_leakage(settings, panel, tmp_path):
    leaking_panel = transform_panel(
        panel, tmp_path, "select *, is_churned::integer as refunds from panel"
    )
    database = build(tmp_path, settings, panel=leaking_panel, algorithm="logistic")
    assert list(database.fetch_findings("gives_label_away")) == ["refunds"]


@pytest.mark.parametrize(
    "query",
    [
        "from panel where churnline_origin is null",
        "from panel where churnline_origin is not null or prediction_date > '2025-06-01'",
        "from panel union all from panel",
    ],
)
def test_partial_or_concatenated_panel_is_rejected(settings, panel, tmp_path, query):
    message = get_build_error(tmp_path, settings, panel=transform_panel(panel, tmp_path, query))
    assert "not exactly one complete panel" in message


def test_settings_that_differ_from_the_panel_are_rejected(settings, panel, tmp_path):
    changes = {"label_days": 30, "prediction_dates": "weekly", "complete_before": "2026-06-01"}
    message = get_build_error(tmp_path, settings, panel=panel, **changes)
    for (name, new_value), panel_value in zip(
        changes.items(), [90, "monthly", "2026-07-01"], strict=True
    ):
        assert f'{name} is "{new_value}", but the panel was built with "{panel_value}"' in message


def test_spark_option_without_the_spark_extra_is_rejected(settings, tmp_path):
    with mock.patch("churnline.engine.spark.session.find_spec", return_value=None):
        assert "churnline[spark]" in get_build_error(tmp_path, settings, "--spark", "local")
