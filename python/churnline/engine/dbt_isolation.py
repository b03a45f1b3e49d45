"""Isolates dbt from the user's own dbt configuration."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

_DISABLE_DOTENV = "PYTHON_DOTENV_DISABLED"


@contextmanager
def isolate_environment() -> Iterator[None]:
    """Hides each DBT_* variable, and disables the `.env` that dbt loads on import and per call."""
    names = [name for name in os.environ if name.startswith("DBT_") or name == _DISABLE_DOTENV]
    saved_variables = {name: os.environ.pop(name) for name in names}
    os.environ[_DISABLE_DOTENV] = "true"
    try:
        yield
    finally:
        del os.environ[_DISABLE_DOTENV]
        os.environ.update(saved_variables)


@contextmanager
def isolate_invocation() -> Iterator[None]:
    """Also hides `~/.dbt/user_settings.yml`, which can set any flag and has no opt-out."""
    with isolate_environment(), mock.patch("dbt.cli.flags.get_user_setting_flags", dict):
        yield
