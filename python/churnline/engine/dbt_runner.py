"""Calls dbt in this process, and raises its first failure as a ChurnlineError.

No other module imports dbt, since an import outside `isolate_environment` loads `.env`.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from unittest import mock

from churnline.engine.dbt_isolation import isolate_environment, isolate_invocation
from churnline.engine.progress import show_step
from churnline.errors import BadInputError, ChurnlineError, create_memory_error

with isolate_environment():
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner
    from dbt.contracts.graph.manifest import Manifest as Manifest
    from dbt.parser.manifest import extended_mashumaro_encoder, extended_mashumuro_decoder
    from dbt_common.clients import agate_helper

# The delimiters that macros/validation/errors.sql puts around a validation message.
_VALIDATION_MESSAGE = re.compile(r"\[churnline\] (.*?) \[stopped\]", re.DOTALL)
# During a commit, DuckDB reports a failed allocation as a transaction error.
_OUT_OF_MEMORY_PATTERN = re.compile(
    r"(Out of Memory Error|MemoryError|Unable to allocate|bad_alloc"
    r"|(could not|failed to) (allocate|pin) (block|data) of size).*"
)
_QUIET_FLAGS = [
    *("--log-level", "none"),
    *("--log-level-file", "none"),
    "--no-send-anonymous-usage-stats",
    "--no-hints-enabled",
]
# dbt creates an empty agate table per statement, which takes 20% of a small build's time. The
# tables are immutable, so one instance is cached.
_REUSE_EMPTY_TABLE = mock.patch.object(agate_helper, "empty_table", cache(agate_helper.empty_table))


def invoke_dbt(arguments: Sequence[str], manifest: Manifest | None = None) -> Any:
    with isolate_invocation(), _REUSE_EMPTY_TABLE:
        try:
            outcome = dbtRunner(manifest, [_show_progress]).invoke([*arguments, *_QUIET_FLAGS])
        finally:
            DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
            show_step("")

    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    if not outcome.success:
        results: Any = outcome.result or []
        failures = [result for result in results if result.status in ("error", "fail")]
        # Models run concurrently, so the order of their failures is not deterministic.
        failures.sort(key=lambda result: ("stg_" not in result.node.name, result.node.name))
        message = failures[0].message if failures else str(outcome.exception)
        if validation := _VALIDATION_MESSAGE.search(message):
            raise BadInputError(validation[1])
        memory_match = _OUT_OF_MEMORY_PATTERN.search(message)
        raise create_memory_error(memory_match[0]) if memory_match else ChurnlineError(message)
    return outcome.result


def serialize_manifest(manifest: Manifest) -> bytes:
    return manifest.to_msgpack(extended_mashumaro_encoder)


def deserialize_manifest(content: bytes) -> Manifest:
    return Manifest.from_msgpack(content, decoder=extended_mashumuro_decoder)


def _show_progress(event: Any) -> None:
    if event.info.name == "NodeStart":
        show_step(event.data.node_info.node_name)
