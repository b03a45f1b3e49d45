"""Caches dbt's manifest, since parsing takes longer than a small build.

dbt's partial-parse cache is invalidated whenever any var changes. Only the vars that enable models
affect the manifest, so this cache is keyed on those. It contains no user data.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version

from platformdirs import user_cache_path

from churnline.engine.dbt_runner import Manifest, deserialize_manifest, serialize_manifest
from churnline.errors import ChurnlineError
from churnline.locations import PROJECT_DIR
from churnline.writers.files import replace_atomically


def get_cached_manifest(graph_vars: str, parse: Callable[[], Manifest]) -> Manifest:
    cache_directory = user_cache_path("churnline")
    path = cache_directory / f"{_compute_digest(str(PROJECT_DIR), graph_vars)}.msgpack"
    project_digest = _compute_project_digest().encode()

    # A missing, corrupt or unwritable cache is treated as a cache miss.
    with suppress(OSError):
        checksum, _, payload = path.read_bytes().partition(b"\n")
        if checksum == _compute_checksum(project_digest, payload):
            return deserialize_manifest(payload)

    manifest = parse()
    with suppress(OSError, ChurnlineError):
        cache_directory.mkdir(parents=True, exist_ok=True)
        payload = serialize_manifest(manifest)
        with replace_atomically(path) as temp_file:
            temp_file.write_bytes(_compute_checksum(project_digest, payload) + b"\n" + payload)
    return manifest


def _compute_checksum(project_digest: bytes, payload: bytes) -> bytes:
    return hashlib.sha256(project_digest + payload).hexdigest().encode()


def _compute_project_digest() -> str:
    files = [PROJECT_DIR / "dbt_project.yml"]
    for directory in ("macros", "models", "seeds"):
        files += sorted(file for file in (PROJECT_DIR / directory).rglob("*.*") if file.is_file())
    return _compute_digest(
        *(version(package) for package in ("dbt-core", "dbt-adapters", "dbt-duckdb")),
        *(f"{file} {file.read_bytes()!r}" for file in files),
    )


def _compute_digest(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:24]
