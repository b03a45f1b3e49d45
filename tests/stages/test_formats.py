"""Backward compatibility with files from earlier releases. formats/ holds simulated data."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest

from churnline.serialization import model_file
from support import simulated
from support.command import FORMATS, build
from support.lazy_build import LazyBuild

RELEASES = sorted(FORMATS.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("release_directory", RELEASES, ids=lambda directory: directory.name)
def test_stored_model_reproduces_its_campaign_scores(release_directory, tmp_path):
    live_customers = simulated.create_customers(600)[:200].drop(columns="is_churned")
    database = LazyBuild(
        tmp_path,
        customers=live_customers,
        campaigns=release_directory / "first.parquet",
        model_file=release_directory / "model.skops",
        score_only=True,
    )
    launch_rows = pd.read_parquet(release_directory / "first.parquet").set_index("customer_id")
    scores = (
        database.fetch_frame("from churnline__scores")
        .set_index("customer_id")
        .loc[launch_rows.index]
    )
    pd.testing.assert_frame_equal(
        *(rows[["score", "probability"]] for rows in (scores, launch_rows))
    )
    assert database.fetch_rows("select customers, control_customers from churnline__campaigns") == [
        (len(launch_rows), (launch_rows.arm == "holdout").sum())
    ]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", ["blend", "smote", "custom"])
def test_format_1_model_reproduces_its_release_scores(name):
    scored = pd.read_parquet(RELEASES[0] / "scored.parquet")
    model, probe = model_file.load_model(RELEASES[0] / f"{name}.skops", None)
    assert model.predict(scored[probe.columns]) == pytest.approx(scored[name], abs=2e-12)


@pytest.mark.slow
def test_format_1_model_loads_without_skops_or_sklearn():
    script = """
import pathlib, sys
from churnline.serialization import model_file
for name in list(sys.modules) + ["skops"]:
    if name.startswith(("sklearn", "skops")):
        sys.modules[name] = None
print(*model_file.load_model(pathlib.Path(sys.argv[1]), None)[0].members)
"""
    stdout = subprocess.check_output([sys.executable, "-c", script, RELEASES[0] / "blend.skops"])
    assert stdout.split() == [b"boosting", b"forest", b"logistic"]


@pytest.mark.slow
def test_format_1_event_model_and_panel_reproduce_their_scores(tmp_path):
    _, events = simulated.create_business(250)
    scoring_settings = {
        "model_file": RELEASES[0] / "events.skops",
        "score_only": True,
        "label_days": 45,
    }
    expected = pd.read_parquet(RELEASES[0] / "events_scored.parquet").score
    query = "select score from churnline__scores order by customer_id"
    for source in ({"events": events}, {"panel": RELEASES[0] / "panel.parquet"}):
        assert LazyBuild(tmp_path, **source, **scoring_settings).fetch_column(
            query
        ) == pytest.approx(list(expected))
    refitted = LazyBuild(
        tmp_path, panel=RELEASES[0] / "panel.parquet", label_days=45, algorithm="logistic"
    )
    assert refitted.fetch_value(
        "select is_used from churnline__feature_columns where feature = ?", "days_since_first_event"
    )


def test_format_1_history_is_readable(tmp_path):
    history = shutil.copytree(RELEASES[2] / "history", tmp_path / "history")
    rows = simulated.create_scores(300).assign(prediction_date="2026-02-01")
    database = build(tmp_path, scores=rows, history=history)
    assert database.fetch_column("select distinct observed_churn from churnline__track_record") == [
        pytest.approx(rows.is_churned[:100].mean())
    ]
