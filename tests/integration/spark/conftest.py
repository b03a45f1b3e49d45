import pytest

from support.cluster import configure_local_cluster

# On small inputs, the optimizing JIT compiler and concurrent GC cost more CPU time than they save.
JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"


@pytest.fixture(scope="session")
def master(tmp_path_factory):
    options = {
        "spark.sql.shuffle.partitions": 3,
        # A non-UTC session time zone verifies that no result depends on it.
        "spark.sql.session.timeZone": "America/St_Johns",
        "spark.driver.extraJavaOptions": JAVA_OPTIONS,
        "spark.executor.extraJavaOptions": JAVA_OPTIONS,
    }
    return configure_local_cluster(tmp_path_factory.mktemp("spark"), 1024, options)
