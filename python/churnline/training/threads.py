"""Thread limits for fitting and prediction."""

from contextlib import AbstractContextManager
from typing import Any

import sklearn.ensemble  # noqa: F401  Loads the libraries that `_POOLS` controls.
from threadpoolctl import ThreadpoolController

from churnline.training.cores import get_core_count

_MIN_THREADED_CELLS = 1_000_000
_POOLS = ThreadpoolController()


def get_thread_count(matrix: Any) -> int:
    """1 for a small `matrix`: threads gain nothing, and can be 100 times slower under load."""
    return 1 if matrix.size < _MIN_THREADED_CELLS else get_core_count()


def limit_threads(**threads: int) -> AbstractContextManager[Any]:
    """Accepts `blas`, a process-wide limit, and `openmp`, a limit for the calling thread."""
    limit: AbstractContextManager[Any] = _POOLS.select(user_api=list(threads)).limit(limits=threads)
    return limit
