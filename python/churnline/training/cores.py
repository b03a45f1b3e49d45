"""Limits the number of CPU cores that the Python models use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

_limits: list[int] = []


def get_core_count() -> int:
    # Imported lazily: joblib is slow to import, and most steps do not need it.
    from joblib import cpu_count

    requested = os.environ.get("OMP_NUM_THREADS", "")
    return int(
        min(
            cpu_count(),
            int(requested) if requested.isdecimal() and int(requested) else 4096,
            *_limits,
        )
    )


@contextmanager
def limit_cores(count: int) -> Iterator[None]:
    _limits.append(count)
    try:
        with threadpool_limits(get_core_count()):
            yield
    finally:
        _limits.pop()
