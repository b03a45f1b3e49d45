"""Runs a command and prints its output or error."""

import atexit
import gc
import json
import math
import os
import sys
import traceback
from collections.abc import Sequence
from datetime import date
from typing import Any

import duckdb

from churnline.cli.parser import parse_arguments
from churnline.engine.progress import show_step
from churnline.errors import BadInputError, ChurnlineError, create_memory_error, get_first_line

_JSON_VERSION = 1


def main(arguments: Sequence[str] | None = None) -> int:
    _tune_process()
    arguments = sys.argv[1:] if arguments is None else arguments
    as_json = "--json" in arguments
    try:
        options = parse_arguments(arguments)
        output = options.run(options)
    except (Exception, KeyboardInterrupt) as raised:
        error = _convert_to_churnline_error(raised)
        show_step("")
        print(f"churnline: {error}", file=sys.stderr)
        if as_json:
            kind = "bad_input" if isinstance(error, BadInputError) else "failure"
            _print_json({"ok": False, "error": {"kind": kind, "message": str(error)}})
        return error.exit_code
    if as_json:
        _print_json({"ok": True, "result": output.data})
    else:
        _print_output(output.text)
    return 0


def _tune_process() -> None:
    """Changes process-wide state, so only the CLI calls it."""
    # dbt allocates millions of long-lived objects, which every garbage collection traverses,
    # including the one at exit.
    gc.set_threshold(5_000_000)
    atexit.register(gc.freeze)
    # Limit OpenMP busy-waiting, which starves worker threads under CPU contention.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def _convert_to_churnline_error(error: BaseException) -> ChurnlineError:
    if isinstance(error, ChurnlineError):
        return error
    if isinstance(error, MemoryError | duckdb.OutOfMemoryException):
        return create_memory_error(error)
    if isinstance(error, KeyboardInterrupt):
        return ChurnlineError("interrupted.")
    if not isinstance(error, OSError | duckdb.Error):
        traceback.print_exception(error)
    return ChurnlineError(get_first_line(error))


def _print_output(text: str) -> None:
    """The command has succeeded by now, so a closed pipe or a narrow encoding is not an error."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:
        # Otherwise the interpreter reports the error again when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print_json(payload: dict[str, Any]) -> None:
    _print_output(
        json.dumps(_convert_to_json_value({"version": _JSON_VERSION} | payload), default=str)
    )


def _convert_to_json_value(value: Any) -> Any:
    """Converts dates to ISO 8601 strings and non-finite floats to None, recursively."""
    if isinstance(value, dict):
        return {name: _convert_to_json_value(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_convert_to_json_value(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value.isoformat() if isinstance(value, date) else value
