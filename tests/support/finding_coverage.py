"""With --require-findings, fails the session unless its tests saw their findings raised."""

from functools import cache

import pytest

import generate

_PROPERTY = "raised_finding"
# Requires the `survival` extra, so tests/integration/survival covers it.
_SURVIVAL_FINDINGS = {"tells_the_time"}
# The slow tests must raise these, and the quick tests all others.
_SLOW_FINDINGS = {
    "analysis_not_run",
    "arm_has_no_scenario",
    "arms_do_not_fit",
    "campaign_open",
    "churn_shifted",
    "contacted_rows_unused",
    "cutoff_lost_money",
    "end_reason_share",
    "ends_are_last_days",
    "ends_on_export_day",
    "events_without_customer",
    "feed_began_late",
    "feed_outage",
    "feed_stopped",
    "forecast_missed",
    "input_moved",
    "labelled_early",
    "launches_not_measured",
    "level_moved",
    "may_be_oversampled",
    "missing_when_live",
    "nearly_perfect",
    "new_values_when_live",
    "no_churn_elbow",
    "not_a_forward_test",
    "offer_in_the_log",
    "old_model_decays",
    "open_run_is_off",
    "part_is_at_stake",
    "partial_coverage",
    "ranking_decays",
    "recorded_after_contact",
    "recorded_late",
    "refit_would_pay",
    "revenue_overwritten",
    "scored_in_sample",
    "scores_drift",
    "since_last_run",
    "skewed_when_live",
    "uplift_beats_risk",
    "uplift_is_no_better",
    "value_counted_twice",
    "values_estimated",
    "young_snapshot",
}
_pending = set()
_raised = set()


@cache
def get_finding_names():
    return {name for topic in generate.read_findings_catalogue().values() for name in topic}


def record_finding(name):
    """Record that a test queried the finding `name` and that churnline raised it."""
    _pending.add(name)


def pytest_addoption(parser):
    parser.addoption("--require-findings", choices=["quick", "slow"], help=__doc__)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    finally:
        # xdist sends a report's properties from the worker to the controller.
        item.user_properties += [(_PROPERTY, name) for name in _pending]
        _pending.clear()


def pytest_runtest_logreport(report):
    _raised.update(name for key, name in report.user_properties if key == _PROPERTY)


def pytest_sessionfinish(session):
    if _list_missing_findings(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    if missing := _list_missing_findings(config):
        terminalreporter.write_line(f"No test saw these findings: {', '.join(missing)}", red=True)


def _list_missing_findings(config):
    suite = config.getoption("--require-findings")
    if not suite or hasattr(config, "workerinput"):
        return []
    quick_findings = get_finding_names() - _SLOW_FINDINGS - _SURVIVAL_FINDINGS
    return sorted((_SLOW_FINDINGS if suite == "slow" else quick_findings) - _raised)
