"""Stores a custom estimator with skops, which ties it to the versions that it was fitted with.

skops imports all of scikit-learn, so it is imported only when there is such an estimator.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from churnline.training.errors import ValidationError

# Types in scikit-learn's ensembles that skops does not trust by default.
_TRUSTED_TYPES = [
    "functools.partial",
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.binning._BinMapper",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
    "sklearn.utils.validation.check_array",
]


def serialize_estimator(estimator: Any) -> bytes:
    import skops.io

    return bytes(skops.io.dumps(estimator))


def deserialize_estimator(configured_estimator: Any, data: bytes) -> Any:
    """Trusts the class of `configured_estimator`, since the user named it in the settings."""
    import skops.io
    from sklearn.exceptions import InconsistentVersionWarning

    configured_type = type(configured_estimator)
    trusted = [*_TRUSTED_TYPES, f"{configured_type.__module__}.{configured_type.__name__}"]
    # The caller checks the loaded model against its stored scores, whatever the versions are.
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        return skops.io.loads(data, trusted=trusted)


@contextmanager
def report_version_mismatch(source: object, libraries: dict[str, str]) -> Iterator[None]:
    try:
        yield
    # Another version's classes can fail in any way.
    except Exception as error:
        raise ValidationError(
            f"{source} contains a custom estimator, which was not loaded: "
            f"{str(error).rstrip('.')}. It was saved with scikit-learn "
            f"{libraries['scikit-learn']}, and this is {version('scikit-learn')}. Install that "
            "version and specify any custom class in the setting estimator, or fit again."
        ) from error
