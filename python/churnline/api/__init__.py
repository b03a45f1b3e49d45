"""The public Python API, which the CLI wraps."""
