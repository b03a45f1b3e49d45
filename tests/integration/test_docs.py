"""The commands and queries in the documentation run successfully."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from support.command import EXAMPLES, ROOT, build, run_command
from support.database import Database

DOCS = ROOT / "docs"


def extract_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.fixture(scope="module")
def demo(module_directory):
    return build(
        module_directory,
        out="demo.duckdb",
        demo_customers=2000,
        algorithm="logistic",
        analyses="importance",
    )


@pytest.mark.parametrize(
    "query",
    extract_code_blocks("cookbook.md", "sql") + extract_code_blocks("costs.md", "sql"),
    ids=range(12),
)
def test_documented_query_returns_rows(demo, query):
    assert demo.fetch_rows(query)


def test_tutorial_commands_launch_and_measure_a_campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES / "tutorial", tmp_path / "tutorial"))
    printouts = []
    for script in extract_code_blocks("tutorial.md", "sh"):
        if not script.startswith("churnline"):
            subprocess.run(["sh", "-ec", script], check=True)
            continue
        for line in script.splitlines():
            exit_code, stdout, message = run_command(*shlex.split(line)[1:])
            assert exit_code == 0, message
            printouts.append(stdout)
    stdout = printouts[-2]
    assert "Campaign spring is open" in stdout
    calls, queue = (pd.read_csv(f"{name}/north.csv") for name in ("calls", "queue"))
    assert (len(calls) - len(queue), queue.attempt_count.sum()) == (6, 3)
    launch_rows = pd.read_parquet("campaigns").set_index("customer_id")
    assert (launch_rows.probability > 1 / 6).all()
    assert set(pd.concat(map(pd.read_csv, Path("calls").glob("*.csv"))).customer_id) == set(
        launch_rows.query("arm == 'contact'").index
    )
    contact_list = Database("churnline.duckdb").fetch_column(
        "select customer_id from churnline__contact_list"
    )
    assert not set(contact_list) & set(launch_rows.index)
    assert "many live customers are excluded" in " ".join(stdout.split())

    all_arms = pd.read_csv("everyone.csv")
    is_churned = (all_arms.arm == "holdout") | (all_arms.index % 2 == 0)
    all_arms.assign(campaign="spring", left=is_churned).to_csv("everyone.csv", index=False)
    assert run_command(*shlex.split(extract_code_blocks("tutorial.md", "text")[0])[1:])[0] == 0
    effects = "select campaign, churn_reduction from churnline__campaign_effects"
    assert Database("churnline.duckdb").fetch_rows(effects) == [
        ("spring", pytest.approx(1 - is_churned[all_arms.arm == "contact"].mean()))
    ]


def test_schedule_guide_commands_succeed(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["subscriptions", "costs"]:
        demo.fetch_frame(f"from demo_churnline__{name}").to_csv(f"{name}.csv", index=False)
    [settings] = extract_code_blocks("schedule.md", "yaml")[:1]
    (tmp_path / "shop.yml").write_text(settings + "algorithm: logistic")
    initial_script, weekly_script, maintenance_script = extract_code_blocks("schedule.md", "sh")[:3]
    for today, script in [
        ("2026-01-05", initial_script),
        ("2026-01-12", weekly_script),
        ("2026-06-01", weekly_script),
    ]:
        for line in script.replace("$(date +%F)", today).splitlines():
            exit_code, _, message = run_command(
                *shlex.split(line.partition(" > ")[0], comments=True)[1:]
            )
            assert exit_code == 0, message
    for query in extract_code_blocks("schedule.md", "sql"):
        assert Database("churnline.duckdb").fetch_rows(query)
    for line in maintenance_script.splitlines():
        assert run_command(*shlex.split(line, comments=True)[1:])[0] == 0


def test_python_guide_builds_a_contact_list_and_report(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES / "tutorial", tmp_path / "tutorial"))
    namespace = {}
    exec("".join(extract_code_blocks("python.md", "python")), namespace)
    assert len(namespace["results"].contact_list) > 0
    assert (tmp_path / "tutorial" / "report.html").exists()


def test_campaign_guide_measures_three_monthly_campaigns(demo, module_directory, monkeypatch):
    monkeypatch.chdir(module_directory)
    setup_script, *months = extract_code_blocks("campaigns.md", "sh")
    subprocess.run(["sh", "-ec", setup_script], check=True)
    stdout = ""
    for line in filter(None, "".join(months).splitlines()):
        exit_code, text, message = run_command(*shlex.split(line)[1:])
        assert exit_code == 0, message
        stdout += text
    assert "Campaign january is open" in stdout

    launch_rows = pd.read_parquet("campaigns")
    assert launch_rows.customer_id.is_unique
    for name, contact_list in launch_rows.groupby("campaign"):
        contacts = contact_list.customer_id[contact_list.arm == "contact"]
        assert set(pd.read_csv(f"{name}.csv").customer_id) == set(contacts)
        assert len(contacts) <= 100

    # The expected values come from the simulator's churn dates.
    launch_rows = launch_rows.merge(
        demo.fetch_frame("from demo_churnline__customers"), on="customer_id"
    )
    churn_dates = launch_rows.left_on.where(
        launch_rows.left_on > pd.to_datetime(launch_rows.prediction_date)
    )
    churn_rates = (
        (churn_dates < pd.to_datetime(launch_rows.label_until))
        .groupby([launch_rows.arm, launch_rows.campaign])
        .mean()
    )
    database = Database(module_directory / "churnline.duckdb")
    effects = dict(
        database.fetch_rows("select campaign, churn_reduction from churnline__campaign_effects")
    )
    assert effects == pytest.approx(dict(churn_rates["holdout"] - churn_rates["contact"]))
    assert len(effects) == 3
    assert database.fetch_value(
        "select is_inconclusive from churnline__scenarios where scenario = 'call_measured'"
    )

    assert run_command("export", "launch_rows", "--scenario=call")[0] == 0
    assert set(pd.read_csv("launch_rows.csv").list_scenario) == {"call"}

    contacted = launch_rows.query("arm == 'contact' and campaign == 'march'").customer_id
    cohort = database.fetch_frame("from churnline__cohorts where prediction_date = '2026-03-01'")
    assert set(cohort.split[cohort.customer_id.isin(contacted)]) == {"unused"}
