"""Runs dbt in-process on DuckDB or Spark, within resource limits."""
