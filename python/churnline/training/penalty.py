"""LogisticRegression's L2 penalty, which is `C` in scikit-learn 1.9 and `alpha = 1 / C` in 1.10."""

import math
from typing import Any

from sklearn.linear_model import LogisticRegression

_INSTALLED_NAME, _OTHER_NAME = (
    ("alpha", "C") if "alpha" in LogisticRegression().get_params() else ("C", "alpha")
)


def convert_penalty(**parameters: Any) -> dict[str, Any]:
    """Accepts `C` or `alpha`, and returns `parameters` in the installed release's spelling."""
    value = parameters.get(_OTHER_NAME)
    if _INSTALLED_NAME not in parameters and isinstance(value, int | float):
        del parameters[_OTHER_NAME]
        parameters[_INSTALLED_NAME] = 1 / value if value else math.inf
    return parameters
