"""No command overwrites an input, a campaign file or a model file."""

import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from churnline.engine.spark.panel import write_panel
from support import simulated
from support.command import FORMATS, build, get_build_error, run_command


@pytest.fixture(scope="module")
def project(module_directory):
    scores = simulated.create_scores(300).astype({"is_churned": float})
    scores.loc[:99, "is_churned"] = None
    (module_directory / "opt_outs").mkdir()
    scores[:3][["customer_id"]].to_parquet(
        module_directory / "opt_outs" / "churnline__panel.parquet"
    )
    build(module_directory, scores=scores, suppress=module_directory / "opt_outs")
    return module_directory


@pytest.fixture(autouse=True)
def project_copy(project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "copy"))


def assert_rejected_and_unchanged(path, expected_message, *command):
    before = Path(path).read_bytes()
    exit_code, _, message = run_command(*command)
    assert (exit_code, expected_message in message) == (2, True), message
    assert Path(path).read_bytes() == before


def test_input_is_protected_through_symlinks_and_directories():
    assert_rejected_and_unchanged("scores.csv", "input scores", "export", "scores")
    Path("link.csv").symlink_to("scores.csv")
    assert_rejected_and_unchanged(
        "scores.csv", "input scores", "export", "findings", "--out=link.csv"
    )
    Path("report.html").symlink_to("scores.csv")
    assert_rejected_and_unchanged("scores.csv", "input scores", "report")
    Path("opt_outs/later.csv").write_text("customer_id\nc7\n")
    command = ["export", "scores", "--out=opt_outs/later.csv"]
    assert_rejected_and_unchanged("opt_outs/later.csv", "input suppress", *command)


def test_publish_does_not_overwrite_or_delete_an_input():
    Path("bi").mkdir()
    Path("bi/churnline__scores.parquet").symlink_to("../scores.csv")
    assert_rejected_and_unchanged("scores.csv", "input scores", "publish", "--parquet=bi")
    assert len(list(Path("bi").iterdir())) == 1
    assert run_command("publish", "--parquet=opt_outs")[0] == 0
    assert len(pd.read_parquet("opt_outs/churnline__panel.parquet")) == 3


def test_campaign_and_model_files_are_detected_by_content():
    release_directory = FORMATS / "1"
    for source, name, expected_message in [
        ("first.parquet", "may.parquet", "a campaign"),
        ("model.skops", "model.xlsx", "a stored model"),
    ]:
        shutil.copyfile(release_directory / source, name)
        assert_rejected_and_unchanged(name, expected_message, "export", "scores", "--out", name)


def test_build_rejects_output_that_is_an_input_model_file_or_read_only():
    working_directory = Path.cwd()
    assert "would replace" in get_build_error(
        working_directory, scores=Path("churnline.duckdb:churnline__scores")
    )
    assert "both model_file" in get_build_error(working_directory, model_file="churnline.duckdb")
    Path("churnline.duckdb").chmod(0o444)
    assert "read-only" in get_build_error(working_directory)


@pytest.mark.slow
@pytest.mark.parametrize("has_input_paths", [True, False])
@pytest.mark.parametrize("output_name", ["list.csv", "list.parquet", "list.xlsx"])
def test_previous_export_is_overwritten(output_name, has_input_paths):
    if not has_input_paths:
        with duckdb.connect("churnline.duckdb") as connection:
            connection.execute("drop table int_churnline__input_paths")
        assert_rejected_and_unchanged("scores.csv", "may be an input", "export", "scores")
    for relation in ["contact_list", "contact_list", "scenarios"]:
        assert run_command("export", relation, "--out", output_name)[0] == 0


def test_campaign_metadata_files_are_skipped_and_corrupt_campaigns_rejected():
    Path("campaigns").mkdir()
    Path("campaigns/._jan.parquet").write_bytes(b"\0\5\26\7")
    assert run_command("export", "contact_list")[0] == 0
    assert run_command("launch", "may", "--scenario=miss_5x")[0] == 0
    Path("campaigns/may.parquet").unlink()
    Path("campaigns/._jan.parquet").rename("campaigns/jan.parquet")
    for command in [["export", "contact_list"], ["launch", "june", "--scenario=miss_5x"]]:
        assert_rejected_and_unchanged(
            "contact_list.csv", "Cannot read campaigns/jan.parquet", *command
        )


def test_panel_preserves_permissions_and_read_only_panel_is_not_overwritten(monkeypatch):
    def build_fake_panel(sources, settings, master, temporary_directory):
        temporary_directory.mkdir()
        (temporary_directory / "part.parquet").write_text(master)
        return temporary_directory, []

    monkeypatch.setattr("churnline.engine.spark.panel.build_panel", build_fake_panel)
    write_panel({}, Path("panel"), "first")
    for path, mode in [("panel", 0o750), ("panel/_churnline", 0o640)]:
        Path(path).chmod(mode)
    write_panel({}, Path("panel"), "second")
    partition_file = Path("panel/part.parquet")
    assert [path.stat().st_mode & 0o777 for path in (partition_file.parent, partition_file)] == [
        0o750,
        0o640,
    ]
    assert_rejected_and_unchanged(
        partition_file, "contains the input", "panel", "--spark=third", "--events=panel"
    )
    partition_file.chmod(0o440)
    assert_rejected_and_unchanged(partition_file, "read-only", "panel", "--spark=third")
