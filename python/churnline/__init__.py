"""Cost-optimal cutoffs and contact lists from churn scores."""

from importlib.metadata import version

from churnline.api.building import build
from churnline.api.history import forget, prune
from churnline.api.results import Report, Results, open
from churnline.errors import BadInputError, ChurnlineError

__version__ = version("churnline")

__all__ = [
    "BadInputError",
    "ChurnlineError",
    "Report",
    "Results",
    "build",
    "forget",
    "open",
    "prune",
]
