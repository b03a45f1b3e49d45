"""Exports, launches and the history, on copies of one build."""

import json
import shutil
from pathlib import Path
from unittest.mock import ANY

import duckdb
import numpy as np
import pandas as pd
import pytest

import churnline
from support import simulated
from support.command import build, run_command

EXPORT = ["export", "contact_list", "--scenario=miss_5x", "--out=calls.csv"]
PHONE_NUMBER = "+447700900007"


@pytest.fixture(scope="module")
def project(module_directory):
    scores = simulated.create_dated_scores(1).replace({"customer_id": {"c7": PHONE_NUMBER}})
    scores.loc[scores.customer_id == PHONE_NUMBER, "score"] = 0.9
    build(module_directory, scores=scores, suppress="customer_id\nc1\n", history="true")
    return module_directory


@pytest.fixture(autouse=True)
def project_copy(project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "copy"))
    monkeypatch.setenv("HOME", str(tmp_path))


def run_json(*arguments):
    exit_code, stdout, _ = run_command(*arguments, "--json")
    assert exit_code == 0, stdout
    return json.loads(stdout)["result"]


def get_error(*arguments):
    exit_code, _, message = run_command(*arguments)
    assert exit_code == 2, message
    return message


def read_arms(rows):
    return dict(zip(rows.customer_id, rows.arm, strict=True))


def list_campaign_files():
    return list(Path().glob("*campaigns/*.parquet"))


def test_export_records_its_list_and_holdout_once():
    assert run_json(*EXPORT) == run_json(*EXPORT) | {"message": ANY}
    [path] = list_campaign_files()
    expected = churnline.open("churnline.duckdb").contact_list.query("scenario == 'miss_5x'")
    assert read_arms(pd.read_parquet(path)) == read_arms(expected)
    exported = pd.read_csv("calls.csv")
    assert read_arms(exported) == read_arms(expected[expected.arm == "contact"])
    assert PHONE_NUMBER in set(exported.customer_id)


def test_launch_renames_the_campaign_of_an_export():
    run_json(*EXPORT)
    run_json("launch", "may", "--scenario=miss_5x")
    assert list_campaign_files() == [Path("campaigns/may.parquet")]
    assert run_json(*EXPORT)["campaign"] == "may"
    assert pd.read_parquet("campaigns/may.parquet").churnline_export_key.notna().all()


def test_opt_out_added_after_the_build_stops_the_export():
    Path("suppress.csv").write_text("customer_id\nc1\nc2\n")
    assert "changed after" in get_error(*EXPORT)


@pytest.mark.parametrize("flags", [[], ["--scenario=miss_5x", "--with-holdout"]])
def test_preview_records_no_campaign(flags):
    assert run_json("export", "contact_list", *flags)["campaign"] is None
    assert list_campaign_files() == []


def test_overlapping_list_of_another_scenario_is_rejected():
    run_json(*EXPORT)
    assert "built without campaign" in get_error("export", "contact_list", "--scenario=miss_10x")


def test_campaign_is_found_in_a_subdirectory_of_a_path_with_a_tilde(tmp_path):
    shutil.copy("churnline.duckdb", "other.duckdb")
    churnline.open("other.duckdb").launch("may", "miss_5x", "~/shared/2026")
    with pytest.raises(churnline.BadInputError, match="built without campaign may"):
        churnline.open("churnline.duckdb").export(
            "contact_list", "calls.csv", "miss_10x", campaigns="~/shared"
        )
    assert "not a directory" in get_error(*EXPORT, "--campaigns", tmp_path / "shard")
    assert not Path("calls.csv").exists()


def test_missing_campaign_file_stops_exports_and_builds():
    run_json("launch", "may", "--scenario=miss_5x")
    Path("campaigns").rename("moved")
    assert "may.parquet does not exist" in get_error(*EXPORT)
    assert "may.parquet does not exist" in get_error("build", "--scores=scores.csv")


def test_missing_record_of_an_export_stops_a_build_of_any_database_with_that_history():
    run_json(*EXPORT)
    list_campaign_files()[0].unlink()
    for flags in [[], ["--out=other.duckdb", "--history=churnline.history"]]:
        assert "does not exist" in get_error("build", "--scores=scores.csv", *flags)


def test_export_from_a_published_copy_is_recorded_for_the_original():
    run_json("publish", "--out=bi.duckdb")
    run_json("export", "contact_list", "bi.duckdb", "--scenario=miss_5x")
    assert [path.parent.name for path in list_campaign_files()] == ["churnline.campaigns"]


def test_output_that_is_not_an_earlier_export_or_report_is_preserved():
    for name, command in {"notes.csv": ["export", "forecast"], "index.html": ["report"]}.items():
        Path(name).write_text("name,total\nx,1\n")
        assert "is not an earlier" in get_error(*command, "--out", name)
        assert Path(name).read_text() == "name,total\nx,1\n"


def test_workbook_stores_cutoffs_exactly():
    results = churnline.open("churnline.duckdb")
    results.export("cost_curve", "curve.xlsx")
    actual = pd.read_excel("curve.xlsx", engine="calamine").cutoff.dropna()
    assert set(actual) - {"inf"} == set(results.cost_curve.cutoff.dropna()) - {np.inf}


def test_what_if_accepts_numpy_scalars():
    results = churnline.open("churnline.duckdb")
    pd.testing.assert_frame_equal(
        results.best_cutoff(np.int64(5), np.float32(1)), results.best_cutoff(5, 1)
    )


def test_build_fails_while_the_process_has_the_database_open():
    with (
        duckdb.connect("churnline.duckdb", read_only=True),
        pytest.raises(churnline.BadInputError, match="has a DuckDB connection"),
    ):
        churnline.build(scores="scores.csv", out="churnline.duckdb")


def test_misspelt_history_directory_is_rejected():
    assert "churnline.history" in get_error("build", "--scores=scores.csv", "--history=histroy")


def test_prune_and_forget_modify_only_valid_runs():
    history = Path("churnline.history")
    [run] = history.glob("*.parquet")
    pd.DataFrame({"customer_id": ["c2"]}).to_parquet(history / "run_summary.parquet")
    (history / "run_2030-01-01_20300101T000000000000.parquet").write_bytes(run.read_bytes()[:99])
    before = {path: path.read_bytes() for path in history.iterdir()}
    result = run_json("prune", "--keep=1", "--history", history)
    assert (result["runs"], len(result["warnings"])) == (0, 2)

    with pytest.warns(UserWarning) as warnings:  # noqa: PT030
        assert churnline.forget(history, pd.DataFrame({"customer_id": ["c2", "zz"]})) == 1
    assert str(warnings[0].message) == "No run contains these ids: zz."
    assert "c2" not in set(pd.read_parquet(run).customer_id)
    assert [path for path, content in before.items() if path.read_bytes() != content] == [run]
