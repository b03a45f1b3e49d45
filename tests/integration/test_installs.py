"""Installation from a wheel, a git URL and dbt deps, and compatibility with DuckDB 1.4."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
import yaml

from churnline.sql import quote_literal
from support import simulated
from support.command import EXAMPLES, ROOT, build, get_public_data, run_command
from support.database import Database

BIN = Path(sys.executable).parent
PACKAGED_FILES = ["dbt_project.yml", "profiles.yml", "pyproject.toml", "README.md", ".gitignore"]
BLOCK_NETWORK_SCRIPT = """
import sys
def block_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print(event, arguments, file=sys.stderr)
        raise OSError("no network")
sys.addaudithook(block_network)
"""
OLD_DUCKDB_READER_SCRIPT = """
import duckdb, sys
assert duckdb.__version__.startswith("1.4")
connection = duckdb.connect("renamed.duckdb", read_only=True)
for index, name in enumerate(sys.argv[1:]):
    connection.execute(f"from {name} order by all").df().to_pickle(f"{index}.pickle")
"""


def run_process(*command, cwd=None, **environment):
    # A new environment has no bytecode until its first process writes it.
    environment["PYTHONDONTWRITEBYTECODE"] = ""
    completed_process = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert completed_process.returncode == 0, completed_process.stdout + completed_process.stderr
    return completed_process


def run_pip(*arguments):
    run_process(sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps")


@pytest.fixture(scope="module")
def repository(module_directory):
    """A git repository with the working tree committed, since a git URL installs only commits."""
    for name in ["macros", "models", "seeds", "python"]:
        shutil.copytree(ROOT / name, module_directory / name)
    for name in PACKAGED_FILES:
        shutil.copy(ROOT / name, module_directory)
    git = [
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    for step in [["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=Test"]]:
        run_process(*git, *step, cwd=module_directory)
    return module_directory


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    run_process(BIN / "uv", "build", "--wheel", "--out-dir", directory, repository)
    [path] = directory.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def environment(request, repository, wheel, tmp_path_factory):
    """A new virtualenv with the locked dbt version, after the README's install command."""
    directory = tmp_path_factory.mktemp("environment")
    run_process(BIN / "uv", "venv", "--python", sys.executable, directory)
    variables = {"VIRTUAL_ENV": str(directory), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    [command] = re.findall(r".*uv pip install.*", (ROOT / "README.md").read_text())
    source = wheel if request.param == "wheel" else f"git+{repository.as_uri()}"
    for requirement in [f"dbt-core=={version('dbt-core')}", source]:
        line = command.replace("path/to/churnline", shlex.quote(str(requirement)))
        run_process("sh", "-c", line, cwd=directory, **variables)
    return directory


def assert_iranian_reference_values(database, schema):
    query = f"""
        select round(cutoff, 6), flagged, total_cost from {schema}.churnline__policies
        where policy = 'cheapest' order by total_cost
    """
    expected = [(0.269495, 206, 141), (0.198735, 240, 211), (0.143066, 286, 302)]
    assert database.fetch_rows(query) == expected


@pytest.mark.parametrize("environment", ["wheel", "git"], indirect=True)
def test_installation_preserves_the_installed_dbt_version(environment):
    [installed] = environment.glob("lib/*/site-packages/dbt_core-*.dist-info")
    assert installed.name == f"dbt_core-{version('dbt-core')}.dist-info"


def test_pip_reports_the_required_python_version(wheel, tmp_path):
    with pytest.raises(AssertionError, match=r"different Python: 3\.15.* not in '==3\.14"):
        run_pip("install", wheel, "--python-version=3.15", "--target", tmp_path)


@pytest.mark.parametrize("environment", ["wheel"], indirect=True)
def test_installed_cli_builds_offline_and_writes_only_its_output(environment, tmp_path):
    def list_installed_files():
        return {path for path in environment.rglob("*") if "__pycache__" not in path.parts}

    files = list_installed_files()
    (tmp_path / "profiles.yml").write_text("not: [a profile")
    script = f"{BLOCK_NETWORK_SCRIPT}\nimport churnline.__main__"
    for arguments in [
        ["build", "--scores", get_public_data("iranian_scores.csv"), "--out=iranian.duckdb"],
        ["build", "--customers", get_public_data("ibm_telco.csv"), "--label-column=Churn"],
        ["report"],
    ]:
        command = [environment / "bin" / "python", "-c", script, *arguments]
        assert run_process(*command, cwd=tmp_path, DBT_PROFILES_DIR=str(tmp_path)).stderr == ""
    assert list_installed_files() == files
    assert len(list(tmp_path.iterdir())) == 4
    assert_iranian_reference_values(Database(tmp_path / "iranian.duckdb"), "main")
    query = "select roc_auc from churnline__model_metrics where split = 'test'"
    assert Database(tmp_path / "churnline.duckdb").fetch_value(query) == pytest.approx(
        0.841, abs=0.025
    )


@pytest.mark.parametrize("environment", ["git"], indirect=True)
def test_dbt_installs_from_git_and_publish_copies_only_package_relations(
    environment, repository, tmp_path
):
    project = shutil.copytree(EXAMPLES / "dbt_project", tmp_path / "shop")
    package = {"git": repository.as_uri(), "revision": "main", "warn-unpinned": False}
    (project / "packages.yml").write_text(yaml.safe_dump({"packages": [package]}))
    configuration = yaml.safe_load((project / "dbt_project.yml").read_text())
    scores = f"read_csv({quote_literal(get_public_data('iranian_scores.csv'))})"
    configuration["vars"] = {"churnline_scores": scores, "churnline_steps_apart": True}
    (project / "dbt_project.yml").write_text(yaml.safe_dump(configuration))
    for command in (["deps"], ["run", "--select", "customers tag:churnline"]):
        run_process(environment / "bin" / "dbt", *command, cwd=project)
    assert_iranian_reference_values(Database(project / "shop.duckdb"), "analytics_churn_quarterly")

    output_path, files = tmp_path / "bi.duckdb", tmp_path / "bi"
    exit_code, _, message = run_command(
        "publish", project / "shop.duckdb", "--out", output_path, "--parquet", files
    )
    assert exit_code == 0, message
    source_database, published = Database(project / "shop.duckdb"), Database(output_path)
    for query in [
        "from analytics_churn_quarterly.churnline__cost_per_cutoff",
        "from analytics_churn_quarterly.churnline_best_cutoff(7, 1)",
    ]:
        assert (
            published.fetch_rows(f"{query} order by all")
            == source_database.fetch_rows(f"{query} order by all")
            != []
        )
    assert published.fetch_rows(
        f"from '{files}/churnline__policies.parquet'"
    ) == source_database.fetch_rows("from analytics_churn_quarterly.churnline__policies")
    assert all(
        "churnline" in name for name in published.fetch_column("select name from (show all tables)")
    )
    assert run_command("report", output_path, "--out", tmp_path / "report.html")[0] == 0


@pytest.mark.parametrize("input_mode", ["demo", "scores"])
def test_duckdb_1_4_reads_every_view_and_macro(tmp_path, input_mode):
    run_pip("install", "duckdb==1.4.*", "--target", tmp_path / "old")
    trial_rows = "arm,is_churned\ncontact,0\nholdout,1"
    settings = {
        "demo": {"demo_customers": 800, "algorithm": "logistic", "analyses": "none"},
        "scores": {"scores": simulated.create_scores(), "campaigns": trial_rows},
    }
    database = build(tmp_path, **settings[input_mode])
    renamed = Database(database.path.rename(tmp_path / "renamed.duckdb"))
    names = [
        *renamed.fetch_column("show tables"),
        "churnline_best_cutoff(7, 1)",
        "churnline_cost_at(0.2, 7, 1)",
    ]
    run_process(
        sys.executable, "-c", OLD_DUCKDB_READER_SCRIPT, *names, cwd=tmp_path, PYTHONPATH="old"
    )
    for index, name in enumerate(names):
        actual = pd.read_pickle(tmp_path / f"{index}.pickle")
        expected = renamed.fetch_frame(f"from {name} order by all")
        pd.testing.assert_frame_equal(actual, expected, check_dtype=False, rtol=1e-9, obj=name)


def test_unsupported_adapter_fails_at_parse_time(tmp_path):
    run_pip("install", "dbt-postgres", "psycopg2-binary", "--target", tmp_path / "postgres")
    project = shutil.copytree(EXAMPLES / "dbt_project", tmp_path / "shop")
    (project / "packages.yml").write_text(yaml.safe_dump({"packages": [{"local": str(ROOT)}]}))
    # Parsing opens no connection.
    target = dict.fromkeys(["user", "password", "dbname", "schema"], "shop")
    target |= {"type": "postgres", "host": "localhost", "port": 5432}
    profile = {"target": "dev", "outputs": {"dev": target}}
    (project / "profiles.yml").write_text(yaml.safe_dump({"shop": profile}))
    options = {"cwd": project, "PYTHONPATH": str(tmp_path / "postgres")}
    run_process(BIN / "dbt", "deps", **options)
    with pytest.raises(AssertionError, match="churnline needs DuckDB, and this target is postgres"):
        run_process(BIN / "dbt", "parse", **options)
