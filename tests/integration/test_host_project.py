"""churnline as an installed package in another dbt project, under standard dbt commands."""

import io
import json
import re
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pandas as pd
import pytest
import yaml
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from support.command import EXAMPLES, ROOT, run_command
from support.database import Database

QUARTERLY, MONTHLY = "analytics_churn_quarterly", "analytics_churn_monthly"
CONTACT_LIST_QUERY = f"from {QUARTERLY}.churnline__contact_list order by scenario, rank"


def invoke_in_process(directory, arguments):
    with chdir(directory), redirect_stdout(io.StringIO()) as stdout:
        try:
            outcome = dbtRunner().invoke(arguments)
        finally:
            DuckDBConnectionManager.close_all_connections()
    return outcome.success, stdout.getvalue()


def invoke_in_new_process(directory, arguments):
    command = [Path(sys.executable).with_name("dbt"), *arguments]
    completed_process = subprocess.run(
        command, cwd=directory, capture_output=True, text=True, check=False
    )
    return completed_process.returncode == 0, completed_process.stdout


class RootProject(Database):
    def __init__(self, directory, source_directory=EXAMPLES / "dbt_project"):
        self.directory = shutil.copytree(source_directory, directory / "shop", symlinks=True)
        super().__init__(self.directory / "shop.duckdb")

    def run_dbt(self, *arguments, succeeds=True, invoke=invoke_in_process, **variables):
        arguments += ("--vars", json.dumps(variables)) if variables else ()
        has_succeeded, stdout = invoke(self.directory, list(arguments))
        assert has_succeeded == succeeds, stdout.split("Finished running")[-1]
        return " ".join(stdout.split())

    def edit_yaml(self, change, name="dbt_project.yml"):
        content = yaml.safe_load((self.directory / name).read_text())
        change(content)
        (self.directory / name).write_text(yaml.safe_dump(content))

    def list_tables(self, schema):
        return set(self.fetch_column("select name from (show all tables) where schema = ?", schema))


@pytest.fixture(scope="module")
def installed_project(tmp_path_factory):
    project = RootProject(tmp_path_factory.mktemp("installed"))
    project.edit_yaml(lambda file: file.update(packages=[{"local": str(ROOT)}]), "packages.yml")
    project.run_dbt("deps")
    return project


@pytest.fixture(scope="module")
def built_project(installed_project, module_directory):
    project = RootProject(module_directory, installed_project.directory)
    project.edit_yaml(
        lambda config: config["models"].update(
            {"+persist_docs": {"relation": True, "columns": True}}
        )
    )
    project.stdout = project.run_dbt("build", churnline_memory_limit="300MB")
    return project


@pytest.fixture
def unbuilt_project(installed_project, tmp_path):
    return RootProject(tmp_path, installed_project.directory)


@pytest.fixture
def project(built_project, tmp_path):
    project_copy = RootProject(tmp_path, built_project.directory)
    project_copy.edit_yaml(lambda config: config["models"].pop("+persist_docs"))
    return project_copy


def test_package_builds_in_separate_schemas_and_logs_its_settings(built_project):
    assert built_project.fetch_value("select count(*) from analytics_marts.customers_to_call") == 60
    assert built_project.fetch_rows(f"from {QUARTERLY}.churnline_best_cutoff(7, 1)")
    assert all(name.startswith("churnline__") for name in built_project.list_tables(QUARTERLY))
    assert all(
        name[:4] in ("stg_", "int_") for name in built_project.list_tables(f"{QUARTERLY}_steps")
    )
    assert built_project.list_tables("analytics") == {"offers"}
    assert built_project.fetch_value(
        f"select bool_and(is_current) from {QUARTERLY}.churnline__build_status"
    )
    assert "reads subscriptions, events, attributes, campaigns, costs." in built_project.stdout
    assert "random_seed=7" in built_project.stdout
    assert "gap_days" not in built_project.stdout
    assert "churnline_memory_limit is not applied" in built_project.stdout

    nodes = json.loads((built_project.directory / "target" / "manifest.json").read_text())["nodes"]
    package_nodes = {
        node["name"]: node for key, node in nodes.items() if key.startswith("model.churnline")
    }
    assert all("churnline" in node["tags"] for node in package_nodes.values())
    assert not [
        name for name in package_nodes if re.search("refit_scores|survival_fits|classifier", name)
    ]


def test_repeated_multithreaded_builds_are_deterministic(project):
    """The Python models run concurrently. In a new process their imports can also race."""
    models = [
        f"int_churnline__{name}"
        for name in ["fit", "classifier_importance", "uplift_scores", "calibration_curves"]
    ]
    build_id_query = f"select build_id from {QUARTERLY}.churnline__build_status where relation in ?"
    outputs, seen_ids = [], set()
    for index, selection in enumerate([[f"+{model}" for model in models], *[models] * 9]):
        project.run_dbt(
            "run",
            "--select",
            *selection,
            invoke=invoke_in_new_process if index % 3 == 1 else invoke_in_process,
            churnline_analyses="importance",
        )
        seen_ids.update(project.fetch_column(build_id_query, models))
        outputs.append(
            [project.fetch_rows(f"from {QUARTERLY}_steps.{model} order by all") for model in models]
        )
    assert len(seen_ids) == 10
    assert all(len(outputs[0][index]) for index in (0, 1, 3))
    assert all(output == outputs[0] for output in outputs)


def test_package_builds_nothing_without_inputs(unbuilt_project):
    unbuilt_project.edit_yaml(
        lambda config: config.update(vars={"churnline_subscription": "misspelt"})
    )
    shutil.rmtree(unbuilt_project.directory / "models" / "marts")
    unbuilt_project.run_dbt("build")
    assert not [
        name
        for name in unbuilt_project.fetch_column("select name from (show all tables)")
        if "churnline" in name
    ]
    assert "churnline_evnts" in unbuilt_project.run_dbt(
        "parse", succeeds=False, churnline_evnts="x"
    )


@pytest.mark.parametrize("name", ["churnline_supress", "chrunline_suppress"])
def test_misspelt_var_in_the_project_file_is_rejected(unbuilt_project, name):
    unbuilt_project.edit_yaml(lambda config: config["vars"].update({name: "opt_outs"}))
    stdout = unbuilt_project.run_dbt("run", "--select", "stg_churnline__settings", succeeds=False)
    assert f"has the var {name}" in stdout


def test_ci_commands_succeed_on_an_unbuilt_target(unbuilt_project):
    unbuilt_project.run_dbt("docs", "generate")
    unbuilt_project.run_dbt("build", "--empty")
    assert unbuilt_project.fetch_rows("from analytics_marts.customers_to_call") == []
    unbuilt_project.run_dbt("compile")
    exit_code, _, message = run_command(
        "export", "forecast", unbuilt_project.path, "--out", unbuilt_project.directory / "out.csv"
    )
    assert (exit_code, "mixture of builds" in message) == (2, True)
    assert 'no column "began"' in unbuilt_project.run_dbt(
        "run",
        "--empty",
        "--select",
        "+stg_churnline__subscriptions",
        succeeds=False,
        churnline_start_column="began",
    )


@pytest.mark.parametrize("materialized", ["view", "table"])
def test_project_wide_materialization_is_rejected(unbuilt_project, materialized):
    unbuilt_project.edit_yaml(
        lambda config: config["models"].update({"+materialized": materialized})
    )
    stdout = unbuilt_project.run_dbt("run", "--select", "tag:churnline", succeeds=False)
    assert "A +materialized in your dbt_project.yml" in stdout


def test_warnings_reach_dbt_and_fail_on_blocks_downstream_models(built_project, project):
    stdout = project.run_dbt(
        "build", succeeds=False, churnline_gap_days=0, churnline_fail_on="no_gap"
    )
    assert project.fetch_rows(CONTACT_LIST_QUERY) == built_project.fetch_rows(CONTACT_LIST_QUERY)
    assert "churnline warning no_gap" in stdout
    assert re.search(r"WARN \d+ churnline_has_no_warnings", stdout)
    assert "Setting fail_on stops this build on no_gap" in stdout
    calls_query = "from analytics_marts.customers_to_call order by rank"
    assert project.fetch_rows(calls_query) == built_project.fetch_rows(calls_query)
    assert run_command("publish", project.path, "--out", project.directory / "bi.duckdb")[0] == 2
    assert not (project.directory / "bi.duckdb").exists()


def test_every_command_rejects_a_partial_build(project):
    project.run_dbt("run", "--select", "+customers_to_call", churnline_complete_before="2026-06-01")
    stale_relations = project.fetch_column(
        f"select relation from {QUARTERLY}.churnline__build_status where not is_current"
    )
    assert "churnline__run_info" in stale_relations
    assert "churnline__contact_list" not in stale_relations
    output_path = project.directory / "out"
    for command in [
        ["report", project.path, "--out", f"{output_path}.html"],
        ["export", "contact_list", project.path, "--out", f"{output_path}.csv"],
        ["launch", "june", project.path, "--scenario=call", "--out", output_path],
        ["publish", project.path, "--parquet", output_path],
    ]:
        exit_code, _, message = run_command(*command)
        assert (exit_code, "mixture of builds" in message) == (2, True), message
    launch_command = ["run-operation", "churnline.launch", "--args", "{name: june, scenario: call}"]
    assert "churnline__build_status" in project.run_dbt(*launch_command, succeeds=False)


def test_rebuilding_one_model_marks_only_descendants_stale(project):
    project.run_dbt("run", "--select", "int_churnline__selected_contacts")
    status = dict(
        project.fetch_rows(f"select relation, is_current from {QUARTERLY}.churnline__build_status")
    )
    assert not status["churnline__forecast"]
    assert not status["churnline__findings"]
    assert status["churnline__recommendations"]


def test_changing_input_mode_drops_obsolete_tables(project):
    (project.directory / "models" / "billing" / "risks.sql").write_text(
        "select customer, daily_use as score, (daily_use > 0.15) != (hash(customer) % 4 = 0) "
        "as is_churned from {{ ref('customers') }}"
    )

    def supply_scores(config):
        config["vars"] = {
            "churnline_scores": "{{ ref('shop', 'risks') }}",
            "churnline_steps_apart": True,
        }

    project.edit_yaml(supply_scores)
    assert "churnline__cohorts" in project.list_tables(QUARTERLY)
    project.run_dbt("run", "--select", "risks tag:churnline")
    assert not {"churnline__cohorts", "churnline__algorithms"} & project.list_tables(QUARTERLY)
    assert "int_churnline__activity" not in project.list_tables(f"{QUARTERLY}_steps")


def test_launch_survives_full_refresh_and_use_cases_coexist(project):
    def launch_campaign(name, **options):
        arguments = json.dumps({"name": name, "scenario": "call"})
        return project.run_dbt("run-operation", "churnline.launch", "--args", arguments, **options)

    contact_list = project.fetch_frame(CONTACT_LIST_QUERY)
    assert "60 to contact" in launch_campaign("it's july")
    assert "built without campaign it's july" in launch_campaign("again", succeeds=False)
    project.run_dbt("run", "--full-refresh")
    launch_campaign("again")
    launch_rows = project.fetch_frame(f"from {QUARTERLY}.churnline_launches")
    july_rows = launch_rows[launch_rows.campaign == "it's july"]
    assert dict(zip(july_rows.customer_id, july_rows.arm, strict=True)) == dict(
        zip(contact_list.customer_id, contact_list.arm, strict=True)
    )
    assert launch_rows.customer_id.is_unique
    assert len(launch_rows) > len(july_rows)

    project.run_dbt("run", use_case="monthly", churnline_label_days=30)
    query = "select horizon, label_until - label_from from analytics_marts.forecast_by_horizon"
    assert dict(project.fetch_rows(query)) == {"monthly": 30, "quarterly": 90}
    assert (
        "--schema"
        in run_command("report", project.path, "--out", project.directory / "report.html")[2]
    )
    for command in (["report", "--out", "report.html"], ["publish", "--out", "bi.duckdb"]):
        exit_code, _, message = run_command(
            command[0],
            project.path,
            "--schema",
            MONTHLY,
            command[1],
            project.directory / command[2],
        )
        assert exit_code == 0, message

    published = Database(project.directory / "bi.duckdb")
    names = published.fetch_rows(
        "select schema, name from (show all tables) where schema != 'main'"
    )
    assert {schema for schema, _ in names} == {MONTHLY, f"{MONTHLY}_steps"}
    for schema, name in names:
        published.fetch_rows(f"from {schema}.{name} limit 1")
    assert (
        run_command("export", "run_info", published.path, "--out", project.directory / "run.csv")[0]
        == 0
    )
    assert list(pd.read_csv(project.directory / "run.csv").label_days) == [30]

    publish_command = ["publish", project.path, "--out", published.path]
    assert (
        f"contains the use case {MONTHLY}"
        in run_command(*publish_command, "--schema", QUARTERLY)[2]
    )
    assert run_command(*publish_command, "--parquet", project.directory / "bi")[0] == 0
    for schema, days in {MONTHLY: 30, QUARTERLY: 90}.items():
        assert published.fetch_value(f"select label_days from {schema}.churnline__run_info") == days
        file = project.directory / "bi" / schema / "churnline__run_info.parquet"
        assert list(pd.read_parquet(file).label_days) == [days]
