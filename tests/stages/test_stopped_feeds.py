"""A stopped feed never causes customers to be labelled or scored as churned."""

import pandas as pd
import pytest

from churnline.errors import BadInputError
from support import simulated, truths
from support.command import build, get_build_error
from support.lazy_build import LazyBuild, get_model_error

pytestmark = pytest.mark.slow

SUBSCRIPTIONS, EVENTS = simulated.create_business(900)
TODAY, STOP_DATE = "2026-06-25", pd.Timestamp("2026-05-20")
EVENTS_WITH_STOPPED_LOGINS = EVENTS[(EVENTS.event_type != "login") | (EVENTS.event_at < STOP_DATE)]
BASE_SETTINGS = {"algorithm": "logistic", "complete_before": TODAY}


def test_features_of_a_stopped_event_type_are_excluded(tmp_path):
    database = LazyBuild(
        tmp_path, subscriptions=SUBSCRIPTIONS, events=EVENTS_WITH_STOPPED_LOGINS, **BASE_SETTINGS
    )
    used_features = database.fetch_column(
        "select feature from churnline__feature_columns where is_used"
    )
    event_features = [
        name for name in used_features if "event" in name or "amount" in name or "active" in name
    ]
    assert event_features
    assert all(name.endswith("__order") for name in event_features)
    assert list(database.fetch_findings("feed_stopped")) == ["login"]

    predicted_rate, observed_rate = database.fetch_rows(
        """
        select avg(probability) filter (split = 'live'),
            avg(is_churned::int) filter (split = 'test')
        from churnline__scores
        """
    )[0]
    assert predicted_rate == pytest.approx(observed_rate, rel=0.25)


def test_stopped_event_type_fails_the_build_when_labels_use_inactivity(tmp_path):
    assert 'no "login" events since 2026-05-19' in get_build_error(
        tmp_path, events=EVENTS_WITH_STOPPED_LOGINS, **BASE_SETTINGS
    )


def test_renamed_event_type_is_not_treated_as_stopped(tmp_path):
    is_renamed = (EVENTS.event_type == "login") & (EVENTS.event_at >= STOP_DATE)
    renamed = EVENTS.assign(event_type=EVENTS.event_type.mask(is_renamed, "sign_in"))
    database = LazyBuild(tmp_path, events=renamed, **BASE_SETTINGS)
    used_features = database.fetch_column(
        "select feature from churnline__feature_columns where is_used"
    )
    assert "events_30d" in used_features
    assert not [name for name in used_features if name.endswith("__login")]


def test_stale_subscriptions_fail_the_build(tmp_path):
    stale_subscriptions = SUBSCRIPTIONS[SUBSCRIPTIONS.started_at < STOP_DATE]
    stale_subscriptions = stale_subscriptions.assign(
        ended_at=stale_subscriptions.ended_at.where(stale_subscriptions.ended_at < STOP_DATE)
    )
    assert "has no updates since" in get_build_error(
        tmp_path, subscriptions=stale_subscriptions, **BASE_SETTINGS
    )


def test_stored_model_using_a_stopped_event_type_is_rejected(tmp_path):
    settings = BASE_SETTINGS | {
        "subscriptions": SUBSCRIPTIONS,
        "model_file": tmp_path / "model.skops",
    }
    LazyBuild(tmp_path, events=EVENTS, **settings).run("int_churnline__model_file")
    assert "has stopped arriving" in get_build_error(
        tmp_path, events=EVENTS_WITH_STOPPED_LOGINS, score_only=True, **settings
    )


def test_stopped_log_without_types_is_reported_as_a_stopped_feed(tmp_path):
    events = EVENTS[EVENTS.event_at < "2026-06-13"].drop(columns="event_type")
    database = LazyBuild(tmp_path, events=events, **BASE_SETTINGS)
    assert database.fetch_findings("feed_stopped")
    assert database.fetch_value("select count(*) from churnline__feature_columns where is_used")


def test_stopped_log_does_not_replace_the_last_list(tmp_path):
    events = EVENTS[EVENTS.event_at < "2026-06-13"]
    database = build(tmp_path, events=events, algorithm="logistic")
    published = database.path.read_bytes()
    assert "feed_stopped" in get_build_error(tmp_path, events=events, **BASE_SETTINGS)
    assert database.path.read_bytes() == published

    model = "int_churnline__event_censoring_date"
    in_place = LazyBuild(tmp_path, events=events, **BASE_SETTINGS).run("stg_churnline__settings")
    in_place.connect().execute("create table churnline__contact_list as select 1")
    with pytest.raises(BadInputError, match="feed_stopped"):
        in_place.run(model)


def test_ends_that_stopped_fail_the_build_unless_they_are_seasonal(tmp_path):
    subscribers, model = truths.create_subscribers(), "int_churnline__subscription_freshness"
    ends = subscribers.ended_at
    stopped, seasonal = (
        truths.get_history_settings(subscribers.assign(ended_at=ends.where(is_kept)))
        for is_kept in (ends < "2026-02-15", ends.dt.quarter == 3)
    )
    assert "has no ends since 2026-02-14" in get_model_error(tmp_path, model, **stopped)
    assert LazyBuild(tmp_path, **seasonal).fetch_value(f"select is_current from {model}")
