"""The path of the dbt project."""

from pathlib import Path

_PACKAGE_DIR = Path(__file__).parent

# A wheel bundles the dbt project in the package. In a clone it is the repository root.
PROJECT_DIR = _PACKAGE_DIR / "dbt" if (_PACKAGE_DIR / "dbt").is_dir() else _PACKAGE_DIR.parents[1]
