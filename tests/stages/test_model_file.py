"""A stored model reproduces its contact list, and incompatible inputs or files are rejected."""

import json
import shutil
import zipfile

import pandas as pd
import pytest
import skops.io

from support import simulated
from support.command import get_build_error
from support.lazy_build import LazyBuild, get_model_error

pytestmark = pytest.mark.slow

COSTS = "scenario,cost_fn,cost_fp,min_recall,max_flagged\nfree,5,1,,\nthorough,2,1,0.8,\nfew,9,1,,7"
CONTACT_LIST_QUERY = "from churnline__contact_list order by scenario, rank"


@pytest.fixture(scope="module")
def rows():
    rows = simulated.create_customers(600).astype({"is_churned": float})
    rows.loc[:149, "is_churned"] = None
    return rows


@pytest.fixture(scope="module")
def training_build(module_directory, rows):
    return LazyBuild(
        module_directory,
        customers=rows,
        costs=COSTS,
        algorithm="logistic+forest+boosting",
        model_file=module_directory / "model.skops",
    ).run("int_churnline__model_file")


@pytest.fixture
def model_file(training_build, module_directory, tmp_path):
    return shutil.copy(module_directory / "model.skops", tmp_path)


@pytest.fixture
def scoring_settings(rows, model_file):
    live_customers = rows[:150].drop(columns="is_churned")
    return {
        "customers": live_customers,
        "costs": COSTS,
        "model_file": model_file,
        "score_only": True,
    }


def update_metadata(path, overrides):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries["churnline.json"] = json.dumps(json.loads(entries["churnline.json"]) | overrides)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)


def test_score_only_reproduces_the_contact_list(training_build, scoring_settings, tmp_path):
    scoring_build = LazyBuild(tmp_path, **scoring_settings)
    assert len(scoring_build.fetch_rows(CONTACT_LIST_QUERY)) > 100
    assert scoring_build.fetch_rows(CONTACT_LIST_QUERY) == training_build.fetch_rows(
        CONTACT_LIST_QUERY
    )
    query = "select model_id, chosen_algorithm from churnline__run_info"
    assert scoring_build.fetch_rows(query) == training_build.fetch_rows(query)


def test_score_only_reproduces_the_contact_list_from_history_inputs(tmp_path):
    subscriptions, events = simulated.create_business()
    settings = {
        "subscriptions": subscriptions,
        "events": events,
        "model_file": tmp_path / "m.skops",
    }
    training_build = LazyBuild(tmp_path, **settings, algorithm="boosting").run(
        "int_churnline__model_file"
    )
    scoring_build = LazyBuild(tmp_path, **settings, score_only=True)
    query = "from churnline__scores where split = 'live' order by customer_id"
    assert scoring_build.fetch_rows(query) == training_build.fetch_rows(query) != []
    assert scoring_build.fetch_rows(CONTACT_LIST_QUERY) == training_build.fetch_rows(
        CONTACT_LIST_QUERY
    )
    assert "label_days is 60" in get_build_error(
        tmp_path, **settings, score_only=True, label_days=60
    )


def test_missing_or_retyped_feature_is_rejected(scoring_settings, tmp_path):
    live_customers = scoring_settings.pop("customers")
    assert '"usage"' in get_build_error(
        tmp_path, **scoring_settings, customers=live_customers.drop(columns="usage")
    )
    assert "contained numbers" in get_build_error(
        tmp_path, **scoring_settings, customers=live_customers.assign(usage="heavy")
    )


def test_categories_are_case_insensitive_and_skewed_columns_are_rejected(
    training_build, scoring_settings, tmp_path
):
    live_customers = scoring_settings.pop("customers")
    uppercase_build = LazyBuild(
        tmp_path,
        **scoring_settings,
        customers=live_customers.assign(plan=live_customers.plan.str.upper()),
    )
    # Reasons preserve the letter case of the input value.
    lowercase_query = f"select * replace (lower(reasons) as reasons) from ({CONTACT_LIST_QUERY})"
    assert uppercase_build.fetch_rows(lowercase_query) == training_build.fetch_rows(lowercase_query)
    assert not uppercase_build.fetch_findings("new_values_when_live")
    new_plans = live_customers.plan.mask(live_customers.index % 5 == 0, "max")
    extended_build = LazyBuild(
        tmp_path, **scoring_settings, customers=live_customers.assign(plan=new_plans)
    )
    assert list(extended_build.fetch_findings("new_values_when_live")) == ["plan"]
    for name, rows in {
        "plan": live_customers.replace("pro", "max"),
        "usage": live_customers.assign(usage=100 * live_customers.usage),
    }.items():
        assert f'"{name}" differs' in get_model_error(
            tmp_path, "int_churnline__skew", **scoring_settings, customers=rows
        )
    assert "blank for every" in get_build_error(
        tmp_path, **scoring_settings, customers=live_customers.assign(usage=None)
    )


def test_limit_not_stored_in_the_model_is_rejected(scoring_settings, tmp_path):
    scoring_settings["costs"] = COSTS.replace("0.8", "0.9")
    assert "thorough" in get_build_error(tmp_path, **scoring_settings)


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [({"format": 99}, "newer churnline"), ({"odds_factor": 2}, "does not reproduce")],
)
def test_newer_or_altered_model_file_is_rejected(
    scoring_settings, tmp_path, overrides, expected_message
):
    update_metadata(scoring_settings["model_file"], overrides)
    assert expected_message in get_build_error(tmp_path, **scoring_settings)


def test_model_file_with_untrusted_types_is_rejected(scoring_settings, tmp_path):
    members = {"custom": {"kind": "custom", "codes": {}, "columns": []}}
    path = scoring_settings["model_file"]
    with zipfile.ZipFile(path) as archive:
        metadata = archive.read("churnline.json")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("churnline.json", metadata)
        archive.writestr("members.json", json.dumps(members))
        archive.writestr("custom/estimator.skops", skops.io.dumps(pd.to_numeric))
    assert "to_numeric" in get_build_error(tmp_path, **scoring_settings)


def test_refit_archives_the_previous_model_and_does_not_overwrite_other_files(
    rows, model_file, module_directory, tmp_path
):
    LazyBuild(tmp_path, customers=rows, algorithm="logistic", model_file=model_file).run(
        "int_churnline__model_file"
    )
    [archived_model] = tmp_path.glob("model.*.skops")
    assert archived_model.read_bytes() == (module_directory / "model.skops").read_bytes()

    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    assert "not a churnline model" in get_build_error(
        tmp_path, customers=rows, algorithm="logistic", model_file=notes
    )
    assert notes.read_text() == "mine"
