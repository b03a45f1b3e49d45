"""A two-executor Spark cluster on loopback, with the same lifetime as its session."""

import os
import sys
from pathlib import Path

import pyspark


def configure_local_cluster(directory, megabytes, configuration):
    """Set the cluster's environment variables for this process, and return the master URL."""
    properties = {
        "spark.ui.enabled": "false",
        "spark.executor.memory": f"{megabytes}m",
        **configuration,
    }
    text = "".join(f"{name} {value}\n" for name, value in properties.items())
    (directory / "spark-defaults.conf").write_text(text)
    os.environ.update(
        SPARK_CONF_DIR=str(directory),
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_SCALA_VERSION="2.13",
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
    )
    return f"local-cluster[2,1,{megabytes}]"
