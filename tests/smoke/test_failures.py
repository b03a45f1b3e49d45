"""Corrupt files and exhausted resources each produce one error message."""

import os
from unittest import mock

import pytest

from churnline.engine.manifest_cache import get_cached_manifest
from support import simulated
from support.command import build, get_build_error, run_command
from support.lazy_build import LazyBuild


def test_spill_directory_is_created_or_rejected_before_the_build(tmp_path):
    LazyBuild(
        tmp_path, scores=simulated.create_scores(), spill_folder=tmp_path / "new" / "spill"
    ).run("stg_churnline__scores")
    assert (tmp_path / "new" / "spill").is_dir()
    invalid_directory = tmp_path / "scores.csv" / "spill"
    assert "spill_folder" in get_build_error(
        tmp_path, scores=simulated.create_scores(), spill_folder=invalid_directory
    )


@pytest.mark.slow
def test_corrupt_database_error_names_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    published = build(
        tmp_path,
        scores=simulated.create_scores(),
    )
    original_bytes = published.path.read_bytes()
    for corrupt_bytes in [
        original_bytes[:100],
        original_bytes[:20_000],
        original_bytes[:12_288] + b"x" * (len(original_bytes) - 12_288),
    ]:
        published.path.write_bytes(corrupt_bytes)
        for command in ["export findings", "report", "publish --out=bi.duckdb", "build"]:
            exit_code, _, message = run_command(*command.split())
            assert (exit_code, "churnline.duckdb is corrupt" in message) == (2, True), message


def test_truncated_manifest_cache_is_rewritten(tmp_path, monkeypatch):
    manifest = LazyBuild(tmp_path, scores=simulated.create_scores()).project.manifest
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    parse = mock.Mock(return_value=manifest)
    get_cached_manifest("key", parse)
    [cache] = tmp_path.rglob("*.msgpack")
    os.truncate(cache, 1000)
    for _ in range(2):
        assert get_cached_manifest("key", parse).nodes.keys() == manifest.nodes.keys()
    assert parse.call_count == 2


@pytest.mark.parametrize("limit", ["1MB", "8MB"])
def test_out_of_memory_error_names_memory_limit(tmp_path, limit):
    simulated.create_scores().to_parquet(tmp_path / "scores.parquet")
    flags = [f"--scores={tmp_path}/scores.parquet", f"--out={tmp_path}/a.duckdb"]
    exit_code, _, message = run_command("build", *flags, "--memory-limit", limit)
    assert (exit_code, message.count("\n"), "raise the setting memory_limit" in message) == (
        1,
        1,
        True,
    )
