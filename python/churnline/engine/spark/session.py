"""Manages the Spark session of one build."""

import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from churnline.errors import BadInputError, ChurnlineError


def check_available() -> None:
    if not (find_spec("pyspark") and find_spec("dbt.adapters.spark")):
        raise BadInputError("--spark requires an optional dependency. Install churnline[spark].")
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise BadInputError("--spark needs Java 17 or newer, on the PATH or in JAVA_HOME.")
    # A process has one Spark context, so the build would use the caller's catalog and stop it.
    if "pyspark" in sys.modules and _has_active_session():
        raise BadInputError(
            "This process already has a Spark session, which a build with spark would modify. Run "
            "the command churnline build --spark in a new process, or stop that session first."
        )


def _has_active_session() -> bool:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    return bool(SparkContext._active_spark_context or SparkSession.getActiveSession())


@contextmanager
def open_spark_session(master: str, warehouse: Path) -> Iterator[Any]:
    """Yields the session that dbt-spark reuses. Other options come from Spark's configuration."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    if master.startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    # pyspark logs each failure as JSON, and then raises it.
    logging.getLogger("SQLQueryContextLogger").disabled = True
    options = {
        # Not percent-encoded, since Spark would read %20 literally.
        "spark.sql.warehouse.dir": f"file:{warehouse}",
        # The tables last only as long as the build, so they need no metastore.
        "spark.sql.catalogImplementation": "in-memory",
    }
    log_path = warehouse.with_name("spark.log")
    with _redirect_stderr(log_path):
        try:
            builder = SparkSession.builder.appName("churnline").master(master)
            session = builder.config(map=dict(options)).getOrCreate()
        except Exception as error:
            # If the JVM exited, only its log has the cause.
            has_exited = "JAVA_GATEWAY_EXITED" in str(error)
            cause = (
                log_path.read_text(errors="replace")[-400:].strip()
                if has_exited
                else _summarize_error(error)
            )
            raise ChurnlineError(f"Spark did not start on {master}. {cause}") from error
    try:
        yield session
    except (PySparkException, Py4JError) as error:
        raise ChurnlineError(f"Spark failed. {_summarize_error(error)}") from error
    finally:
        session.stop()


def _summarize_error(error: Exception) -> str:
    """Returns the first two lines. The rest of a Java exception is its stack trace."""
    return " ".join(str(error).splitlines()[:2])


@contextmanager
def _redirect_stderr(log_path: Path) -> Iterator[None]:
    """Redirects file descriptor 2, so that the JVM inherits `log_path` as its stderr.

    Otherwise its logging would obscure churnline's error message.
    """
    sys.stderr.flush()
    saved_stderr = os.dup(2)
    try:
        with log_path.open("wb") as file:
            os.dup2(file.fileno(), 2)
        yield
    finally:
        os.dup2(saved_stderr, 2)
        os.close(saved_stderr)
